"""From the files and folders that a user names to the library's entries for them."""

import logging
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from reelmatch.errors import FilmError
from reelmatch.files import PathLike
from reelmatch.library.films import Entry, add_film
from reelmatch.library.store import Library
from reelmatch.media.folders import find_films

log = logging.getLogger("reelmatch")

Footage = PathLike | Iterable[PathLike]


def paths_of(footage: Footage) -> list[Path]:
    given = [footage] if isinstance(footage, str | os.PathLike) else list(footage)
    if not given:
        raise FilmError("No footage was given; name at least one video file or folder.")
    return [Path(path).expanduser().absolute() for path in given]


def entries_of(
    library: Library, footage: Footage, *, prepare: Callable[[Entry], object] | None = None
) -> list[Entry]:
    """One entry for each film in `footage`, in order. Of two files with the same content the first is kept.

    Every file is opened before `prepare`, such as `clips_of`, is called on any. A film that fails either step
    is an error if it was named itself; found in a folder, it is reported once and skipped.
    """
    paths = paths_of(footage)

    def skip(file: Path, error: FilmError) -> None:
        if file in paths:
            raise error
        log.warning(f"Skipped: {error}")

    entries: dict[str, Entry] = {}
    for file in find_films(paths):
        try:
            entry = add_film(library, file)
        except FilmError as error:
            skip(file, error)
            continue
        if (first := entries.setdefault(entry.id, entry)) is not entry:
            log.info(f"Skipped: {file} is a copy of {first.film.path}.")
    for entry in list(entries.values()):
        try:
            if prepare:
                prepare(entry)
        except FilmError as error:
            skip(entry.film.path, error)
            del entries[entry.id]
    if not entries:
        raise FilmError(f"No film in {', '.join(map(str, paths))} can be read.")
    return list(entries.values())
