"""Section 4.2's metrics, in percent over all the clips, or all the lines, of a set.

Alignments are grids, [num_lines, num_clips]. Weights, [num_clips], are ones or seconds.
"""

from collections.abc import Sequence

import numpy as np

from reelmatch.arrays import Bools, Floats


def clip_accuracy(found: Sequence[Bools], truth: Sequence[Bools], weights: Sequence[Floats]) -> float:
    """The clips that have the right lines, or rightly have none."""
    right = [(a == b).all(axis=0) for a, b in zip(found, truth, strict=True)]
    return 100 * float(np.average(np.concatenate(right), weights=np.concatenate(weights)))


def sentence_accuracy(found: Sequence[Bools], truth: Sequence[Bools]) -> float:
    """The lines that have the right clips, or rightly have none."""
    return 100 * float(
        np.concatenate([(a == b).all(axis=1) for a, b in zip(found, truth, strict=True)]).mean()
    )


def sentence_iou(found: Sequence[Bools], truth: Sequence[Bools], weights: Sequence[Floats]) -> float:
    """The mean Jaccard index of a line's clips. A line that rightly has none scores 1."""
    shared = np.concatenate([(a & b) @ w for a, b, w in zip(found, truth, weights, strict=True)])
    either = np.concatenate([(a | b) @ w for a, b, w in zip(found, truth, weights, strict=True)])
    return 100 * float(np.divide(shared, either, out=np.ones(len(either)), where=either > 0).mean())
