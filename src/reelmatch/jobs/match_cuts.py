"""Find match cuts."""

import logging
import math
from fractions import Fraction

from reelmatch.errors import ReelmatchError
from reelmatch.features.flow import Flow, flow_of
from reelmatch.files import PathLike
from reelmatch.jobs.cutting.gather import HANDLE_SECONDS, NUM_PAIRS, Wish
from reelmatch.jobs.cutting.learned import rank_with
from reelmatch.jobs.cutting.pipeline import run_steps
from reelmatch.jobs.cutting.search import LOOSE, NoMatchError, Search
from reelmatch.jobs.cutting.steps import Steps, heuristic
from reelmatch.jobs.footage import Footage, entries_of
from reelmatch.library.films import Entry, add_film
from reelmatch.library.plans import run_here
from reelmatch.library.shot_embeddings import check_encoder
from reelmatch.library.shots import detection_of
from reelmatch.library.store import Library
from reelmatch.library.views import views_of
from reelmatch.matchcut import heuristics
from reelmatch.matchcut.kinds.mix import Mix
from reelmatch.matchcut.scorer import load_scorer
from reelmatch.results.match_cuts import MatchCut, MatchCuts
from reelmatch.time import format_time

log = logging.getLogger("reelmatch")

MOST_PAIRS = 5000

Like = str | tuple[PathLike, str | float | Fraction]


def match_cuts(
    footage: Footage,
    *,
    kind: str | Steps | None = None,
    top: int = NUM_PAIRS,
    like: Like | None = None,
    across_films: bool = False,
    showing: str | None = None,
    handle: float | None = None,
    flow: Flow | PathLike | None = None,
    scorer: PathLike | None = None,
    library: Library | PathLike | None = None,
) -> MatchCuts:
    """The best match cuts in the footage, each with the frame to leave on and the frame to enter on.

    Where there are none, the list is empty and its `reason` says why.

    Args:
        footage: video files or folders. What is not indexed yet is indexed on the way.
        kind: "frame" (the default), "motion", "shape", "colour" or "sound"; a mix of those, such as
            "frame:2,motion:1"; one of the paper's heuristics, "h1" to "h5"; or your own `Steps`.
        top: how many pairs at most.
        like: "FILM@TIME" or (film, time). Every pair then leaves on that frame.
        across_films: pair only shots of different films.
        showing: a text, such as "a door", that both shots must show.
        handle: the seconds that must play before the cut and after it. Default 0.5.
        flow: "dis" (the default), "farneback", a RAFT model's ONNX file, or a `Flow`.
        scorer: a file from `train`. It ranks the pairs of shots, and `kind`, by default the one that it was
            trained on, finds their cut points.
    """
    if not 1 <= top <= MOST_PAIRS:
        raise ReelmatchError(f"--top is {top}; give a number from 1 to {MOST_PAIRS:,}.")
    if handle is not None and not 0 <= handle < math.inf:
        raise ReelmatchError(f"--handle is {handle}; give seconds, 0 or more.")
    if showing is not None and not showing.strip():
        raise ReelmatchError("--showing is empty; give a few words, such as 'a door'.")
    chosen_flow = None if flow is None else flow_of(flow)
    trained = None if scorer is None else load_scorer(scorer)
    if trained:
        check_encoder(trained.encoder)
    if kind is None:
        kind = trained.kind if trained else "frame"
    if isinstance(kind, str) and kind.lower() in heuristics.NAMES:
        kind = heuristic(kind.lower(), flow=chosen_flow)
    method = kind if isinstance(kind, Steps) else Mix.parse(kind)
    if isinstance(method, Steps) and (showing or trained or handle is not None):
        raise ReelmatchError(
            f"{method.name} compares whole shots, so it takes no --showing, --handle or --scorer."
        )

    library = Library.of(library)
    moment = None if like is None else _moment(library, like)
    entries = entries_of(library, footage, prepare=detection_of if isinstance(method, Steps) else views_of)

    def find() -> list[MatchCut]:
        if across_films and len({entry.id for entry in [*entries, *(moment or ())[:1]]}) < 2:
            raise NoMatchError("The footage is one film, and --across-films needs two.")
        if isinstance(method, Steps):
            return run_steps(method, entries, top=top, across_films=across_films, like=moment)
        text = None
        if showing:
            from reelmatch.models.texts import encode_texts

            text = encode_texts([showing])[0]
        seconds = HANDLE_SECONDS if handle is None else handle
        search = Search(entries, Wish(method, seconds, chosen_flow or flow_of("dis"), across_films, text))
        if trained:
            return rank_with(trained, search, top=top, like=moment)
        cuts = run_here(search.like(*moment, top) if moment else search.best(top))
        if cuts[0].why.startswith(LOOSE):
            log.warning(
                "No two shots match closely, so these are the nearest. More footage gives better matches."
            )
        return cuts

    name = method.name if isinstance(method, Steps) else str(method)
    try:
        return MatchCuts(tuple(find()), name)
    except NoMatchError as reason:
        log.warning(f"No match cuts. {reason}")
        return MatchCuts((), name, str(reason))


def _moment(library: Library, like: Like) -> tuple[Entry, int]:
    """The film and the frame that `like` names."""
    film, when = like.rpartition("@")[::2] if isinstance(like, str) else like
    if not film:
        raise ReelmatchError(f"--like is {like!r}; give FILM@TIME, such as trailer.mp4@1:23.5.")
    entry = add_film(library, film)
    time = entry.film.time_named(when)
    clock = entry.film.clock
    if time > clock.duration:
        raise ReelmatchError(
            f"--like asks for {format_time(time)}, but {film} ends at {format_time(clock.duration)}."
        )
    # Times are printed to the millisecond, so one may fall just short of the frame that it names.
    return entry, clock.frame_at(time + Fraction(1, 2000))
