"""Run plans on a Dask cluster. Workers compute the steps; what they find is stored by this process alone."""

import logging
import os
import queue
import socket
import ssl
import threading
import time
import uuid
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from distributed import Client, Future, KilledWorker, Security
from distributed.client import ClosedClientError

import reelmatch
from reelmatch.arrays import Arrays
from reelmatch.errors import FilmError, ReelmatchError
from reelmatch.files import PathLike
from reelmatch.library.films import stamp_of
from reelmatch.library.plans import Plan, Step
from reelmatch.library.views import views_name

log = logging.getLogger("reelmatch")

CONNECT_SECONDS = 10
LOOK_SECONDS = 10
STEPS_A_THREAD = 3
"""Another film is begun while the workers have fewer steps than this waiting."""
LOOPBACK = ("127.0.0.1:", "localhost:", "[::1]:")

Outcome = TypeVar("Outcome")


@contextmanager
def connected(
    address: str, *, ca: PathLike | None, cert: PathLike | None, key: PathLike | None
) -> Iterator[Client]:
    scheme, _, place = address.rpartition("://")
    host, _, port = place.rpartition(":")
    if scheme not in ("", "tcp", "tls") or not host or not (port.isdecimal() and int(port) < 65536):
        raise ReelmatchError(f"--cluster is {address!r}; give tls://HOST:PORT or tcp://HOST:PORT.")
    given = {"tls_ca_file": ca, "tls_client_cert": cert, "tls_client_key": key}
    files = {name: str(Path(file).expanduser()) for name, file in given.items() if file}
    if files and scheme != "tls":
        raise ReelmatchError(
            f"Certificates were given, but {address} would not use them; give tls://{place}."
        )
    for file in files.values():
        if not Path(file).is_file():
            raise ReelmatchError(f"There is no certificate or key {file}.")
    security = Security(**files, require_encryption=True) if scheme == "tls" else None
    if security and not (security.tls_ca_file and security.tls_client_cert):
        raise ReelmatchError(f"{address} needs --tls-ca and --tls-cert, or the same in Dask's configuration.")
    if not security and not place.startswith(LOOPBACK):
        log.warning(
            f"{address} is not encrypted: anyone on that network can read it and run code. Use tls://."
        )
    try:
        client = Client(address, timeout=CONNECT_SECONDS, security=security, set_as_default=False)
    except (OSError, RuntimeError, ValueError) as error:
        refused = security and (isinstance(error, ssl.SSLError) or "certificate" in str(error).lower())
        cause = "the certificates or the key were refused" if refused else "it does not answer"
        raise ReelmatchError(f"Cannot reach a Dask scheduler at {address}: {cause}.") from error
    # Several parts of Dask log tracebacks when its scheduler goes away, which `run_on` reports in one line.
    dask_logs = [
        logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado", "asyncio")
    ]
    levels = [each.level for each in dask_logs]
    for each in dask_logs:
        each.setLevel(logging.CRITICAL)
    try:
        with client:
            yield client
    except ClosedClientError as error:
        raise _lost() from error
    finally:
        for each, level in zip(dask_logs, levels, strict=True):
            each.setLevel(level)


def run_on(client: Client, plans: Mapping[Path, Plan[Outcome]]) -> Iterator[tuple[Path, Outcome | FilmError]]:
    """Each film's outcome as it is finished. Dask gives a lost worker's steps to the others."""
    waiting = deque(plans)
    priorities = {file: -place for place, file in enumerate(plans)}
    running: dict[Path, dict[Future, Step]] = defaultdict(dict)
    finished: queue.SimpleQueue[tuple[Path, Future]] = queue.SimpleQueue()

    def go_on(file: Path, future: Future | None) -> Iterator[tuple[Path, Outcome | FilmError]]:
        """Store one step's result, and hand out the plan's next stage if that was the last of its own."""
        steps = running[file]
        try:
            if future:
                steps.pop(future).keep(_result_of(future, file))
            while not steps:
                for step in next(plans[file]).steps:
                    work = partial(
                        _work, partial(step.compute, *step.arguments), file, _mark_of(file), _recipe()
                    )
                    key = f"{step.compute.__name__.strip('_')}-{uuid.uuid4().hex}"
                    begun = client.submit(work, key=key, priority=priorities[file])
                    begun.add_done_callback(lambda done: finished.put((file, done)))
                    steps[begun] = step
        except (StopIteration, FilmError) as end:
            client.cancel(list(running.pop(file)))
            yield file, end.value if isinstance(end, StopIteration) else end

    threads, next_look = 0, 0.0
    while waiting or running:
        if time.monotonic() >= next_look:  # Workers come and go.
            threads, next_look = _count_threads(client), time.monotonic() + LOOK_SECONDS
        if waiting and sum(map(len, running.values())) < STEPS_A_THREAD * max(threads, 1):
            yield from go_on(waiting.popleft(), None)
            continue
        try:
            file, future = finished.get(timeout=LOOK_SECONDS)
        except queue.Empty:
            continue
        if future in running.get(file, ()):
            yield from go_on(file, future)


def _count_threads(client: Client) -> int:
    try:
        threads = sum(client.nthreads().values())
    except Exception as error:  # Its errors share no narrower base.
        raise _lost() from error
    if not threads:
        log.warning("The scheduler has no workers; waiting for one.")
    return threads


def _lost() -> ReelmatchError:
    return ReelmatchError("Lost the scheduler. What was finished is kept; run the command again to go on.")


def _result_of(future: Future, file: Path) -> Arrays:
    try:
        outcome, messages = future.result()
    except KilledWorker as error:
        raise FilmError(f"One worker after another died on {file}; they may need more memory.") from error
    except CancelledError as error:
        raise _lost() from error
    except Exception as error:
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        raise ReelmatchError(
            f"The cluster failed on {file} ({cause}). The scheduler and the workers need this same reelmatch."
        ) from error
    for message in messages:
        log.warning(message)
    if isinstance(outcome, ReelmatchError):
        raise outcome
    return outcome


def _recipe() -> str:
    return f"{reelmatch.__version__} {views_name(None)}"


def _mark_of(file: Path) -> tuple[int, int]:
    """The size, and the second of the last change: all of a stamp that two machines agree on."""
    size, modified, _ = map(int, stamp_of(file).split(":"))
    return size, modified // 10**9


def _work(
    compute: Callable[[], Arrays], file: Path, mark: tuple[int, int], recipe: str
) -> tuple[Arrays | ReelmatchError, list[str]]:
    """On a worker: one step's result or fault, and what it had to say."""
    worker = f"The worker on {socket.gethostname()}"
    if recipe != _recipe():
        return ReelmatchError(f"{worker} has another version of reelmatch; install the same everywhere."), []
    with _messages() as messages:
        try:
            if not os.access(file, os.R_OK) or _mark_of(file) != mark:
                raise FilmError(f"{worker} does not see the same file at {file}; it needs the same paths.")
            return compute(), messages
        except FilmError as error:
            return error, messages
        except ReelmatchError as error:
            return ReelmatchError(f"{worker} failed. {error}"), messages


@contextmanager
def _messages() -> Iterator[list[str]]:
    """The warnings of this thread, such as that a film is cut short."""
    messages: list[str] = []
    thread = threading.get_ident()

    def note(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.WARNING:
            messages.append(record.getMessage())
        return True

    log.addFilter(note)
    try:
        yield messages
    finally:
        log.removeFilter(note)
