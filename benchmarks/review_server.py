"""Start `reelmatch review`, and a browser to look at it. The page's tests use these too."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from benchmarks.process import REELMATCH

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
NO_BROWSER = f"needs one of {', '.join(BROWSERS)} on PATH, or its path in REELMATCH_BROWSER"


class Server(NamedTuple):
    process: subprocess.Popen[str]
    origin: str
    key: str

    @property
    def address(self) -> str:
        return f"{self.origin}/#key={self.key}"


@contextmanager
def serving(library: Path, *, options: tuple[str, ...] = ("--no-browser",), **env: str) -> Iterator[Server]:
    command = [*REELMATCH, "review", "--library", str(library), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | env) as process:
        try:
            assert process.stdout
            yield Server(process, *process.stdout.readline().strip().split("/#key="))
        finally:
            process.terminate()


def browser_path() -> str | None:
    return os.environ.get("REELMATCH_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def browsing() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # Without a GPU, emulating one costs more than all of the page's own work.
        yield playwright.chromium.launch(executable_path=browser_path(), args=["--disable-gpu"])
