"""Work written once, to be done in this process or on a cluster.

A plan is a generator. It reads the library, yields the steps that are still to do, and goes on once they are
done. Only a step's `compute` may run elsewhere, so only the process that holds the plan writes the library.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeVar

from reelmatch.arrays import Arrays
from reelmatch.progress import task

Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class Step:
    """Short enough to lose to a kill."""

    compute: Callable[..., Arrays]
    """A module's own function, so that a worker finds it by name. It needs the film, and no library."""
    arguments: tuple[Any, ...]
    keep: Callable[[Arrays], None]
    size: int = 1
    """Its share of the stage's progress."""
    reports: bool = False
    """Whether `compute` takes an `advance`, and calls it with `size` in all."""


@dataclass(frozen=True)
class Stage:
    """Steps that may be done in any order."""

    label: str
    steps: list[Step]


Plan = Generator[Stage, None, Outcome]


def run_here(plan: Plan[Outcome]) -> Outcome:
    while True:
        try:
            stage = next(plan)
        except StopIteration as end:
            return end.value
        if not stage.steps:
            continue
        with task(stage.label, sum(step.size for step in stage.steps)) as advance:
            for step in stage.steps:
                if step.reports:
                    step.keep(step.compute(*step.arguments, advance=advance))
                else:
                    step.keep(step.compute(*step.arguments))
                    advance(step.size)
