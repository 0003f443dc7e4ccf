"""Whole-process time and memory of `match-cuts` on an indexed film: the first run of a kind, and a repeat.

python -m benchmarks.match_cuts FILM [--top 10]
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.process import REELMATCH, print_table, run


def rows(film: Path, top: int) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as library:
        run([*REELMATCH, "index", film, "--library", library])
        for kind in ("frame", "motion"):
            command = [*REELMATCH, "match-cuts", film, "--kind", kind, "--top", top, "--library", library]
            first, again = run(command), run(command)
            yield [kind, f"{first.seconds:.1f}", f"{again.seconds:.2f}", f"{first.peak_mb:.0f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("film", type=Path)
    parser.add_argument("--top", type=int, default=10)
    arguments = parser.parse_args()
    print_table(["Kind", "First run, s", "Repeat, s", "Peak memory, MB"], rows(arguments.film, arguments.top))
