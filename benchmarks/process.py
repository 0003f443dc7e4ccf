"""Time a whole process, and print what was measured."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

REELMATCH = [sys.executable, "-m", "reelmatch"]


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def run(command: Sequence[object], env: dict[str, str] | None = None) -> Usage:
    """Run `command` to its end. `env` adds to this process's environment."""
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), env=os.environ | (env or {}), stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise SystemExit(f"{command} failed:\n{errors.read().decode(errors='replace')}")
    bytes_in_unit = 1 if sys.platform == "darwin" else 1024
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_in_unit / 1e6)


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row at a time."""
    print("| " + " | ".join(map(str, header)) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
