"""Time every command as a whole process, and its call in a running one, on small and large footage.

    python -m benchmarks.commands ../shared/data/films WORK_FOLDER [--only WORD]

The feature is Big Buck Bunny, enlarged with grain and repeated. The clips are pieces of all the films.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import reelmatch
from benchmarks.copies import in_full_hd, played_for
from benchmarks.process import REELMATCH, print_table, run
from reelmatch.media.probe import open_film

CLIP_SECONDS = 10


def clips_of(films: Path, count: int, folder: Path) -> Path:
    """Each film gives its share by length."""
    lengths = {film: float(open_film(film).clock.duration) for film in sorted(films.glob("*/*.mp4"))}
    folder.mkdir()
    for number in range(count):
        start = number / count * sum(lengths.values())
        for film, length in lengths.items():
            if 0 <= start < length:
                played_for(film, CLIP_SECONDS, folder / f"{number:04}.mp4", start=start)
            start -= length
    return folder


def timings(footage: Path, lines: list[str], scratch: Path) -> Iterator[tuple[str, str]]:
    library, script, narration = scratch / "library", scratch / "script.txt", scratch / "narration.txt"
    script.write_text("\n".join(lines))
    narration.write_text("\n".join(lines[:10]))
    film = min(footage.iterdir()) if footage.is_dir() else footage

    def command(*arguments: object) -> str:
        usage = run([*REELMATCH, *arguments], {"REELMATCH_LIBRARY": str(library)})
        return f"{usage.seconds:.{1 if usage.seconds < 10 else 0}f} s, {usage.peak_mb:,.0f} MB"

    yield "`index --no-match-cuts`, from nothing", command("index", "--no-match-cuts", footage)
    yield "`index`, the rest", command("index", footage)
    yield "`index`, again", command("index", footage)
    jobs = {
        "shots": [film],
        "align": [film, script],
        "search": ["someone looks up at the sky", footage],
        "match-cuts": [footage],
        "assemble": [narration, footage],
    }
    for name, arguments in jobs.items():
        yield f"`{name}`", command(name, *arguments)
        if name in ("align", "match-cuts"):
            yield f"`{name}`, again", command(name, *arguments)
        for _ in range(2):
            started = time.perf_counter()
            getattr(reelmatch, name.replace("-", "_"))(*arguments, library=library)
        yield f"`{name.replace('-', '_')}()`, again", f"{time.perf_counter() - started:.2f} s"
    yield "`library list`", command("library", "list")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("films", type=Path)
    parser.add_argument("work", type=Path, help="keeps the enlarged film")
    parser.add_argument("--only", default="", help="only the columns whose name holds this")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    bunny = options.films / "big_buck_bunny" / "big_buck_bunny.mp4"
    shot_list = bunny.with_name("shotlist.txt").read_text().splitlines()
    # A word is added to each repeat of a line, so that it is encoded as a new one would be.
    lines = [line + " again" * repeat for repeat in range(12) for line in shot_list]
    cases = {
        "10 s, 2 lines": (2, lambda file: played_for(bunny, CLIP_SECONDS, file)),
        "11 min of 360p, 100 lines": (100, lambda file: bunny),
        "2 h of 1080p, 1,150 lines": (
            1150,
            lambda file: played_for(in_full_hd(bunny, options.work), 7200, file),
        ),
        "1,000 clips, 10 lines": (10, lambda file: clips_of(options.films, 1000, file.with_suffix(""))),
    }
    columns = {}
    for name, (count, make) in cases.items():
        if options.only in name:
            with TemporaryDirectory(dir=options.work) as scratch:
                columns[name] = dict(timings(make(Path(scratch, "film.mp4")), lines[:count], Path(scratch)))
    rows = zip(*(each.items() for each in columns.values()), strict=True)
    print_table(["", *columns], [[row[0][0], *(cell for _, cell in row)] for row in rows])
    print(f"--help: {min(run([*REELMATCH, '--help']).seconds for _ in range(3)):.2f} s")
