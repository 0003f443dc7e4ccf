"""List a film's shots."""

from itertools import pairwise
from pathlib import Path

from reelmatch.errors import ReelmatchError
from reelmatch.files import PathLike
from reelmatch.library.films import add_film
from reelmatch.library.shots import detection_of, keep_shot_list, listed_edges
from reelmatch.library.store import Library
from reelmatch.results.shots import Shot, ShotList


def shots(
    film: PathLike,
    *,
    shot_list: PathLike | None = None,
    forget_shot_list: bool = False,
    library: Library | PathLike | None = None,
) -> ShotList:
    """Find the shots of `film`. They tile it, and a dissolve, fade or wipe is one boundary.

    `shot_list` is an EDL, an OTIO timeline or PySceneDetect's CSV. The library keeps it, and every command
    then uses it in place of detection, until `forget_shot_list` takes it back.
    """
    if shot_list is not None and forget_shot_list:
        raise ReelmatchError("Give a shot list or forget it, not both.")
    entry = add_film(Library.of(library), film)
    if shot_list is not None:
        from reelmatch.transitions.shot_lists import read_shot_list

        keep_shot_list(entry, read_shot_list(Path(shot_list), entry.film))
    elif forget_shot_list:
        keep_shot_list(entry, None)
    edges = listed_edges(entry)
    if edges is None:
        edges = detection_of(entry).edges
    span = entry.film.clock.span
    return ShotList(entry.film, tuple(Shot(a, b, span(a, b)) for a, b in pairwise(edges.tolist())))
