"""Look after a library: the subcommands of `reelmatch library`."""

import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from reelmatch.errors import FilmError, LibraryError, OutputError
from reelmatch.files import PathLike
from reelmatch.jobs.footage import Footage, paths_of
from reelmatch.library import checks
from reelmatch.library.catalogue import Listed, decision_counts, films_in
from reelmatch.library.films import adding, size_in, stamp_of
from reelmatch.library.leftovers import film_folders
from reelmatch.library.plans import run_here
from reelmatch.library.store import DATABASE, Library
from reelmatch.media.folders import find_films

if TYPE_CHECKING:
    from reelmatch.library.backup import Merged

ID_PREFIX = re.compile(r"[0-9a-f]{8,64}")


def list_films(*, library: Library | PathLike | None = None) -> list[Listed]:
    """The library's films in order of path, each with `id`, `path`, `state` and `indexed`."""
    return films_in(Library.existing(library))


def library_size(*, library: Library | PathLike | None = None) -> dict[str, int]:
    """Bytes by what they hold, largest first. All but "decisions" can be computed again."""
    library = Library.existing(library)
    sizes = Counter({"decisions": (library.path / DATABASE).stat().st_size})
    for file in (file for folder in film_folders(library) for file in folder.glob("*")):
        with suppress(OSError):
            sizes[file.stem.lstrip(".").partition("-")[0]] += file.stat().st_size
    return dict(sizes.most_common())


def relink(footage: Footage, *, library: Library | PathLike | None = None) -> list[tuple[Path, Path | None]]:
    """Look among files and folders for the films that were moved, and know them by their content.

    Returns each lost film's old path with its new one, or with None where it was not found. Nothing is
    decoded again, and pins and labels follow their film.
    """
    library = Library.existing(library)
    files = find_films(paths_of(footage))
    lost = {film.id: film.path for film in films_in(library) if not film.present}
    sizes = {size_in(stamp) for film, stamp in library.query("SELECT film, stamp FROM files") if film in lost}
    found: dict[str, Path] = {}
    for file in files:
        with suppress(FilmError):
            if len(found) < len(lost) and size_in(stamp_of(file)) in sizes:
                film_id = run_here(adding(library, file, among=lost)).id
                if film_id in lost:
                    found.setdefault(film_id, file)
    return [(path, found.get(film_id)) for film_id, path in lost.items()]


def forget(
    films: PathLike | Iterable[PathLike],
    *,
    decisions: bool = False,
    library: Library | PathLike | None = None,
) -> dict[str, int]:
    """Take films out of the library, with their features. The video files are never touched.

    Returns each film's id with its number of pins, labels and other decisions. Those are kept, and are there
    again if the film is, unless `decisions` is true.

    Args:
        films: paths, or ids as `list_films` gives them. The first 8 characters of an id will do.
    """
    library = Library.existing(library)
    names = [films] if isinstance(films, str | os.PathLike) else list(films)
    counts = decision_counts(library)
    by_path = defaultdict(set)
    for path, film_id in library.query("SELECT path, film FROM files"):
        by_path[os.path.realpath(os.fsdecode(path))].add(film_id)
    known = set(counts).union(*by_path.values())
    chosen: set[str] = set()
    for name in map(str, names):
        ids = by_path.get(os.path.realpath(Path(name).expanduser()), set())
        by_id = not ids and ID_PREFIX.fullmatch(name)
        if by_id:
            ids = {film_id for film_id in known if film_id.startswith(name)}
        if not ids:
            raise LibraryError(
                f"The library has no film {name}; `reelmatch library list` shows paths and ids."
            )
        if len(ids) > 1 and (decisions or by_id):
            raise LibraryError(
                f"{name} stands for {len(ids)} films; give an id from `reelmatch library list`."
            )
        chosen |= ids
    with library.transaction() as db:
        for film_id in chosen:
            db.execute("DELETE FROM files WHERE film = ?", (film_id,))
            if decisions:
                db.execute("DELETE FROM decisions WHERE film = ?", (film_id,))
    with library.explaining():
        for folder in film_folders(library):
            if folder.name in chosen:
                for views in folder.glob("views-*"):  # First, since they mark the rest as complete.
                    views.unlink(missing_ok=True)
                shutil.rmtree(folder)
    return {film_id: counts.get(film_id, 0) for film_id in sorted(chosen)}


def verify(
    *, read_films: bool = False, repair: bool = False, library: Library | PathLike | None = None
) -> list[checks.Finding]:
    """Check the database and every stored feature, and note films that are missing or not indexed.

    Args:
        read_films: also read every video file through, to see that it is the one that was indexed.
        repair: remove damaged features and leftovers, never a decision. `index` then makes them again.
    """
    library = Library.existing(library)
    findings = checks.check(library, read_films=read_films)
    if repair:
        checks.repair(library, findings)
    return findings


def export_decisions(
    path: PathLike, *, overwrite: bool = False, library: Library | PathLike | None = None
) -> int:
    """Write every pin, label, shot list and other decision to a `.json` file, and return how many."""
    from reelmatch.library.backup import write_backup

    library, file = Library.existing(library), Path(path).expanduser()
    if file.suffix.lower() != ".json":
        raise OutputError(f"Cannot write {file}: decisions are exported to a .json file.")
    if os.path.lexists(file) and not overwrite:
        raise OutputError(f"{file} exists, and may be the only backup of something; --overwrite replaces it.")
    return write_backup(library, file)


def import_decisions(
    path: PathLike, *, overwrite: bool = False, library: Library | PathLike | None = None
) -> "Merged":
    """Add the decisions of a file from `export_decisions`: all of them, or none if any is malformed.

    Where the library has decided otherwise it keeps its own, unless `overwrite` is true. Films are known by
    their content, so they may be indexed before or after, from any path.
    """
    from reelmatch.library.backup import merge, read_backup

    decisions = read_backup(Path(path).expanduser())
    return merge(Library.of(library), decisions, overwrite=overwrite)
