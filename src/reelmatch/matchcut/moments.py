"""Moments to leave on or to enter on, and the shortlist of their pairs that is worth a closer look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints, Pixels, unit
from reelmatch.matchcut.neighbours import Pairs, best_partners
from reelmatch.matchcut.setups import freshness, likeness
from reelmatch.matchcut.variety import varied

PARTNERS, WEIGHED_PAIRS, MOST_WEIGHINGS = 16, 4096, 16
FOUND_PAIRS = 200_000
"""Few moments get more partners each, since a setup with many takes can use up the first."""
NARROW_PAST_PAIRS, NARROW_WIDTH = 1e8, 128
ALIKE_WITHIN = 0.25
"""The distance between directions within which a shot's moments are one."""
PLAY_SECONDS, PLAY_WORTH = 3.0, 0.006


@dataclass(frozen=True, eq=False)
class Moments:
    """Parallel arrays."""

    films: Ints
    shots: Ints
    frames: Ints
    setups: Ints
    """Numbered across all films, as `passages` are."""
    passages: Ints
    """No match is sought within one: a shot, or for sound a stretch through which one sound goes on."""
    looks: Pixels
    """[n, width]: `setups.looks_of`."""
    vectors: Floats
    """[n, width] of float16: `Mix.describe`."""

    def __len__(self) -> int:
        return len(self.frames)

    @classmethod
    def joined(cls, parts: Sequence["Moments"]) -> "Moments":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def room_to_play(seconds: Floats) -> Floats:
    """A factor just under 1, which among equal matches leaves a shot late and enters one early."""
    return 1 - PLAY_WORTH * (1 - np.minimum(seconds / PLAY_SECONDS, 1))


def distinct(vectors: Floats, shots: Ints, *, most: int) -> Ints:
    """Of moments in film order, the best of each run that is alike; past `most`, every shot's best first."""
    worth = np.linalg.norm(vectors, axis=1)
    rows = np.flatnonzero(worth)
    steps = np.linalg.norm(np.diff(unit(vectors[rows]), axis=0, prepend=np.float32(0)), axis=1)
    runs = (np.cumsum(steps + np.diff(shots[rows], prepend=0)) / ALIKE_WITHIN).astype(int)
    rows = rows[ranks_within(runs, worth[rows]) == 0]
    return np.sort(rows[np.lexsort((-worth[rows], ranks_within(shots[rows], worth[rows])))[:most]])


def ranks_within(groups: Ints, worth: Floats) -> Ints:
    """0 for the best of each group, 1 for the next. `groups` never falls."""
    ranks = np.empty(len(groups), int)
    ranks[np.lexsort((-worth, groups))] = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return ranks


def freshness_of(
    outgoing: Moments, incoming: Moments, first: Ints, second: Ints, within_films: Mapping[int, Pixels]
) -> Floats:
    """For parallel arrays of rows. `within_films` holds each film's `shot_likeness`, out of 255."""
    alike = np.zeros(len(first), np.float32)
    films = np.where(outgoing.films[first] == incoming.films[second], outgoing.films[first], -1)
    for film in np.unique(films).tolist():
        places = np.flatnonzero(films == film)
        one, other = first[places], second[places]
        if film >= 0:
            alike[places] = within_films[film][outgoing.shots[one], incoming.shots[other]] / 255
        else:
            alike[places] = likeness(outgoing.looks[one], incoming.looks[other], paired=True)
    return freshness(alike)


def shortlist(
    outgoing: Moments,
    incoming: Moments,
    within_films: Mapping[int, Pixels],
    *,
    top: int,
    floor: float,
    most_uses: int,
    across_films: bool,
) -> Pairs:
    """The best pairs whose cosine is over `floor`: one for any two setups, and none within one."""

    def exclude(first: Ints, second: Ints) -> Bools:
        barred = outgoing.setups[first] == incoming.setups[second]
        barred |= outgoing.passages[first] == incoming.passages[second]
        return barred | (outgoing.films[first] == incoming.films[second]) if across_films else barred

    # Each moment's own best partners, since the best pairs overall can all come from a few shots.
    each = min(max(PARTNERS, FOUND_PAIRS // max(len(outgoing), 1)), len(incoming))
    found = best_partners(*_narrowed(outgoing.vectors, incoming.vectors), each=each, exclude=exclude)
    keys = outgoing.setups[found.first] << 32 | incoming.setups[found.second]
    best = np.sort(np.unique(keys, return_index=True)[1])
    first, second = found.first[best], found.second[best]

    wanted = max(WEIGHED_PAIRS, 20 * top)
    scores = np.zeros(len(best), np.float32)
    for start in range(0, min(len(best), MOST_WEIGHINGS * wanted), WEIGHED_PAIRS):
        some = slice(start, start + WEIGHED_PAIRS)
        one, other = (
            outgoing.vectors[first[some]].astype(np.float32),
            incoming.vectors[second[some]].astype(np.float32),
        )
        scores[some] = np.vecdot(one, other) * (np.vecdot(unit(one), unit(other)) > floor)
        scores[some] *= freshness_of(outgoing, incoming, first[some], second[some], within_films)
        if np.count_nonzero(scores) > wanted / 2:
            break
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    setups = outgoing.setups[first[order]], incoming.setups[second[order]]
    kept = order[varied(*setups, top=top, most_uses=most_uses, fixed_first=len(outgoing) == 1)]
    return Pairs(first[kept], second[kept], scores[kept])


def _narrowed(vectors: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Among many moments, search along the main axes only. What is found is then scored in full."""
    if len(vectors) * len(others) < NARROW_PAST_PAIRS:
        return vectors, others
    sample = np.vstack([side[:: len(side) // 4096 + 1] for side in (vectors, others)], dtype=np.float32)
    axes = np.linalg.eigh(sample.T @ sample)[1][:, -NARROW_WIDTH:]
    first, second = (
        np.vstack([part @ axes for part in np.array_split(side, 32)]) for side in (vectors, others)
    )
    return first, second
