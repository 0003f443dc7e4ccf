"""The shots nearest to a query, by one exact pass over 8-bit rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numkong
import numpy as np

from reelmatch.arrays import Floats, Ints
from reelmatch.library.views import VIEW, Views, quantised, turned, vectors_in

DUPLICATE_COSINE = 0.92
SHORTLIST = 8
"""How many views are looked at first for each shot that is wanted. It grows if too many of them fold."""


@dataclass
class Found:
    table: int
    view: np.void
    score: float
    folded: int = 0


def nearest_shots(tables: Sequence[Views], query: Floats, *, top: int, fold: bool = True) -> list[Found]:
    """The best view of each of the `top` best shots, best first. `tables` holds one film's views each."""
    code = quantised(query[None])["code"][0]
    starts = np.cumsum([0, *map(len, tables)])
    rough = np.empty(starts[-1], np.float32)
    for table, start in zip(tables, starts.tolist(), strict=False):
        dots = np.asarray(numkong.dot(table["code"], code))
        np.multiply(dots, table["scale"], out=rough[start : start + len(table)])
    count = SHORTLIST * (top + 32)
    while True:
        rows = _largest(rough, count)
        owners = np.searchsorted(starts, rows, side="right") - 1
        views = np.array([tables[o][r] for o, r in zip(owners, rows - starts[owners], strict=True)], VIEW)
        found = _distinct(owners, views, turned(query), top, fold)
        if len(found) == top or count >= len(rough):
            return found
        count *= SHORTLIST


def _largest(scores: Floats, count: int) -> Ints:
    return (
        np.arange(len(scores)) if count >= len(scores) else np.sort(np.argpartition(scores, -count)[-count:])
    )


def _distinct(owners: Ints, views: Views, query: Floats, top: int, fold: bool) -> list[Found]:
    vectors = vectors_in(views)
    scores = vectors @ query
    order = np.argsort(-scores, kind="stable")
    shots = owners[order].astype(np.int64) << 32 | views["start"][order]
    left = order[np.sort(np.unique(shots, return_index=True)[1])]
    found: list[Found] = []
    while len(left) and len(found) < top:
        best, left = left[0], left[1:]
        alike = (vectors @ vectors[best] >= DUPLICATE_COSINE)[left] if fold else np.zeros(len(left), bool)
        found.append(Found(int(owners[best]), views[best], float(scores[best]), int(alike.sum())))
        left = left[~alike]
    return found
