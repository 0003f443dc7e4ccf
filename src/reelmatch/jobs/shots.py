"""List a film's shots."""

import logging
from itertools import pairwise
from pathlib import Path

from reelmatch.errors import ReelmatchError
from reelmatch.files import PathLike
from reelmatch.library.films import add_film
from reelmatch.library.shots import detection_of, keep_shot_list, listed_edges, neumatch_edges
from reelmatch.library.store import Library
from reelmatch.results.shots import Shot, ShotList

log = logging.getLogger("reelmatch")

DETECTORS = ("learned", "neumatch")


def shots(
    film: PathLike,
    *,
    detector: str = "learned",
    shot_list: PathLike | None = None,
    forget_shot_list: bool = False,
    library: Library | PathLike | None = None,
) -> ShotList:
    """Find the shots of `film`. They tile it, and a dissolve, fade or wipe is one boundary.

    `detector="neumatch"` lists the shots that the NeuMATCH paper's setting gives, and changes nothing that
    other commands use. `shot_list` is an EDL, OTIO, Final Cut XML, CSV or JSON file. The library keeps it,
    and every command then uses it in place of detection, until `forget_shot_list` takes it back.
    """
    if detector not in DETECTORS:
        raise ReelmatchError(f"There is no detector {detector!r}: choose {' or '.join(DETECTORS)}.")
    if shot_list is not None and (forget_shot_list or detector != "learned"):
        raise ReelmatchError(
            "A shot list replaces detection: give it without a detector, and do not forget it."
        )
    entry = add_film(Library.of(library), film)
    if shot_list is not None:
        from reelmatch.transitions.shot_lists import read_shot_list

        keep_shot_list(entry, read_shot_list(Path(shot_list).expanduser(), entry.film))
    elif forget_shot_list:
        keep_shot_list(entry, None)
    if detector == "neumatch":
        edges = neumatch_edges(entry)
    elif (listed := listed_edges(entry)) is not None:
        log.info("These shots are from the imported shot list; --forget-shot-list goes back to detection.")
        edges = listed
    else:
        edges = detection_of(entry).edges
    span = entry.film.clock.span
    return ShotList(entry.film, tuple(Shot(a, b, span(a, b)) for a, b in pairwise(edges.tolist())))
