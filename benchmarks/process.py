"""Time a whole process, and print what was measured."""

import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

REELMATCH = [sys.executable, "-m", "reelmatch"]

# A child's peak memory starts from its parent's, so a small process of its own starts the command.
LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def run(command: Sequence[object], env: dict[str, str] | None = None) -> Usage:
    """Run `command` to its end. `env` adds to this process's environment."""
    launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    done = subprocess.run(
        launch, env=os.environ | (env or {}), capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    seconds, cpu_seconds, peak = map(float, done.stdout.split())
    return Usage(seconds, cpu_seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row at a time."""
    print("| " + " | ".join(map(str, header)) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
