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
    size: int | None = None
    """If given, `compute` takes an `advance`, and calls it with this much in all."""


@dataclass(frozen=True)
class Stage:
    """Steps that may be done in any order."""

    label: str
    steps: list[Step]
    warm_up: Callable[[], object] = lambda: None
    """Loads what the steps need, so that a first download is not counted in the time left."""


Plan = Generator[Stage, None, Outcome]


def run_here(plan: Plan[Outcome]) -> Outcome:
    while True:
        try:
            stage = next(plan)
        except StopIteration as end:
            return end.value
        if not stage.steps:
            continue
        stage.warm_up()
        with task(stage.label, sum(step.size or 1 for step in stage.steps)) as advance:
            for step in stage.steps:
                if step.size:
                    step.keep(step.compute(*step.arguments, advance=advance))
                else:
                    step.keep(step.compute(*step.arguments))
                    advance(1)
