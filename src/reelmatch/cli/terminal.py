"""Progress and messages, on stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from reelmatch.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

LOG_EVERY_SECONDS = 10


@contextmanager
def show_task(label: str, total: float | None) -> Iterator[Advance]:
    """A bar with the time left on a terminal; elsewhere a line now and then."""
    if not sys.stderr.isatty():
        yield _logger(label, total)
        return
    bars = _bars()
    bar = bars.add_task(label, total=total)
    bars.start()
    try:
        yield lambda amount: bars.advance(bar, amount)
    finally:
        bars.remove_task(bar)
        if not bars.tasks:
            bars.stop()


@cache
def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)


def _logger(label: str, total: float | None) -> Advance:
    started = logged = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, logged
        done += amount
        now = time.monotonic()
        if total and done and now - logged >= LOG_EVERY_SECONDS:
            logged = now
            left = (now - started) * max(total - done, 0) / done
            print(f"{label}: {done / total:.0%}, about {left:.0f} s left", file=sys.stderr)

    return advance
