"""The lattice: each line takes one run of clips or is skipped, in order, and a clip may match nothing.

One recurrence serves every question. With `max` it gives the best path; with log-sum-exp, run forwards and
then on the mirrored problem, it gives the probability of every run.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from reelmatch.aligners.sequences import UNMATCHED
from reelmatch.arrays import Floats, Ints

NEVER = -1e9
"""The score of what cannot be. It is finite, so that differences of scores stay numbers."""


@dataclass(frozen=True, eq=False)
class Scores:
    """A path scores the sum of its runs and of its gaps. Skipping every line scores 0."""

    runs: Floats
    """[num_lines, longest, width]: `runs[l, d, i]` gives line `l` the `d + 1` clips from `firsts[l] + i`.
    Entries that would end past the line's window of `width` clips are ignored."""
    firsts: Ints
    """[num_lines], never falling: where each line's window starts. Together the windows are the band."""
    gaps: Floats
    """[2, num_clips + 1]: paid at the edge where unmatched clips between two runs start, and where they end.
    A cost for each unmatched clip is a running total, taken off at the start and added at the end."""

    @property
    def num_clips(self) -> int:
        return self.gaps.shape[1] - 1


@dataclass(frozen=True, eq=False)
class Posterior:
    """Probabilities, where a path is as likely as the exponential of its score."""

    runs: Floats
    """[num_lines, longest, width], laid out as in `Scores`."""
    firsts: Ints
    gaps: Floats
    """[2, num_clips + 1]."""
    log_total: float

    @property
    def skipped(self) -> Floats:
        """[num_lines]."""
        return np.clip(1 - self.runs.sum(axis=(1, 2)), 0, 1)

    def banded_cover(self) -> Floats:
        """[num_lines, width]: the probability that the line takes each clip of its window."""
        cover = np.zeros_like(self.runs[:, 0])
        longer = np.zeros_like(cover)
        for offset in reversed(range(min(self.runs.shape[1:]))):
            longer += self.runs[:, offset]
            cover[:, offset:] += longer[:, : cover.shape[1] - offset]
        return cover

    def cover(self) -> Floats:
        """[num_lines, num_clips]: the probability that the line takes the clip."""
        cover = np.zeros((len(self.firsts), self.gaps.shape[1] - 1), np.float32)
        np.put_along_axis(cover, windows(self.firsts, self.runs.shape[2]), self.banded_cover(), axis=1)
        return cover


def windows(firsts: Ints, width: int) -> Ints:
    """[num_lines, width]: the clips of each line's window."""
    return firsts[:, None] + np.arange(width)


def at_run_ends(edges: Floats, longest: int) -> Floats:
    """From values at a window's edges, [..., width + 1], a view [..., longest, width] of each run's end.

    Runs that end past the window repeat its last edge.
    """
    padded = np.concatenate([edges[..., 1:], np.repeat(edges[..., -1:], longest - 1, axis=-1)], axis=-1)
    return sliding_window_view(padded, edges.shape[-1] - 1, axis=-1)


def fits(longest: int, width: int) -> Floats:
    """[longest, width]: 0 for a run that ends inside its window, else `NEVER`."""
    return np.where(np.add.outer(np.arange(longest), np.arange(width)) < width, 0, NEVER).astype(np.float32)


class Semiring(NamedTuple):
    plus: np.ufunc
    sum_rows: Callable[[Floats], Floats]


def _log_sum_exp(rows: Floats) -> Floats:
    peaks = rows.max(axis=0)
    return peaks + np.log(np.exp(np.maximum(rows - peaks, -60), dtype=np.float32).sum(axis=0))


BEST = Semiring(np.maximum, lambda rows: rows.max(axis=0))
TOTAL = Semiring(np.logaddexp, _log_sum_exp)


class Sweep(NamedTuple):
    """Each is [num_lines, width], over the paths through the earlier lines."""

    starts: Floats
    """Ready to start the line's run at each clip of its window."""
    after_gap: Floats
    """The part of `starts` whose last step was a gap after an earlier run."""
    ends: Floats
    """The line's run has just ended, with each clip of its window."""


def _sweep(scores: Scores, semiring: Semiring) -> Sweep:
    plus = semiring.plus
    num_lines, longest, width = scores.runs.shape
    starts, after_gap, ends = np.empty((3, num_lines, width))
    ended = np.full(scores.num_clips + 1, NEVER)  # Paths whose last run ends at each edge.
    opened = np.full(width, NEVER)
    behind, passed = NEVER, 0  # Paths with a gap that opened before the window.

    # Row d of `placed` is shifted right by d in `by_end`, which lines the runs up by their ends.
    padded = np.full((longest, longest + width), NEVER)
    placed = padded[:, longest:]
    by_end = as_strided(placed, strides=(padded.strides[0] - padded.itemsize, padded.itemsize))

    for line, first in enumerate(scores.firsts.tolist()):
        if first > passed:
            behind = plus.reduce(ended[passed:first] + scores.gaps[0, passed:first], initial=behind)
            passed = first
        touching, (opening, closing) = ended[first : first + width], scores.gaps[:, first : first + width]
        opened[0], opened[1:] = behind, touching[:-1] + opening[:-1]
        after_gap[line] = plus.accumulate(opened) + closing
        starts[line] = plus(plus(touching, after_gap[line]), 0)  # 0: every earlier line was skipped.
        np.add(scores.runs[line], starts[line], out=placed)
        ends[line] = semiring.sum_rows(by_end)
        reached = ended[first + 1 : first + width + 1]
        plus(reached, ends[line], out=reached)
    return Sweep(starts, after_gap, ends)


def _mirrored(scores: Scores) -> Scores:
    """The same paths, with the lines and the clips in reverse."""
    _, longest, width = scores.runs.shape
    runs = np.full_like(scores.runs, NEVER)
    for extra in range(min(longest, width)):
        runs[:, extra, : width - extra] = scores.runs[::-1, extra, width - extra - 1 :: -1]
    return Scores(runs, scores.num_clips - width - scores.firsts[::-1], scores.gaps[::-1, ::-1])


def log_total(scores: Scores) -> float:
    """The log of the sum, over every path, of the exponential of its score."""
    return _log_total(_sweep(scores, TOTAL))


def _log_total(sweep: Sweep) -> float:
    return float(np.logaddexp.reduce(sweep.ends, axis=None, initial=0))


def posterior(scores: Scores) -> Posterior:
    _, longest, width = scores.runs.shape
    forward = _sweep(scores, TOTAL)
    backward = Sweep(*(each[::-1, ::-1] for each in _sweep(_mirrored(scores), TOTAL)))
    total = _log_total(forward)

    after = at_run_ends(np.pad(backward.starts - total, ((0, 0), (1, 0))), longest)
    runs = np.empty(scores.runs.shape, np.float32)
    outside = fits(longest, width)
    for extra in range(longest):
        logs = forward.starts + scores.runs[:, extra] + after[:, extra] + outside[extra]
        runs[:, extra] = np.where(logs > -30, np.exp(np.clip(logs, -30, 0), dtype=np.float32), 0)

    clips, size = windows(scores.firsts, width).ravel(), scores.num_clips + 1
    closing = np.exp(np.clip(forward.after_gap + backward.ends - total, -60, 0)).ravel()
    opening = np.exp(np.clip(forward.ends + backward.after_gap - total, -60, 0)).ravel()
    gaps = np.stack([np.bincount(clips + 1, opening, size), np.bincount(clips, closing, size)])
    return Posterior(runs, scores.firsts, gaps.astype(np.float64), total)


def best_runs(scores: Scores) -> Ints:
    """[num_lines, 2]: each line's first clip and end clip on the best path; equal if it is skipped."""
    num_lines, longest, width = scores.runs.shape
    starts, _, ends = _sweep(scores, BEST)
    runs = np.zeros((num_lines, 2), np.int64)
    owed, following = ends.max(initial=0), None  # The path's score before the run that starts at `following`.
    for line in reversed(range(num_lines)):
        first = int(scores.firsts[line])
        options = ends[line]
        if following is not None:
            edges = np.arange(first + 1, first + width + 1)
            gaps = np.where(edges < following, scores.gaps[0, edges] + scores.gaps[1, following], 0)
            options = np.where(edges <= following, options + gaps, NEVER)
        last = int(options.argmax())
        if options[last] < owed - 1e-6:
            runs[line] = scores.num_clips if following is None else following
            continue
        extras = np.arange(min(longest, last + 1))
        start = last - int((starts[line, last - extras] + scores.runs[line, extras, last - extras]).argmax())
        runs[line] = first + start, first + last + 1
        owed, following = starts[line, start], first + start
    return runs


def best_path(scores: Scores) -> Ints:
    """[num_clips]: each clip's line on the best path, or `UNMATCHED`."""
    owners = np.full(scores.num_clips, UNMATCHED)
    for line, (start, end) in enumerate(best_runs(scores)):
        owners[start:end] = line
    return owners
