"""An inverted file for the approximate join: a vector is compared only with the cells that it is near."""

import math
from collections.abc import Iterator

import numpy as np

from reelmatch.arrays import Floats, Ints, unit
from reelmatch.matchcut.leaders import Pairs
from reelmatch.progress import task

RECALL = 0.98
"""The share of the example pairs that the cells must bring together."""
VECTORS_PER_CENTRE = 48
ROUNDS = 6
BATCH = 2048


class Cells:
    """Each of `right` lives in its best cell. Each of `left` visits the cells that are nearly its best.

    How near is "nearly" is learned from `examples`, pairs like those that are sought, so the search
    widens by itself on vectors that cluster badly. If `unordered`, `left` is `right`.
    """

    def __init__(self, left: Floats, right: Floats, examples: Pairs, *, unordered: bool) -> None:
        self._centres = _k_means(right, math.isqrt(len(right)))
        gaps = self._gaps(left[examples.first], right[examples.second])
        if unordered:
            gaps = np.minimum(gaps, self._gaps(right[examples.second], left[examples.first]))
        reach = np.quantile(gaps, RECALL, method="higher")
        visits, homes = [], []
        with task("Grouping shots", len(left)) as advance:
            for scores in _scores(left, self._centres):
                visits.append(np.packbits(scores >= scores.max(axis=1, keepdims=True) - reach, axis=0).T)
                homes.append(scores.argmax(axis=1))
                advance(len(scores))
        self._visits = np.concatenate(visits, axis=1)
        """[num_cells, len(left) / 8]: a bit for each visitor."""
        self._homes = np.concatenate(homes) if unordered else _best_cells(right, self._centres)
        residents = np.bincount(self._homes, minlength=len(self._centres))
        self.size = int(np.bitwise_count(self._visits).sum(axis=1, dtype=np.int64) @ residents)
        """How many pairs the blocks hold."""

    def _gaps(self, visitors: Floats, hosts: Floats) -> Floats:
        """How far short of each visitor's best cell its host's cell falls."""
        scores = visitors @ self._centres.T
        return scores.max(axis=1) - scores[np.arange(len(hosts)), _best_cells(hosts, self._centres)]

    def blocks(self) -> Iterator[tuple[Ints, Ints]]:
        """Each cell's visitors and residents."""
        for cell, bits in enumerate(self._visits):
            yield np.flatnonzero(np.unpackbits(bits).view(np.bool_)), np.flatnonzero(self._homes == cell)


def _scores(vectors: Floats, centres: Floats) -> Iterator[Floats]:
    for start in range(0, len(vectors), BATCH):
        yield vectors[start : start + BATCH] @ centres.T


def _best_cells(vectors: Floats, centres: Floats) -> Ints:
    return np.concatenate([scores.argmax(axis=1) for scores in _scores(vectors, centres)])


def _k_means(vectors: Floats, num_centres: int) -> Floats:
    """Spherical k-means on a sample: [num_centres, width], unit vectors."""
    sample = vectors[np.random.default_rng(0).permutation(len(vectors))[: num_centres * VECTORS_PER_CENTRE]]
    centres = unit(sample[:num_centres])
    for _ in range(ROUNDS):
        cells = _best_cells(sample, centres)
        centres = unit([sample[cells == cell].sum(axis=0) for cell in range(num_centres)] + 1e-6 * centres)
    return centres
