"""The best path through every line's covers that plays no shot twice.

Without that rule this is Viterbi's recurrence; with it the problem is NP-hard. So each shot gets a price,
which rises while the unruled best path plays it twice (Lagrangian relaxation). The priced recurrence bounds
every path from above, and guides a beam search that keeps the rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reelmatch.arrays import Floats, Ints

ROUNDS, ROUNDS_PER_SEARCH = 121, 30
BEAM = 48


@dataclass(frozen=True, eq=False)
class Choices:
    """One line's covers, in parallel arrays. One of them must play no shot."""

    shots: Ints
    """[num_covers, most]: numbered across all lines from 0, and padded with -1."""
    value: Floats
    enters: Ints
    """A column of `joins`."""
    leaves: Ints
    """A row of the next line's `joins`."""
    joins: Floats
    """What the cut into this line gains. The first line's has one row."""


class Path(NamedTuple):
    covers: list[int]
    value: float
    bound: float
    """No path is worth more."""


def best_path(lines: Sequence[Choices], *, beam: int = BEAM) -> Path:
    # The last price belongs to the padding, and stays 0.
    prices = np.zeros(max(int(line.shots.max(initial=-1)) for line in lines) + 2)
    best, bound, pace = Path([], -np.inf, np.inf), np.inf, 1.0
    for turn in range(ROUNDS):
        ahead = _look_ahead(lines, prices)
        unruled, value = _follow(lines, ahead)
        pace *= 1.0 if value + prices.sum() < bound else 0.85
        bound = min(bound, value + prices.sum())
        if turn % ROUNDS_PER_SEARCH == 0:
            best = max(best, _search(lines, ahead, prices, beam), key=lambda path: path.value)
        played = np.concatenate([line.shots[cover] for line, cover in zip(lines, unruled, strict=True)])
        excess = np.bincount(played[played >= 0], minlength=len(prices)) - 1.0
        excess[(prices == 0) & (excess < 0)] = 0
        if not excess.any():  # It keeps the rule, and pays for no shot that it leaves out.
            return Path(unruled, bound, bound)
        if bound - best.value < 1e-9:
            break
        prices = (prices + pace * (value + prices.sum() - best.value) / (excess @ excess) * excess).clip(0)
    return best._replace(bound=bound)


def _look_ahead(lines: Sequence[Choices], prices: Floats) -> list[Floats]:
    """For each cover, the most that it and the lines after it can gain, less the prices of their shots."""
    ahead = []
    onward = np.zeros(int(lines[-1].leaves.max()) + 1)
    for line in reversed(lines):
        ahead.append(line.value - prices[line.shots].sum(axis=1) + onward[line.leaves])
        entering = np.full(line.joins.shape[1], -np.inf)
        np.maximum.at(entering, line.enters, ahead[-1])
        onward = (line.joins + entering).max(axis=1)
    return ahead[::-1]


def _follow(lines: Sequence[Choices], ahead: list[Floats]) -> tuple[list[int], float]:
    covers, left = [], 0
    for line, gains in zip(lines, ahead, strict=True):
        covers.append(int((line.joins[left, line.enters] + gains).argmax()))
        left = line.leaves[covers[-1]]
    return covers, float((lines[0].joins[0, lines[0].enters] + ahead[0]).max())


def _search(lines: Sequence[Choices], ahead: list[Floats], prices: Floats, beam: int) -> Path:
    value, paid, left = np.zeros(1), np.zeros(1), np.zeros(1, int)
    played = np.zeros((len(prices), 1), bool)
    steps = []
    for line, gains in zip(lines, ahead, strict=True):
        joins = line.joins[left][:, line.enters].T
        promise = np.where(played[line.shots].any(axis=1), -np.inf, gains[:, None] + joins + value - paid)
        count = min(beam, int(np.isfinite(promise).sum()))
        covers, parents = np.divmod(np.argpartition(promise, -count, axis=None)[-count:], len(value))
        value = value[parents] + joins[covers, parents] + line.value[covers]
        paid = paid[parents] + prices[line.shots[covers]].sum(axis=1)
        left, played = line.leaves[covers], played[:, parents]
        played[line.shots[covers], np.arange(count)[:, None]] = True
        played[-1] = False
        steps.append((covers, parents))
    chosen, place = [], int(value.argmax())
    for covers, parents in reversed(steps):
        chosen.append(int(covers[place]))
        place = parents[place]
    return Path(chosen[::-1], float(value.max()), np.inf)
