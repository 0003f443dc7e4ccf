"""Serve the review page on this machine, to this user alone."""

import logging
import signal
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn

from reelmatch.errors import ReelmatchError
from reelmatch.files import PathLike
from reelmatch.library.store import Library
from reelmatch.page.app import app_for
from reelmatch.page.desk import Desk
from reelmatch.page.routes.alignments import open_latest

log = logging.getLogger("reelmatch")

LOOPBACK = "127.0.0.1"


def review(*, port: int = 0, browser: bool = True, library: Library | PathLike | None = None) -> None:
    """Serve the review page until interrupted, and print its address, which holds this run's key.

    `port` 0 takes any free one. With `browser`, the page is opened in the default browser.
    """
    with _listening(port) as listener, tempfile.TemporaryDirectory(prefix="reelmatch-") as scratch:
        desk = Desk(Library.of(library), Path(scratch))
        config = uvicorn.Config(
            app_for(desk),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/#key={desk.keys.page}"
        print(address, flush=True)
        log.info(f"Reviewing {desk.library.path}. Keep that address to yourself. Ctrl+C stops the server.")
        if browser:
            # A browser for the terminal would not return until it was closed.
            launcher = _launcher(desk.scratch, address)
            threading.Thread(target=webbrowser.open, args=(launcher.as_uri(),), daemon=True).start()
        threading.Thread(target=open_latest, args=(desk,), daemon=True).start()
        log.addHandler(desk.jobs)
        try:
            with suppress(KeyboardInterrupt), _tidying_when_terminated():
                uvicorn.Server(config).run([listener])
        finally:
            desk.jobs.cancel_all(wait_seconds=5)
            log.removeHandler(desk.jobs)


@contextmanager
def _tidying_when_terminated() -> Iterator[None]:
    """Uvicorn stops on SIGTERM and then raises it again, which would end the process before any tidying."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _listening(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise ReelmatchError(f"There is no port {port}; give 1 to 65535, or leave it out for any free one.")
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise ReelmatchError(
            f"Cannot listen on port {port}: it is in use, or reserved. Give another, or leave it out."
        ) from error
    # Else each small answer waits some 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _launcher(private_folder: Path, address: str) -> Path:
    """A file that leads to `address`. Any user can read a browser's command line, so the key stays off it."""
    file = private_folder / "open.html"
    file.write_text(
        f'<!doctype html><title>reelmatch</title><meta http-equiv="refresh" content="0;url={address}">'
        f'<a href="{address}">Open reelmatch</a>'
    )
    return file
