"""Time every command as a whole process, and its call in a running one, on a clip, a short and a feature.

python -m benchmarks.commands ../shared/data/films
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import av

import reelmatch
from benchmarks.process import REELMATCH, print_table, run


def played_for(source: Path, seconds: float, target: Path) -> Path:
    """The source's picture, cut short or repeated to last about `seconds`, without encoding it again."""
    with av.open(target, "w") as output:
        stream, start, time_base = None, 0, 0
        while start * time_base < seconds:
            with av.open(source) as container:
                picture = container.streams.video[0]
                stream, time_base = stream or output.add_stream_from_template(picture), picture.time_base
                for packet in container.demux(picture):
                    if packet.size and (start + packet.dts) * time_base < seconds:
                        packet.pts, packet.dts, packet.stream = packet.pts + start, packet.dts + start, stream
                        output.mux(packet)
                start += picture.duration
    return target


def timings(film: Path, script: Path, library: Path) -> Iterator[tuple[str, str]]:
    def command(*arguments: object) -> str:
        usage = run([*REELMATCH, *arguments], {"REELMATCH_LIBRARY": str(library)})
        return f"{usage.seconds:.2f} s, {usage.peak_mb:,.0f} MB"

    yield "`index`, from nothing", command("index", film)
    narration = script.with_name("narration.txt")
    narration.write_text("\n".join(script.read_text().splitlines()[:10]))
    jobs = {
        "shots": [film],
        "align": [film, script],
        "search": ["someone looks up at the sky", film],
        "match-cuts": [film],
        "assemble": [narration, film],
    }
    for name, arguments in jobs.items():
        if name in ("align", "match-cuts"):
            yield f"`{name}`, first", command(name, *arguments)
        yield f"`{name}`", command(name, *arguments)
        for _ in range(2):
            started = time.perf_counter()
            getattr(reelmatch, name.replace("-", "_"))(*arguments, library=library)
        yield f"`{name.replace('-', '_')}()`", f"{time.perf_counter() - started:.2f} s"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("films", type=Path)
    parser.add_argument("--long-minutes", type=float, default=120)
    options = parser.parse_args()
    bunny = options.films / "big_buck_bunny"
    lines = (bunny / "shotlist.txt").read_text().splitlines()
    columns = {}
    for seconds in (10, 634, 60 * options.long_minutes):
        with TemporaryDirectory() as scratch:
            film = played_for(bunny / "big_buck_bunny.mp4", seconds, Path(scratch, "film.mp4"))
            count, script = max(round(100 * seconds / 634), 2), Path(scratch, "script.txt")
            # A word is added to each repeat of a line, so that it is encoded as a new one would be.
            script.write_text(
                "\n".join(lines[i % len(lines)] + " again" * (i // len(lines)) for i in range(count))
            )
            columns[f"{seconds:,.0f} s, {count:,} lines"] = dict(
                timings(film, script, Path(scratch, "library"))
            )
    rows = zip(*(each.items() for each in columns.values()), strict=True)
    print_table(["", *columns], [[row[0][0], *(cell for _, cell in row)] for row in rows])
    print(f"--help: {min(run([*REELMATCH, '--help']).seconds for _ in range(3)):.2f} s")
