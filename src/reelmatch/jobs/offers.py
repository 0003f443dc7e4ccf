"""For each line of a narration, the shots of the footage that suit it best."""

from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from reelmatch.arrays import Floats, Ints
from reelmatch.features import content
from reelmatch.features.flow import FLOWS
from reelmatch.jobs.cutting.reel import Reel
from reelmatch.library.films import Entry
from reelmatch.library.views import turned, vectors_in, views_of
from reelmatch.matchcut.montage.context import context_of
from reelmatch.progress import task
from reelmatch.results.search import Hit

SHOTS_A_LINE, MOST_SHOTS_A_LINE = 20, 64
"""A line is offered the first number of shots, and one more for each of its seconds."""
TAKES, SHOTS_WITH_TAKES = 3, 8
"""Its best shots are each offered around several moments, so that there are more joins to choose from."""
SHORTEST_SHOT = 0.4
SHOWS_WITHIN, SHOWS_FROM = 0.025, (0.085, 0.12)
"""A picture shows a line whose cosine is this near that of its best everyday phrase, kept to these bounds."""
FILLS = 0.06
"""From this cosine up, a shot that does not show a line may still fill out its time."""
AROUND = 0.5
"""How much the rest of the line's time counts in a fit, beside the moment itself."""


@dataclass(frozen=True)
class Offered:
    entry: Entry
    shot: Hit
    """Whole, less any dissolve. What plays of it lies around its `moment`."""
    fit: float
    """The cosine at and around that moment, with what the neighbouring lines add."""
    shows: bool
    clip_edges: Ints
    """Of its film, in frames."""


def shots_for(entries: Sequence[Entry], texts: Floats, seconds: Sequence[float]) -> list[list[Offered]]:
    """Best first, and none for a line that nothing shows. One film is in memory at a time."""
    context = context_of(texts, lambda: (turned(vectors_in(views_of(entry))) for entry in entries))
    kept: list[list[list[Offered]]] = [[] for _ in texts]
    with task("Looking through the footage", len(entries)) as advance:
        for entry in entries:
            reel = Reel(entry, FLOWS["dis"])
            gains = context.gains(reel.clips.embeddings)
            enough = np.clip(content.nearness(reel.clips.embeddings, "scene") - SHOWS_WITHIN, *SHOWS_FROM)
            for text, gain, length, best in zip(texts, gains, seconds, kept, strict=True):
                count = min(SHOTS_A_LINE + round(length), MOST_SHOTS_A_LINE)
                for takes in _best_of(reel, text, gain, enough, length):
                    if len(best) == count and takes[0].fit <= best[-1][0].fit:
                        break
                    insort(best, takes, key=lambda each: -each[0].fit)
                    del best[count:]
            advance(1)
    return list(map(_in_one_list, kept))


def _in_one_list(shots: list[list[Offered]]) -> list[Offered]:
    offered = [
        one for rank, takes in enumerate(shots) for one in takes[: TAKES if rank < SHOTS_WITH_TAKES else 1]
    ]
    return sorted(offered, key=lambda one: -one.fit) if any(one.shows for one in offered) else []


def _best_of(
    reel: Reel, text: Floats, gains: Floats, enough: Floats, seconds: float
) -> Iterator[list[Offered]]:
    """One film's shots for one line, best first, each around its best moments."""
    clock, clips = reel.film.clock, reel.clips
    cosines = clips.embeddings @ text
    showable = reel.showable | content.is_title(text)  # A line may ask for a title.
    fits = (cosines + gains) * showable
    edges, (starts, ends) = clock.seconds(clips.edges), clock.seconds(reel.clean[clips.shots]).T
    middles = (edges[:-1] + edges[1:]) / 2
    lengths = np.clip(ends - starts, 1e-3, seconds)
    firsts = np.clip(middles - lengths / 2, starts, ends - lengths)
    so_far = np.cumulative_sum(fits * np.diff(edges), include_initial=True)
    around = (np.interp(firsts + lengths, edges, so_far) - np.interp(firsts, edges, so_far)) / lengths
    fits = (1 - AROUND) * fits + AROUND * around
    usable = np.flatnonzero((cosines >= FILLS) & showable & (ends - starts >= SHORTEST_SHOT))
    order = usable[np.argsort(-fits[usable], kind="stable")]

    def offered(clip: int) -> Offered:
        first, end = reel.clean[clips.shots[clip]].tolist()
        frame = min(max(clock.frame_at(Fraction(middles[clip])), first), end - 1)
        shot = Hit(reel.film, clock.span(first, end), float(cosines[clip]), clock.time_of(frame))
        return Offered(reel.entry, shot, float(fits[clip]), bool(cosines[clip] >= enough[clip]), clips.edges)

    shots = clips.shots[order]
    for shot in dict.fromkeys(shots.tolist()):
        yield list(map(offered, order[shots == shot][:TAKES]))
