"""Long work reports how far it is to whoever listens: the command's bar, the page, or nobody."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
"""Called with the amount done since the last call. It may raise, which cancels the work."""

Listener = Callable[[str, float | None], AbstractContextManager[Advance]]
"""Called with a task's label and its total, or None where that is unknown."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def task(label: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """`with task("Finding shots", num_frames) as advance:` around long work."""
    listener = _listener.get()
    return listener(label, total) if listener else nullcontext(lambda amount: None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
