"""Time `reelmatch shots` beside PySceneDetect's adaptive detector, as whole processes with an empty library.

    python -m benchmarks.shots_speed ../shared/data/films [--copies FOLDER] [--only WORD]

The 1080p films are enlarged from Tears of Steel, with grain. Making them takes a few minutes the first time;
name a folder with --copies to keep them.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.copies import COPIES, copy_of
from benchmarks.process import REELMATCH, Usage, print_table, run
from reelmatch.media.probe import open_film


def best_of(repeats: int, film: Path) -> tuple[Usage, Usage]:
    ours, theirs = [], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            ours.append(
                run([*REELMATCH, "shots", film, "--library", folder, "-o", Path(folder, "shots.json")])
            )
            listing = ["detect-adaptive", "list-scenes", "--output", folder]
            theirs.append(run([sys.executable, "-m", "scenedetect", "--quiet", "--input", film, *listing]))
    return min(ours), min(theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("films", type=Path)
    parser.add_argument("--copies", type=Path, help="where the 1080p films are kept")
    parser.add_argument("--only", default="", help="only the rows whose name holds this")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()

    def row(name: str, film: Path) -> list[str]:
        ours, theirs = best_of(options.repeats, film)
        return [
            name,
            f"{open_film(film).clock.num_frames:,}",
            f"{ours.seconds:.2f}",
            f"{theirs.seconds:.2f}",
            f"{theirs.seconds / ours.seconds:.1f}",
            f"{theirs.cpu_seconds / ours.cpu_seconds:.1f}",
            f"{ours.peak_mb:.0f}",
        ]

    with tempfile.TemporaryDirectory() as scratch:
        folder, source = options.copies or Path(scratch), options.films / "tears_of_steel/tears_of_steel.mp4"
        folder.mkdir(exist_ok=True)
        films = {
            f"{path.stem}, {open_film(path).height}p H.264": path
            for path in sorted(options.films.glob("*/*.mp4"))
        }
        films |= {name: copy_of(source, name, folder) for name in COPIES if options.only in name}
        print_table(
            ["Film", "frames", "reelmatch, s", "PySceneDetect, s", "times as fast", "by CPU time", "peak MB"],
            (row(name, path) for name, path in films.items() if options.only in name),
        )


if __name__ == "__main__":
    main()
