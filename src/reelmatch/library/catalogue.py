"""Which films a library knows, and whether each is still where it was."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from reelmatch.errors import FilmError
from reelmatch.library.clips import plan_clips
from reelmatch.library.films import REPLACED, Entry, add_film, size_in, stamp_of
from reelmatch.library.scripts import SCRIPT
from reelmatch.library.store import Library
from reelmatch.library.views import shot_lists_in, views_name
from reelmatch.transitions.detection import VERSION


class State(StrEnum):
    PRESENT = "present"
    MISSING = "missing"
    """Moved, deleted, or on a disk that is not mounted."""
    REPLACED = "replaced"
    """Its path holds other content now."""


@dataclass(frozen=True)
class Listed:
    """A film that a library knows."""

    library: Library = field(repr=False)
    id: str
    path: Path
    """Where it is, or where it was last seen."""
    state: State
    views_name: str = field(repr=False)

    @property
    def present(self) -> bool:
        return self.state is State.PRESENT

    @property
    def views_file(self) -> Path:
        return self.library.folder(self.id) / self.views_name

    @cached_property
    def indexed(self) -> bool:
        """Whether a search needs no more decoding, whichever command did it."""
        return self.views_file.exists() or self.encoded

    @cached_property
    def encoded(self) -> bool:
        """Whether it is present, and its shots and all its pictures are stored."""
        folder = self.library.folder(self.id)
        if (
            not self.present
            or not (folder / f"shots-{VERSION}.npz").exists()
            or not any(folder.glob("pictures-*"))
        ):
            return False
        return all((folder / f"{part.name}.npz").exists() for part in plan_clips(self.entry())[1])

    def entry(self) -> Entry:
        if self.present and (entry := add_film(self.library, self.path)).id == self.id:
            return entry
        raise FilmError(
            f"The film that was at {self.path} is gone; `reelmatch library relink FOLDER` looks for it."
        )


def films_in(library: Library) -> list[Listed]:
    """Every film once, in order of path. A file that was touched, or renamed in its folder, is read again."""
    rows = library.query("SELECT path, film, stamp FROM files ORDER BY rowid DESC")
    names = _views_names(library)
    films: dict[str, Listed] = {}
    folders: dict[Path, dict[str, Path]] = {}
    for stored_path, film_id, stamp in rows:
        if film_id in films and films[film_id].present:
            continue
        path, state = _locate(library, Path(os.fsdecode(stored_path)), film_id, stamp, folders)
        if film_id not in films or state is State.PRESENT:
            films[film_id] = Listed(library, film_id, path, state, names[film_id])
    return sorted(films.values(), key=lambda film: str(film.path))


def decision_counts(library: Library) -> dict[str, int]:
    """By film id, forgotten films' too."""
    return dict(library.query("SELECT film, COUNT(*) FROM decisions WHERE kind != ? GROUP BY film", SCRIPT))


def paths_in(library: Library) -> list[Path]:
    """Everywhere that a film was seen, with no look at the files."""
    return [Path(os.fsdecode(path)) for (path,) in library.query("SELECT DISTINCT path FROM files")]


def ready_films(library: Library, files: list[Path]) -> dict[Path, Listed]:
    """Those of `files` that are indexed as they stand, found without opening any."""
    rows = library.query("SELECT path, stamp, film FROM files")
    ids = {(path, stamp): film_id for path, stamp, film_id in rows}
    names = _views_names(library)
    ready = {}
    for file in files:
        with suppress(FilmError, KeyError):
            film_id = ids[os.fsencode(file), stamp_of(file)]
            film = Listed(library, film_id, file, State.PRESENT, names[film_id])
            if film.views_file.exists():
                ready[file] = film
    return ready


def entry_of(library: Library, film_id: str) -> Entry:
    """Raises `FilmError` where the library has no such film, or its file is gone."""
    rows = library.query("SELECT path, stamp FROM files WHERE film = ? ORDER BY rowid DESC", film_id)
    if not rows:
        raise FilmError(f"The library has no film with the id {film_id!r:.80}.")
    for stored_path, stamp in rows:
        path, state = _locate(library, Path(os.fsdecode(stored_path)), film_id, stamp, {})
        if state is State.PRESENT:
            break
    return Listed(library, film_id, path, state, "").entry()


def _views_names(library: Library) -> dict[str, str]:
    usual = views_name(None)
    return defaultdict(
        lambda: usual, {film: views_name(edges) for film, edges in shot_lists_in(library).items()}
    )


def _locate(
    library: Library, path: Path, film_id: str, stamp: str, folders: dict[Path, dict[str, Path]]
) -> tuple[Path, State]:
    """`folders` remembers the folders that were looked through."""
    try:
        now = stamp_of(path)
    except FilmError:
        now = None
    if now == stamp:
        return path, State.PRESENT
    if stamp.endswith(REPLACED):
        return path, State.REPLACED
    if now and size_in(now) == size_in(stamp) and _holds(library, path, film_id):
        return path, State.PRESENT
    if path.parent not in folders:
        folders[path.parent] = _files_by_size_and_date(path.parent)
    renamed = folders[path.parent].get(stamp.rpartition(":")[0])
    if renamed and _holds(library, renamed, film_id):
        return renamed, State.PRESENT
    return path, State.REPLACED if now else State.MISSING


def _holds(library: Library, path: Path, film_id: str) -> bool:
    with suppress(FilmError):
        return add_film(library, path).id == film_id
    return False


def _files_by_size_and_date(folder: Path) -> dict[str, Path]:
    """Renaming a file keeps both."""
    files = {}
    with suppress(OSError):
        for file in folder.iterdir():
            with suppress(FilmError):
                files[stamp_of(file).rpartition(":")[0]] = file
    return files
