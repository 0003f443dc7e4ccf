"""For each line of a narration, the shots of the footage that suit it best."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from reelmatch.arrays import Floats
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
SHORTEST_SHOT = 0.4
SHOWS, FILLS = 0.10, 0.06
"""Cosines: a shot shows a line from the first up, and from the second it may fill out the line's time."""


@dataclass(frozen=True)
class Offered:
    entry: Entry
    shot: Hit
    """Whole, less any dissolve. Its `moment` is where it suits the line best."""
    fit: float
    """The cosine around that moment, with what the lines around it add."""


def shots_for(entries: Sequence[Entry], texts: Floats, seconds: Sequence[float]) -> list[list[Offered]]:
    """Best first, and none for a line that nothing shows. One film is in memory at a time."""
    counts = [min(SHOTS_A_LINE + round(length), MOST_SHOTS_A_LINE) for length in seconds]
    offered: list[list[Offered]] = [[] for _ in texts]
    context = context_of(texts, lambda: (turned(vectors_in(views_of(entry))) for entry in entries))
    with task("Looking through the footage", len(entries)) as advance:
        for entry in entries:
            reel = Reel(entry, FLOWS["dis"])
            gains = context.gains(reel.clips.embeddings)
            for line, text in enumerate(texts):
                best = offered[line]
                for shot in _best_of(reel, text, gains[line], seconds[line]):
                    if len(best) == counts[line] and shot.fit <= best[-1].fit:
                        break
                    best = sorted([*best, shot], key=lambda each: -each.fit)[: counts[line]]
                offered[line] = best
            advance(1)
    return [each if any(one.shot.score >= SHOWS for one in each) else [] for each in offered]


TAKES = 3
AROUND = 0.5


def _best_of(reel: Reel, text: Floats, gains: Floats, seconds: float) -> Iterator[Offered]:
    """One film's shots for one line, best first."""
    clock, clips = reel.film.clock, reel.clips
    cosines = clips.embeddings @ text
    showable = reel.showable | content.is_title(text)  # A line may ask for a title.
    fits = (cosines + gains) * showable
    edges, (starts, ends) = clock.seconds(clips.edges), clock.seconds(reel.clean[clips.shots]).T
    middles = (edges[:-1] + edges[1:]) / 2
    lengths = np.clip(ends - starts, 1e-3, seconds)
    firsts = np.clip(middles - lengths / 2, starts, ends - lengths)
    so_far = np.cumsum([0, *(fits * np.diff(edges))])
    around = (np.interp(firsts + lengths, edges, so_far) - np.interp(firsts, edges, so_far)) / lengths
    usable = (cosines >= FILLS) & showable & (ends - starts >= SHORTEST_SHOT)
    fits = (1 - AROUND) * fits + AROUND * around
    order = np.flatnonzero(usable)[np.argsort(-fits[usable], kind="stable")]
    takes: Counter[int] = Counter()
    for clip in order:
        takes[clips.shots[clip]] += 1
        if takes[clips.shots[clip]] > TAKES:
            continue
        first, end = reel.clean[clips.shots[clip]].tolist()
        frame = min(max(clock.frame_at(Fraction(middles[clip])), first), end - 1)
        shot = Hit(reel.film, clock.span(first, end), float(cosines[clip]), clock.time_of(frame))
        yield Offered(reel.entry, shot, float(fits[clip]))
