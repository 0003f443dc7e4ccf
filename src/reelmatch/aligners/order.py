"""Find the scenes that the edit moved: the order in which the film shows a script's lines."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from reelmatch.aligners.clues import Clues
from reelmatch.aligners.fixed import Fixed, out_of_order
from reelmatch.aligners.lattice import fits, log_total
from reelmatch.aligners.learned import Weights, is_full_width, learned_scores
from reelmatch.aligners.rough import LEFT_OUT, Rough, rough_path
from reelmatch.arrays import Ints

JUMPS = (0.7, 1.0, 1.5, 2.5, 4.0)
"""Rough paths that pay these for a jump propose the orders to try."""
NUM_CLIMBED = 2
BREAK = 0.7
"""What an order must gain in log-probability for each place where it leaves the script's, times the log of
the number of places that there are to choose from."""
LONG_JUMP = 8.0
"""The same two prices for a long script, which is judged by the rough path alone."""

Blocks = tuple[tuple[int, int], ...]
"""Stretches of the script, each a first line and an end line, in the order that the film shows them."""


def film_order(clues: Clues, weights: Weights | None = None) -> Ints:
    """[num_lines]: the lines, as the film shows them."""
    return _lines(_by_lattice(clues, weights) if is_full_width(clues) else _by_rough_path(clues))


def refined_order(
    clues: Clues, order: Ints, anchors: dict[int, Fixed], weights: Weights | None = None
) -> Ints:
    """Look for more moves than those in `order`, and keep them if they leave no more anchors out of order."""

    def num_strays(order: Ints) -> int:
        return len(out_of_order({rank: anchors[line] for rank, line in enumerate(order) if line in anchors}))

    return min(order[film_order(replace(clues, lines=clues.lines[order]), weights)], order, key=num_strays)


def _by_lattice(clues: Clues, weights: Weights | None) -> Blocks:
    scores, whole = learned_scores(clues, weights), ((0, len(clues.lines)),)
    best_from_each_clip = (scores.runs + fits(*scores.runs.shape[1:])).max(axis=1)
    views = (best_from_each_clip, Rough(clues.lines, clues.clips).similarity)
    proposals = {
        _blocks(rough_path(view, jump=jump)[0], clues.pace.clips) for view in views for jump in JUMPS
    }
    price = BREAK * np.log(len(clues.lines) + 10)

    @cache
    def fit(blocks: Blocks) -> float:
        return log_total(replace(scores, runs=scores.runs[_lines(blocks)])) - price * (len(blocks) - 1)

    def climbed(blocks: Blocks) -> Blocks:
        while better := next((each for each in _neighbours(blocks) if fit(each) > fit(blocks)), None):
            blocks = better
        return blocks

    # An order that loses even with its breaks free of charge is not worth improving.
    hopeful = [each for each in sorted(proposals - {whole}) if fit(each) + price * len(each) > fit(whole)]
    return max([whole, *map(climbed, sorted(hopeful, key=fit)[-NUM_CLIMBED:])], key=fit)


def _by_rough_path(clues: Clues) -> Blocks:
    rough, whole = Rough(clues.lines, clues.clips), ((0, len(clues.lines)),)
    proposed = _blocks(rough.clips(jump=LONG_JUMP), clues.pace.clips)
    if proposed == whole:
        return whole
    gain = rough_path(Rough(clues.lines[_lines(proposed)], clues.clips).similarity)[1]
    gain -= rough_path(rough.similarity)[1]
    return proposed if gain > LONG_JUMP / 2 * (len(proposed) - 1) else whole


def _lines(blocks: Blocks) -> Ints:
    return np.concatenate([np.arange(*block) for block in blocks])


def _joined(blocks: Blocks) -> Blocks:
    """Neighbours that are neighbours in the script too become one."""
    joined: list[tuple[int, int]] = []
    for first, end in blocks:
        if joined and joined[-1][1] == first:
            joined[-1] = joined[-1][0], end
        elif first < end:
            joined.append((first, end))
    return tuple(joined)


def _blocks(clips: Ints, clips_a_line: float) -> Blocks:
    """Break the script wherever its rough path goes back or leaps ahead, and sort the pieces by time."""
    placed = np.flatnonzero(clips != LEFT_OUT)
    if len(placed) < 2:
        return ((0, len(clips)),)
    steps = np.diff(clips[placed])
    breaks = 1 + np.flatnonzero((steps < 0) | (steps > (2 + np.diff(placed)) * clips_a_line))
    times = [np.median(piece) for piece in np.split(clips[placed], breaks)]
    blocks = list(pairwise([0, *((placed[breaks - 1] + placed[breaks] + 1) // 2).tolist(), len(clips)]))
    return _joined(tuple(blocks[index] for index in np.argsort(times, kind="stable")))


def _neighbours(blocks: Blocks) -> Iterator[Blocks]:
    """Hand one stretch of the script over to the next, or move the border between them by a line."""
    for (first, border), (_, end) in pairwise(sorted(blocks)):
        for moved in (first, end, border - 1, border + 1):
            changed = {(first, border): (first, moved), (border, end): (moved, end)}
            yield _joined(tuple(changed.get(block, block) for block in blocks))
