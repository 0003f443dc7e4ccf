"""Long work in the background, with progress that the page can watch and a way to cancel."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from reelmatch.errors import ReelmatchError
from reelmatch.progress import Advance, reporting_to

log = logging.getLogger("reelmatch")

KEPT_SECONDS = 300
"""How long a finished job's result waits to be fetched. A hidden tab's timers may sleep for a minute."""

_job: ContextVar["Job | None"] = ContextVar("job", default=None)


class CancelledError(Exception):
    """Not a `ReelmatchError`, which callers catch in order to skip one bad film and go on."""


@dataclass(eq=False)
class Step:
    label: str
    total: float | None
    done: float = 0.0
    started: float = field(default_factory=time.monotonic)

    @property
    def share(self) -> float:
        """0 where the total is not known."""
        return min(self.done / self.total, 1) if self.total else 0


class Job:
    def __init__(self, title: str, work: Callable[[], Any]) -> None:
        self.id, self.title = secrets.token_hex(8), title
        self.finished, self.cancelled = threading.Event(), threading.Event()
        self.finished_at = float("inf")
        self.warnings: list[str] = []
        self._steps: list[Step] = []
        self._outcome: dict[str, Any] = {}
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], Any]) -> None:
        _job.set(self)
        try:
            with reporting_to(self._step):
                self._outcome = {"state": "done", "result": work()}
        except CancelledError:
            self._outcome = {"state": "cancelled"}
        except (ReelmatchError, OSError) as error:
            self._outcome = {"state": "failed", "error": str(error)}
        except Exception:
            _job.set(None)
            log.exception(f"{self.title} failed.")
            self._outcome = {
                "state": "failed",
                "error": f"{self.title} failed. The terminal has the details.",
            }
        self.finished_at = time.monotonic()
        self.finished.set()

    @contextmanager
    def _step(self, label: str, total: float | None) -> Iterator[Advance]:
        step = Step(label, total)

        def advance(amount: float) -> None:
            if self.cancelled.is_set():
                raise CancelledError
            step.done += amount

        advance(0)
        self._steps.append(step)
        try:
            yield advance
        finally:
            self._steps.remove(step)

    def progress(self) -> dict[str, Any]:
        """What is under way and, where known, the innermost step's share done and seconds left."""
        record: dict[str, Any] = {"id": self.id, "state": "running", "title": self.title, "label": self.title}
        steps = self._steps[:]
        for step in steps[-1:]:
            outer = [f"{each.label} {each.share:.0%}" for each in steps[:-1] if each.share]
            record["label"] = " · ".join([*outer, step.label])
            if share := step.share:
                record |= {"share": share, "left": (time.monotonic() - step.started) * (1 / share - 1)}
        return record | {"label": "Cancelling…"} if self.cancelled.is_set() else record

    def record(self) -> dict[str, Any]:
        if not self.finished.is_set():
            return self.progress()
        return {"id": self.id, "warnings": self.warnings, **self._outcome}


class Jobs(logging.Handler):
    """The jobs of one server. As a log handler, it gives each job the warnings that its own work logs."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.by_id: dict[str, Job] = {}
        self._starting = threading.Lock()

    def start(self, title: str, work: Callable[[], Any]) -> dict[str, str]:
        job = Job(title, work)
        with self._starting:
            stale = time.monotonic() - KEPT_SECONDS
            self.by_id = {old.id: old for old in self.by_id.values() if old.finished_at > stale} | {
                job.id: job
            }
        return {"job": job.id}

    def running(self) -> list[Job]:
        return [job for job in self.by_id.values() if not job.finished.is_set()]

    def cancel_all(self, *, wait_seconds: float) -> None:
        """Waiting lets each remove the partial file that it was writing."""
        running, deadline = self.running(), time.monotonic() + wait_seconds
        for job in running:
            job.cancelled.set()
        for job in running:
            job.finished.wait(max(deadline - time.monotonic(), 0))

    def emit(self, record: logging.LogRecord) -> None:
        if job := _job.get():
            job.warnings.append(record.getMessage())
