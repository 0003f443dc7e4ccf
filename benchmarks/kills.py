"""Kill a process at random moments while it indexes, forgets, pins and labels; then check the library.

    python -m benchmarks.kills --kills 50

Every pin and label that the process had reported as stored must be there afterwards.
"""

import argparse
import itertools
import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from fractions import Fraction
from pathlib import Path
from unittest import mock

import reelmatch
from benchmarks.process import print_table
from reelmatch.errors import LibraryError
from reelmatch.library import clips
from reelmatch.library.films import Entry, add_film
from reelmatch.library.labels import Candidate, FilmSpan, labels_in, set_label
from reelmatch.library.pins import ScriptPins
from reelmatch.library.store import Library
from reelmatch.models.pictures import picture_encoder
from reelmatch.time import Span
from tests.footage import write_shots

SPAN = Span(Fraction(0), Fraction(1))
SMALL_PARTS = mock.patch.object(clips, "PICTURES_IN_PART", 1)
"""So that as much of the time as can be goes to writing."""


def line_of(name: str) -> str:
    return f"This is the line with the name {name}."


def decide(entry: Entry, name: str) -> None:
    ScriptPins(entry, [line_of(name)]).change({0: (SPAN,)})
    shot = FilmSpan(entry.id, SPAN)
    set_label(entry.library, Candidate("frame", shot, shot), annotator=name, match=True)


def lost(entry: Entry, names: list[str]) -> list[str]:
    pins = ScriptPins(entry, list(map(line_of, names))).read()
    labels = {name for votes in labels_in(entry.library).values() for name in votes}
    return [name for line, name in enumerate(names) if pins.get(line) != (SPAN,) or name not in labels]


@SMALL_PARTS
def work_until_killed(library: Library, film: Path, turn: str) -> None:
    entry = add_film(library, film)
    picture_encoder()

    def keep_deciding() -> None:
        for count in itertools.count():
            decide(entry, f"{turn}n{count}")
            print(f"{turn}n{count}", flush=True)
            time.sleep(0.005)

    threading.excepthook = lambda fault: os._exit(1)
    threading.Thread(target=keep_deciding, daemon=True).start()
    while True:
        reelmatch.index(film, library=library)
        reelmatch.forget(film, library=library)


@SMALL_PARTS
def survive(folder: Path, kills: int, *, seed: int = 0) -> dict[str, int]:
    film, rng = write_shots(folder / "film.mp4"), random.Random(seed)
    names: list[str] = []
    counts = {"kills": kills, "in a transaction": 0, "damaged files": 0, "lost": 0}
    for turn in range(kills):
        command = [sys.executable, "-m", "benchmarks.kills", "--victim", folder, str(turn)]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1]
        ) as victim:
            said = victim.stdout.readline()
            time.sleep(rng.uniform(0, 1))
            if victim.poll() is not None:
                raise RuntimeError("The process ended before it was killed.")
            victim.kill()
            names += (said + victim.stdout.read()).split("\n")[:-1]
        counts["in a transaction"] += (folder / "library" / "library.sqlite-journal").exists()
        library = Library.existing(folder / "library")
        counts["damaged files"] += sum(finding.damage for finding in reelmatch.verify(library=library))
        counts["lost"] += len(lost(add_film(library, film), names))
    counts["shots found afterwards"] = len(reelmatch.search("shapes", film, fold=False, library=library).hits)
    return counts | {"pins and labels stored": 2 * len(names)}


def fill_up(disk: Path, folder: Path) -> dict[str, int]:
    """Index, pin and label with less and less room left on `disk`."""
    if shutil.disk_usage(disk).free > 16 << 20:
        raise SystemExit(f"{disk} would be filled up: give a file system of 16 MB or less, such as a tmpfs.")
    film, names = write_shots(folder / "film.mp4"), []
    counts = {"rounds": 0, "refusals": 0, "damaged files": 0, "lost": 0}
    with tempfile.TemporaryDirectory(dir=disk) as scratch:
        library, ballast = Library(Path(scratch, "library")), Path(scratch, "ballast")
        for room in range(96 << 10, -1, -4 << 10):
            entry = add_film(library, film)
            reelmatch.forget(film, library=library)
            ballast.write_bytes(bytes(max(shutil.disk_usage(disk).free - room, 0)))
            try:
                reelmatch.index(film, library=library)
            except LibraryError:
                counts["refusals"] += 1
            try:
                for count in range(20):
                    decide(entry, f"{room}n{count}")
                    names.append(f"{room}n{count}")
            except LibraryError:
                counts["refusals"] += 1
            counts["rounds"] += 1
            counts["damaged files"] += sum(each.damage for each in reelmatch.verify(library=library.path))
            counts["lost"] += len(lost(entry, names))
            ballast.unlink()
    return counts | {"pins and labels stored": 2 * len(names)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--full-disk", type=Path, help="Instead, fill up this small file system.")
    parser.add_argument("--victim", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.victim:
        folder = Path(options.victim[0])
        work_until_killed(Library(folder / "library"), folder / "film.mp4", options.victim[1])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        counts = fill_up(options.full_disk, folder) if options.full_disk else survive(folder, options.kills)
    print_table(list(counts), [list(counts.values())])


if __name__ == "__main__":
    main()
