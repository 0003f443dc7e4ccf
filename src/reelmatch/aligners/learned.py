"""The lattice's learned scores: a semi-Markov conditional random field over the terms."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from reelmatch.aligners.band import Band
from reelmatch.aligners.clues import Clues, Pace
from reelmatch.aligners.lattice import NEVER, Scores, at_run_ends, windows
from reelmatch.aligners.rough import Rough
from reelmatch.aligners.terms import gap_terms, run_terms
from reelmatch.arrays import Ints

Weights = dict[str, float]

FULL_WIDTH_CELLS = 2_000_000
"""Up to this many runs every line may take any clip. Past it, lines keep to a band round a rough path."""
BLOCK_CELLS = 200_000


@cache
def shipped_weights() -> Weights:
    return json.loads((files("reelmatch.aligners") / "weights" / "lattice.json").read_text())


def longest_run(pace: Pace) -> int:
    return int(np.clip(4 * pace.clips + 10, 16, 64))


def is_full_width(clues: Clues) -> bool:
    return len(clues.lines) * longest_run(clues.pace) * len(clues.clips) <= FULL_WIDTH_CELLS


def learned_scores(clues: Clues, weights: Weights | None = None, *, limits: Ints | None = None) -> Scores:
    """`limits` ([num_lines, 2], never falling) keeps each line between a first clip and an end clip."""
    weights = weights or shipped_weights()
    num_lines, num_clips = len(clues.lines), len(clues.clips)
    limits = np.tile([0, num_clips], (num_lines, 1)) if limits is None else limits
    longest = min(longest_run(clues.pace), num_clips)
    firsts, width = _band(clues, limits, longest)

    runs = np.zeros((num_lines, longest, width), np.float32)
    step = max(1, BLOCK_CELLS // (longest * width))
    for block in (slice(start, start + step) for start in range(0, num_lines, step)):
        band = Band(clues.clips, firsts[block], longest, width)
        by_shape: dict[tuple[int, ...], np.ndarray] = {}  # Small terms are summed before they are broadcast.
        for name, term in run_terms(band, clues.lines[block], clues.pace):
            by_shape[term.shape] = weights.get(name, 0.0) * term + by_shape.get(term.shape, 0)
        runs[block] = sum(by_shape.values())
        if limits[block, 0].any() or (limits[block, 1] < num_clips).any():
            edges = windows(firsts[block], width + 1)
            outside = np.where(
                (edges < limits[block, :1]) | (edges > limits[block, 1:]), np.float32(NEVER), 0
            )
            runs[block] += np.minimum(outside[:, None, :-1], at_run_ends(outside, longest))
    gaps = sum(weights.get(name, 0.0) * term for name, term in gap_terms(clues.clips, clues.pace))
    return Scores(runs, firsts, np.asarray(gaps))


def _band(clues: Clues, limits: Ints, longest: int) -> tuple[Ints, int]:
    width = int((limits[:, 1] - limits[:, 0]).max(initial=1))
    if len(limits) * longest * width > FULL_WIDTH_CELLS:
        width = min(width, max(FULL_WIDTH_CELLS // (len(limits) * longest), 6 * longest, 128))
    firsts = limits[:, 0].copy()
    for first, end in np.unique(limits[limits[:, 1] - limits[:, 0] > width], axis=0):
        between = (limits == (first, end)).all(axis=1)
        centres = Rough(clues.lines[between], clues.clips[first:end]).centres()
        firsts[between] = first + np.clip(centres - width // 2, 0, end - first - width)
    return np.maximum.accumulate(np.minimum(firsts, len(clues.clips) - width)), width
