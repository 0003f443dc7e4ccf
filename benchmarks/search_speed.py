"""Search a library of made-up vectors: in a running process, and as a whole process.

    python -m benchmarks.search_speed --films 1000 --shots 1000

The films are small real files, and each shot has one view. The library takes 0.8 GB of temporary space.
"""

import argparse
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import numpy as np

import reelmatch
from benchmarks.process import REELMATCH, print_table, run
from reelmatch.arrays import unit
from reelmatch.library.films import add_film
from reelmatch.library.store import Library
from reelmatch.library.views import quantised, views_file, write_views
from reelmatch.media.encode import write_video

QUERIES = [
    f"a {subject} {place}"
    for subject in ("dog", "red car", "child", "boat")
    for place in ("at night", "in snow", "seen from above", "in a city", "by the sea")
]


def make_library(folder: Path, num_films: int, num_shots: int) -> None:
    library, rng = Library(folder / "library"), np.random.default_rng(0)
    (folder / "films").mkdir()
    write_video(folder / "model.mp4", [np.zeros((16, 16, 3), np.uint8)] * num_shots, rate=Fraction(1))
    model = (folder / "model.mp4").read_bytes()
    rows = quantised(unit(rng.standard_normal((num_shots, 768))))
    rows["start"] = rows["frame"] = np.arange(num_shots)
    rows["end"] = rows["start"] + 1
    for number in range(num_films):
        file = folder / "films" / f"{number}.mp4"
        file.write_bytes(
            model + b"\0\0\0\x0cfree" + number.to_bytes(4)
        )  # An empty box gives it its own hash.
        views = rows.copy()
        views["code"] = rows["code"][:, rng.permutation(768)]
        write_views(library, views_file(add_film(library, file)), views)


def serve(library: Path) -> None:
    """The median and the slowest of the queries after the first, each with its text encoded."""
    times = []
    for query in ["the first reads the library", *QUERIES]:
        started = time.perf_counter(), time.process_time()
        reelmatch.search(query, library=library)
        times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
    (median, cpu), slowest = np.median(times[1:], axis=0), max(times[1:])[0]
    (library.parent / "times").write_text(f"{median} {cpu} {slowest}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--films", type=int, default=1000)
    parser.add_argument("--shots", type=int, default=1000, help="in each film")
    parser.add_argument("--serve", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve(options.serve)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make_library(folder, options.films, options.shots)
        serving = run([sys.executable, "-m", "benchmarks.search_speed", "--serve", folder / "library"])
        median, cpu, slowest = map(float, (folder / "times").read_text().split())
        rows = [
            [
                "a query in a running process",
                f"{median:.3f} (slowest {slowest:.3f})",
                f"{cpu:.3f}",
                round(serving.peak_mb),
            ]
        ]
        search = [*REELMATCH, "search", "--library", folder / "library", QUERIES[0]]
        for name, command in (
            ("`search QUERY`", search),
            ("`search QUERY FOLDER`", [*search, folder / "films"]),
        ):
            usage = sorted(run(command) for _ in range(3))[1]
            rows.append([name, f"{usage.seconds:.2f}", f"{usage.cpu_seconds:.2f}", round(usage.peak_mb)])
        print_table([f"{options.films * options.shots:,} shots", "seconds", "CPU-s", "peak MB"], rows)
    return None


if __name__ == "__main__":
    main()
