"""Choose every line's shots at once: for what they show, and for how they cut together."""

from collections.abc import Callable, Sequence

import numpy as np

from reelmatch.arrays import Floats, Ints
from reelmatch.matchcut.montage.covers import NO_SHOT, Offer, covers_of, shares_of
from reelmatch.matchcut.montage.path import Choices, best_path

JUMP_CUT, GOOD_JOIN = -0.2, 0.5
"""Smoothness counts between these. A good join is free and no better, so no shot is added for joins alone."""


def lay_shots(
    offers: Sequence[Offer],
    smoothness: Callable[[int, int], Floats],
    *,
    join_weight: float,
) -> list[tuple[Ints, Floats]]:
    """For each line, the places in its offer that play, in order, and their seconds.

    `smoothness(a, b)` scores the cuts from each of line
    a's `MOMENTS` to each of line b's: 1 for a match cut, 0 for a plain one, -1 for a jump cut.
    """

    def joins(outgoing: int, incoming: int) -> Floats:
        with_black = np.pad(smoothness(outgoing, incoming), (0, 1))
        return join_weight * (np.clip(with_black, JUMP_CUT, GOOD_JOIN) - GOOD_JOIN)

    every, lines = [], []
    for line, offer in enumerate(offers):
        inner = joins(line, line)
        covers = covers_of(offer, inner)
        into = joins(line - 1, line) if line else np.zeros((1, len(inner)))
        played = np.append(offer.shots, NO_SHOT)[covers.members]
        lines.append(Choices(played, covers.value, covers.enters, covers.leaves, into))
        every.append(covers.members)
    laid = []
    for offer, members, cover in zip(offers, every, best_path(lines).covers, strict=True):
        places = members[cover][members[cover] != NO_SHOT]
        laid.append((places, shares_of(offer, places[None])[0]))
    return laid
