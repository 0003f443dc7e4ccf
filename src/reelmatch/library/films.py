"""Know a film by its content: a moved film is found again, and a replaced one is never served stale."""

import dataclasses
import hashlib
import json
import os
import shutil
import stat
from collections.abc import Container
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np

from reelmatch.arrays import Arrays
from reelmatch.errors import FilmError
from reelmatch.files import PathLike
from reelmatch.library.plans import Plan, Stage, Step, run_here
from reelmatch.library.store import Library
from reelmatch.media.film import Film
from reelmatch.time import Clock

PROBE = "film-1"
PIECE_BYTES = 1 << 30
REPLACED = ":replaced"
"""Follows the size, in the stamp of a film whose path now holds another."""


@dataclass(frozen=True)
class Entry:
    """A film in a library."""

    library: Library
    id: str
    film: Film


def add_film(library: Library, path: PathLike) -> Entry:
    """The library's entry for a file, made if it is new. Nothing is decoded yet."""
    file = Path(path).expanduser().absolute()
    return run_here(adding(library, file))


def adding(library: Library, file: Path, *, among: Container[str] | None = None) -> Plan[Entry]:
    """`add_film` as work that may be done elsewhere. Given `among`, a film with any other id is refused."""
    stamp = stamp_of(file)
    known = library.query("SELECT film FROM files WHERE path = ? AND stamp = ?", os.fsencode(file), stamp)
    if known and (stored := library.load(known[0][0], PROBE)):
        return Entry(library, known[0][0], _unpacked(stored, file))

    found: Arrays = {}
    yield Stage(f"Opening {file.name}", [Step(_probe, (file,), found.update)])
    film_id = yield from hashing(library, file, stamp)
    if stamp_of(file) != stamp:
        raise FilmError(f"{file} changed while it was read; is it still being written?")
    if among is not None and film_id not in among:
        raise FilmError(f"{file} is not the film that was looked for.")
    library.save(film_id, PROBE, found)
    with library.transaction() as db:
        db.execute(
            "UPDATE files SET stamp = CAST(stamp AS INTEGER) || ? WHERE path = ?",
            (REPLACED, os.fsencode(file)),
        )
        db.execute("DELETE FROM files WHERE film = ? AND stamp LIKE ?", (film_id, f"%{REPLACED}"))
        db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (os.fsencode(file), film_id, stamp))
    return Entry(library, film_id, _unpacked(found, file))


def save_decoded(entry: Entry, name: str, arrays: Arrays) -> None:
    """Store what was read from the film's file, unless that may have held other pictures by then."""
    file = entry.film.path
    where = (os.fsencode(file), entry.id, stamp_of(file))
    if not entry.library.query("SELECT 1 FROM files WHERE path = ? AND film = ? AND stamp = ?", *where):
        raise FilmError(f"{file} was changed or forgotten while it was read. Run the command again.")
    entry.library.save(entry.id, name, arrays)


def stamp_of(file: Path) -> str:
    """`SIZE:MODIFIED:CHANGED`. It changes whenever the file's content may have."""
    try:
        status = file.stat()
    except OSError as error:
        raise FilmError(f"Cannot read the film {file}: {error.strerror}.") from error
    if not stat.S_ISREG(status.st_mode):
        raise FilmError(f"{file} is not a file; give one video file.")
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def size_in(stamp: str) -> int:
    return int(stamp.partition(":")[0])


def hashing(library: Library, file: Path, stamp: str) -> Plan[str]:
    """The SHA-256 of the file, or for a file of several pieces the SHA-256 of theirs."""
    size = size_in(stamp)
    if size <= PIECE_BYTES:
        found: Arrays = {}
        yield Stage(f"Reading {file.name}", [Step(_hash_piece, (file, 0, PIECE_BYTES), found.update)])
        return found["digest"].tobytes().hex()
    # Until the film has an id, its pieces' hashes are kept under one that stands for this state of the file.
    draft = hashlib.sha256(os.fsencode(file) + stamp.encode()).hexdigest()
    starts = {f"piece-{start}": start for start in range(0, size, PIECE_BYTES)}
    digests = {name: library.load(draft, name) for name in starts}

    def keep(name: str, arrays: Arrays) -> None:
        digests[name] = arrays
        library.save(draft, name, arrays)

    steps = [
        Step(_hash_piece, (file, start, PIECE_BYTES), partial(keep, name))
        for name, start in starts.items()
        if digests[name] is None
    ]
    yield Stage(f"Reading {file.name}", steps)
    shutil.rmtree(library.folder(draft), ignore_errors=True)
    return hashlib.sha256(b"".join(each["digest"].tobytes() for each in digests.values() if each)).hexdigest()


def _hash_piece(file: Path, start: int, size: int) -> Arrays:
    digest = hashlib.sha256()
    try:
        with file.open("rb") as source:
            source.seek(start)
            while block := source.read(min(1 << 22, start + size - source.tell())):
                digest.update(block)
    except OSError as error:
        raise FilmError(f"Cannot read the film {file}: {error.strerror}.") from error
    return {"digest": np.frombuffer(digest.digest(), np.uint8)}


def _probe(file: Path) -> Arrays:
    from reelmatch.media.probe import open_film

    return _packed(open_film(file))


def _packed(film: Film) -> Arrays:
    plain = {field.name: getattr(film, field.name) for field in dataclasses.fields(film)[3:]}
    facts = {"time_base": str(film.clock.time_base), "rate": str(film.rate), **plain}
    return {"ticks": film.clock.ticks, "facts": np.array(json.dumps(facts))}


def _unpacked(arrays: Arrays, file: Path) -> Film:
    facts = json.loads(arrays["facts"].item())
    clock = Clock(arrays["ticks"], Fraction(facts.pop("time_base")))
    return Film(file, clock, Fraction(facts.pop("rate")), **facts)
