"""Step 4 in Chen et al.'s heuristics: from what stands for n shots and for m others to [n, m] scores."""

from collections.abc import Sequence

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints, unit

NAMES = ("h1", "h2", "h3", "h4", "h5")


def equal_counts(counts: Sequence[int] | Ints, others: Sequence[int] | Ints) -> Floats:
    """h1: 1 where two shots show the same number of faces."""
    return np.equal.outer(counts, others).astype(np.float32)


def mask_iou(masks: Sequence[Bools] | Bools, others: Sequence[Bools] | Bools) -> Floats:
    """h2: intersection over union."""
    first, second = _rows(masks), _rows(others)
    shared = first @ second.T
    return shared / np.maximum(first.sum(1)[:, None] + second.sum(1) - shared, 1)


def instance_iou(people: Sequence[Bools], others: Sequence[Bools]) -> Floats:
    """h3: people are paired one to one by best assignment, and their overlap is divided by the union.

    A shot is [num_people, height, width], with at least one person, and no two of them overlap.
    """
    from scipy.optimize import linear_sum_assignment

    first, second = _rows(np.concatenate(people)), _rows(np.concatenate(others))
    rows, columns = (np.cumsum([0, *map(len, side)]) for side in (people, others))
    overlaps = first @ second.T
    # Where either shot has one person, the best assignment is the largest overlap.
    paired = np.maximum.reduceat(np.maximum.reduceat(overlaps, rows[:-1]), columns[:-1], axis=1)
    shared = np.add.reduceat(np.add.reduceat(overlaps, rows[:-1]), columns[:-1], axis=1)
    several = np.outer(np.diff(rows) > 1, np.diff(columns) > 1) & (shared > paired)
    for row, column in np.argwhere(several):
        block = overlaps[rows[row] : rows[row + 1], columns[column] : columns[column + 1]]
        paired[row, column] = block[linear_sum_assignment(block, maximize=True)].sum()
    areas = np.add.reduceat(first.sum(1), rows[:-1]), np.add.reduceat(second.sum(1), columns[:-1])
    return paired / np.maximum(np.add.outer(*areas) - shared, 1)


def cosine(arrays: Sequence[Floats], others: Sequence[Floats]) -> Floats:
    """h4 and h5, on mean flow; and any embedding."""
    return unit(_rows(arrays)) @ unit(_rows(others)).T


def _rows(arrays: Sequence[Bools] | Sequence[Floats] | Bools) -> Floats:
    return np.asarray(arrays, np.float32).reshape(len(arrays), -1)
