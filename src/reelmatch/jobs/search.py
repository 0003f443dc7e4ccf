"""Find shots by a sentence or by a picture."""

import logging
from contextlib import suppress

from reelmatch.errors import FilmError, ReelmatchError
from reelmatch.files import PathLike
from reelmatch.jobs.footage import Footage
from reelmatch.jobs.index import indexed_films
from reelmatch.jobs.queries import Query, Words, query_of
from reelmatch.library.catalogue import Listed, State, films_in
from reelmatch.library.scan import nearest_shots
from reelmatch.library.store import Library
from reelmatch.library.views import Views, read_views, views_of
from reelmatch.results.search import Hit, Hits

__all__ = ["Words", "search"]

log = logging.getLogger("reelmatch")

MOST_HITS = 1000

_held: dict[tuple[str, str], Views] = {}
"""The views that the last search read, by film id and name. Those cover all that views rest on."""


def search(
    query: Query,
    footage: Footage | None = None,
    *,
    top: int = 20,
    fold: bool = True,
    library: Library | PathLike | None = None,
) -> Hits:
    """The shots that best show a sentence, or that look most like a picture, best first.

    Args:
        query: words in any language, the path of a picture, or a PIL image. A string is text unless it
            names a picture file that exists; `Words(text)` is always text.
        footage: video files or folders, indexed on the way. By default, every indexed film of the library
            that is still in its place.
        top: how many shots at most.
        fold: of shots that look nearly the same, give only the best.
    """
    if not 1 <= top <= MOST_HITS:
        raise ReelmatchError(f"--top is {top}; give a number from 1 to {MOST_HITS:,}.")
    wanted = query_of(query)
    if footage is None:
        tables = _whole_library(Library.existing(library))
    else:
        tables = _tables_of(indexed_films(Library.of(library), footage))
    found = nearest_shots([views for _, views in tables], wanted.embedding(), top=top, fold=fold)
    films = {table: tables[table][0].entry().film for table in {each.table for each in found}}
    hits = []
    for each in found:
        film, view = films[each.table], each.view
        span = film.clock.span(view["start"], view["end"])
        hits.append(Hit(film, span, each.score, film.clock.time_of(view["frame"]), each.folded))
    return Hits(wanted.name, tuple(hits))


def _whole_library(library: Library) -> list[tuple[Listed, Views]]:
    films = films_in(library)
    present = [film for film in films if film.present]
    tables = _tables_of(present)
    searched = {film.id for film, _ in tables}
    known_paths = {film.path for film in present} if len(present) < len(films) else set()
    _note_left_out(
        [film for film in films if film.state is State.MISSING],
        "missing; `reelmatch library relink FOLDER` looks for it",
    )
    _note_left_out(
        [film for film in films if film.state is State.REPLACED and film.path not in known_paths]
        + [film for film in present if film.id not in searched],
        "not indexed as it stands; `reelmatch index FOOTAGE` does that",
    )
    if not tables:
        raise ReelmatchError(
            f"The library at {library.path} has no indexed film to search; name some footage after the query."
        )
    return tables


def _tables_of(films: list[Listed]) -> list[tuple[Listed, Views]]:
    """Each indexed film with its views."""
    global _held
    tables = []
    for film in films:
        views = _held.get((film.id, film.views_name))
        if views is None:
            views = read_views(film.views_file)
        if views is None and film.indexed:
            with suppress(FilmError):
                views = views_of(film.entry())
        if views is not None:
            tables.append((film, views))
    _held = {(film.id, film.views_name): views for film, views in tables}
    return tables


def _note_left_out(films: list[Listed], why: str) -> None:
    if films:
        others = f" (and {len(films) - 1:,} more)" if len(films) > 1 else ""
        log.warning(f"Not searched: {films[0].path}{others} is {why}.")
