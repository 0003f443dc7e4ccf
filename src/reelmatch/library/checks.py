"""Find what is wrong with a library. Only what can be computed again is ever removed."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reelmatch.errors import FilmError
from reelmatch.library.catalogue import Listed, films_in
from reelmatch.library.clips import clips_of
from reelmatch.library.films import hashing, stamp_of
from reelmatch.library.leftovers import film_folders, is_abandoned, scratch_files
from reelmatch.library.plans import run_here
from reelmatch.library.store import DATABASE, Library
from reelmatch.library.views import read_views, views_from
from reelmatch.progress import task


@dataclass(frozen=True)
class Finding:
    path: Path
    what: str
    damage: bool = False
    """False where nothing is harmed, as with a film on a disk that is not mounted."""
    remove: tuple[Path, ...] = ()
    """Removing these puts it right."""


def check(library: Library, *, read_films: bool) -> list[Finding]:
    faults = [row[0] for row in library.query("PRAGMA integrity_check") if row[0] != "ok"]
    if faults or library.query("SELECT 1 FROM decisions WHERE NOT json_valid(value)"):
        what = "the database is damaged; keep a copy, and import a backup into a new library"
        return [Finding(library.path / DATABASE, what, damage=True)]
    films = films_in(library)
    findings = [
        Finding(file, "left by a process that was killed", remove=(file,)) for file in scratch_files(library)
    ]
    known = {film.id for film in films}
    for folder in film_folders(library):
        if folder.name not in known and is_abandoned(folder):
            findings.append(Finding(folder, "features of no known film", remove=(folder,)))
    with task("Checking the library", len(films)) as advance:
        for film in films:
            findings += _check_film(film, read_films)
            advance(1)
    return findings


def repair(library: Library, findings: list[Finding]) -> None:
    with library.explaining():
        for path in (path for finding in findings for path in finding.remove):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def _check_film(film: Listed, read_film: bool) -> Iterator[Finding]:
    library = film.library
    stored = sorted(library.folder(film.id).glob("[!.]*.npz"))
    damaged = [file for file in stored if library.load(film.id, file.stem) is None and file.exists()]
    for file in damaged:
        # Without its views the film counts as not indexed, so that `index` takes it up again.
        yield Finding(file, f"a damaged feature of {film.path.name}", True, (film.views_file, file))
    if not film.present:
        yield Finding(film.path, f"{film.state}; `reelmatch library relink FOLDER` looks for it")
        return
    if read_film and not _is_whole(film):
        yield Finding(film.path, "its content has changed, though its dates have not", damage=True)
    if not film.indexed:
        yield Finding(film.path, "not indexed")
    elif not damaged and film.views_file.exists() and not _views_are_right(film):
        yield Finding(film.views_file, f"a damaged index of {film.path.name}", True, (film.views_file,))


def _is_whole(film: Listed) -> bool:
    try:
        return run_here(hashing(film.library, film.path, stamp_of(film.path))) == film.id
    except FilmError:
        return False


def _views_are_right(film: Listed) -> bool:
    """Views have no checksum, which would slow every search, so they are made again and compared."""
    views = read_views(film.views_file)
    if views is None or not film.encoded:
        return False
    entry = film.entry()
    return np.array_equal(views, views_from(clips_of(entry), entry.film.clock))
