"""Split labelled pairs by film, so that no film is both learned from and tested on."""

import logging

import numpy as np

from reelmatch.arrays import Bools, Ints
from reelmatch.errors import DataError
from reelmatch.research.matchcut.pairs import SPLITS, Examples

SHARES = np.array([0.6, 0.2, 0.2])
FEWEST_OF_EACH = 10
"""Matches, and non-matches, without which there is nothing to learn from or to check against."""
FEWEST_IN_SPLIT = 2
TRIES = 500
NO_SPLIT = -1


def split_of(examples: Examples, *, kind: str) -> Ints:
    """Each pair's place in `SPLITS`; `NO_SPLIT` where its two films fell on different sides.

    Splits that came with the pairs are kept.
    """
    labels = examples.labels
    if min(labels.sum(), (~labels).sum()) < FEWEST_OF_EACH:
        raise DataError(
            f"Training needs at least {FEWEST_OF_EACH} matches and {FEWEST_OF_EACH} non-matches; "
            f"the {kind} labels have {labels.sum()} and {(~labels).sum()}."
        )
    if any(pair.split for pair in examples.pairs):
        splits = np.array([SPLITS.index(pair.split) for pair in examples.pairs])
        for name, count in zip(SPLITS, _rarer_counts(splits, labels), strict=True):
            if count < FEWEST_IN_SPLIT:
                raise DataError(
                    f"The {name} split of the {kind} labels needs at least {FEWEST_IN_SPLIT} matches "
                    f"and {FEWEST_IN_SPLIT} non-matches."
                )
        return splits
    splits = _by_film(examples)
    if _rarer_counts(splits, labels).min() >= FEWEST_IN_SPLIT:
        return splits
    logging.getLogger("reelmatch").warning(
        "The %s labels come from too few films to split by film, so they are split by pair. "
        "Expect lower figures than these on other films.",
        kind,
    )
    return _by_pair(labels)


def _rarer_counts(splits: Ints, labels: Bools) -> Ints:
    """For each split, how many pairs have its rarer label."""
    placed = splits != NO_SPLIT
    return np.bincount(2 * splits[placed] + labels[placed], minlength=6).reshape(3, 2).min(axis=1)


def _by_film(examples: Examples) -> Ints:
    """Of many random splits of the films, the one whose neediest part is best off."""
    names, film_of_shot = np.unique([shot.film for shot in examples.shots], return_inverse=True)
    films, random = film_of_shot[examples.rows], np.random.default_rng(0)

    def draw() -> Ints:
        first, second = random.choice(3, len(names), p=SHARES)[films].T
        return np.where(first == second, first, NO_SPLIT)

    def merit(splits: Ints) -> tuple[bool, float]:
        counts = _rarer_counts(splits, examples.labels)
        return counts.min() >= FEWEST_IN_SPLIT, (counts / SHARES).min()

    return max((draw() for _ in range(TRIES)), key=merit)


def _by_pair(labels: Bools) -> Ints:
    splits, random = np.empty(len(labels), np.int64), np.random.default_rng(0)
    for members in np.flatnonzero(labels), np.flatnonzero(~labels):
        places = (random.permutation(len(members)) + 0.5) / len(members)
        splits[members] = np.searchsorted(SHARES.cumsum(), places)
    return splits
