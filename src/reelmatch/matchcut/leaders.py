"""The best pairs seen so far, and the score that another must beat to join them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints

Exclude = Callable[[Ints, Ints], Bools]
"""Given parallel arrays of row numbers, which of those pairs to leave out."""

BATCH = 8192


@dataclass(frozen=True, eq=False)
class Pairs:
    """Parallel arrays, best first."""

    first: Ints
    second: Ints
    scores: Floats

    def __len__(self) -> int:
        return len(self.scores)


class Leaders:
    """Keeps the `top` best pairs offered. If `unordered`, (a, b) is (b, a), and (a, a) is no pair."""

    def __init__(self, top: int, *, exclude: Exclude | None, unordered: bool, floor: float = -math.inf):
        self.top, self.exclude, self.unordered = top, exclude, unordered
        self.floor = floor
        """Only a higher score can still get in. It rises as pairs are offered."""
        self._keys: list[Ints] = [np.empty(0, np.int64)]
        self._scores: list[Floats] = [np.empty(0, np.float32)]
        self._num_waiting = 0

    def offer(self, rows: Ints, columns: Ints, scores: Floats) -> None:
        """Offer each of `rows` paired with each of `columns`; `scores` is [len(rows), len(columns)]."""
        flat = scores.ravel()
        places = np.flatnonzero(flat > self.floor)
        # Best first, so that the floor rises early and `exclude` is asked about few.
        places = places[np.argsort(-flat[places])]
        for start in range(0, len(places), BATCH):
            batch = places[start : start + BATCH]
            if flat[batch[0]] <= self.floor:
                break
            self._admit(rows[batch // len(columns)], columns[batch % len(columns)], flat[batch])

    def _admit(self, first: Ints, second: Ints, scores: Floats) -> None:
        if self.unordered:
            distinct = first != second
            first, second = np.minimum(first, second)[distinct], np.maximum(first, second)[distinct]
            scores = scores[distinct]
        if self.exclude and len(scores):
            allowed = np.logical_not(self.exclude(first, second))
            first, second, scores = first[allowed], second[allowed], scores[allowed]
        self._keys.append(first.astype(np.int64) << 32 | second)
        self._scores.append(scores)
        self._num_waiting += len(scores)
        if self._num_waiting > self.top // 4:
            self._settle()

    def _settle(self) -> None:
        keys, places = np.unique(np.concatenate(self._keys), return_index=True)
        scores = np.concatenate(self._scores)[places]
        best = np.argsort(-scores, kind="stable")[: self.top]
        self._keys, self._scores, self._num_waiting = [keys[best]], [scores[best]], 0
        if 0 < self.top == len(best):
            self.floor = float(scores[best[-1]])

    def pairs(self) -> Pairs:
        self._settle()
        return Pairs(self._keys[0] >> 32, self._keys[0] & 0xFFFFFFFF, self._scores[0])


class Partners:
    """Keeps the `each` best pairs offered for every row. No pair may be offered twice."""

    floor = -math.inf
    """There is no one floor: every row has its own."""

    def __init__(self, num_rows: int, each: int, *, exclude: Exclude | None) -> None:
        self.each, self.exclude = each, exclude
        self._partners = np.zeros((num_rows, each), np.int32)
        self._scores = np.full((num_rows, each), -np.inf, np.float32)

    def offer(self, rows: Ints, columns: Ints, scores: Floats) -> None:
        """As `Leaders.offer`."""
        floors = self._scores[rows].min(axis=1, keepdims=True)
        down, across = np.divmod(np.flatnonzero(scores > floors), len(columns))
        if self.exclude and len(down):
            allowed = np.logical_not(self.exclude(rows[down], columns[across]))
            down, across = down[allowed], across[allowed]
        # Lay each row's newcomers to the right of its present partners, and keep the best of both.
        counts = np.bincount(down, minlength=len(rows))
        slots = self.each + np.arange(len(down)) - (counts.cumsum() - counts)[down]
        room = (0, 0), (0, counts.max())
        partners = np.pad(self._partners[rows], room)
        merged = np.pad(self._scores[rows], room, constant_values=-np.inf)
        partners[down, slots], merged[down, slots] = columns[across], scores[down, across]
        best = np.argpartition(-merged, self.each - 1, axis=1)[:, : self.each]
        self._partners[rows] = np.take_along_axis(partners, best, axis=1)
        self._scores[rows] = np.take_along_axis(merged, best, axis=1)

    def pairs(self) -> Pairs:
        rows, slots = np.nonzero(self._scores > -np.inf)
        best = np.argsort(-self._scores[rows, slots], kind="stable")
        rows, slots = rows[best], slots[best]
        return Pairs(rows, self._partners[rows, slots].astype(np.int64), self._scores[rows, slots])
