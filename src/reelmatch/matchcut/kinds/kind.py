"""What every kind of match has, and the arithmetic that they share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Arrays, Floats, unit


@dataclass(frozen=True)
class Kind:
    name: str
    needs: str
    """The cues that it reads: "outline", "colour", "motion" or "sound"."""
    describe: Callable[[Arrays], Floats]
    """From the cues of n moments to [n, width]. A vector's length, 0 to 1, is how well its moment would
    serve in any match: 0 where there is nothing to match."""
    explain: Callable[[Arrays, Arrays], str]
    """Why two moments match, from the cues of each."""
    floor: float
    """Two vectors whose cosine is less are no match."""
    lack: str
    """What footage has none of, when no moment serves."""
    scrutinise: Callable[[Arrays, Arrays], Floats] | None = None
    """From the cues of n and of m moments to [n, m] factors from 0 to 1: what no inner product can weigh.
    Only shortlisted pairs get it."""
    loose_floor: float | None = None
    """Where no pair reaches `floor`, the nearest few that reach this are offered, and called loose."""


def ramp(values: Floats, start: float, end: float) -> Floats:
    """0 at `start`, 1 at `end`, and level beyond them."""
    return np.clip((values - start) / (end - start), 0, 1)


def pooling(cells: int, bins: int, blur: float) -> Floats:
    """[bins, cells]: each row averages the cells around one bin, with a Gaussian `blur` bins wide."""
    distances = (np.arange(cells) + 0.5) * bins / cells - (np.arange(bins)[:, None] + 0.5)
    weights = np.exp(-0.5 * (distances / blur) ** 2)
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


def pooled(grids: Floats, rows: int, columns: int, blur: float) -> Floats:
    """[n, c, height, width] to [n, c, rows, columns]."""
    height, width = grids.shape[-2:]
    return pooling(height, rows, blur) @ (grids @ pooling(width, columns, blur).T)


def flat(values: Floats) -> Floats:
    """One row a moment, even where there are no moments."""
    return values.reshape(len(values), int(np.prod(values.shape[1:])))


def ratio_code(values: Floats, marks: Floats, tolerance: float) -> Floats:
    """Unit vectors whose inner product falls as the ratio of two values grows. `tolerance` is in logs."""
    ratios = np.log(np.clip(values, marks[0] / 2, marks[-1])[:, None] / marks)
    return unit(np.exp(-0.5 * (ratios / tolerance) ** 2))


def outer(first: Floats, second: Floats) -> Floats:
    """Vectors whose inner product is that of `first` times that of `second`: both must match."""
    return flat(first[:, :, None] * second[:, None, :])
