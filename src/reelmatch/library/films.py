"""Know a film by its content: a moved film is found again, and a replaced one is never served stale."""

import dataclasses
import hashlib
import json
import os
import stat
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from reelmatch.arrays import Arrays
from reelmatch.errors import FilmError
from reelmatch.files import PathLike
from reelmatch.library.store import Library
from reelmatch.media.film import Film
from reelmatch.progress import task
from reelmatch.time import Clock

PROBE = "film-1"


@dataclass(frozen=True)
class Entry:
    """A film in a library."""

    library: Library
    id: str
    film: Film


def add_film(library: Library, path: PathLike) -> Entry:
    """The library's entry for a file, made if it is new. Nothing is decoded yet."""
    file = Path(path).expanduser().absolute()
    stamp = stamp_of(file)
    known = library.query("SELECT film FROM files WHERE path = ? AND stamp = ?", os.fsencode(file), stamp)
    if known and (stored := library.load(known[0][0], PROBE)):
        return Entry(library, known[0][0], _unpacked(stored, file))

    from reelmatch.media.probe import open_film

    film = open_film(file)
    film_id = content_id(file)
    library.save(film_id, PROBE, _packed(film))
    with library.transaction() as db:
        db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (os.fsencode(file), film_id, stamp))
    return Entry(library, film_id, film)


def stamp_of(file: Path) -> str:
    """Changes whenever the file's content may have."""
    try:
        status = file.stat()
    except OSError as error:
        raise FilmError(f"Cannot read the film {file}: {error.strerror}.") from error
    if not stat.S_ISREG(status.st_mode):
        raise FilmError(f"{file} is not a file; give one video file.")
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def content_id(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as source, task(f"Reading {file.name}", file.stat().st_size) as advance:
        while block := source.read(1 << 22):
            digest.update(block)
            advance(len(block))
    return digest.hexdigest()


def _packed(film: Film) -> Arrays:
    plain = {field.name: getattr(film, field.name) for field in dataclasses.fields(film)[3:]}
    facts = {"time_base": str(film.clock.time_base), "rate": str(film.rate), **plain}
    return {"ticks": film.clock.ticks, "facts": np.array(json.dumps(facts))}


def _unpacked(arrays: Arrays, file: Path) -> Film:
    facts = json.loads(arrays["facts"].item())
    clock = Clock(arrays["ticks"], Fraction(facts.pop("time_base")))
    return Film(file, clock, Fraction(facts.pop("rate")), **facts)
