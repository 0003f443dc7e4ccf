"""Match the words of one text to those of another that was reworded, cut, added to and reordered.

Runs of equal words are chained for the best sum of log-odds. Rare words and rare pairs of words give a
skeleton, in which the chain may jump; common words are then matched only in the skeleton's gaps. The work so
grows with the texts' length, not with its square.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

MAX_SEED_PAIRS = 24
"""A word or pair of words is rare if it can be matched in at most this many ways."""
MAX_WEIGHT = 7.0
PRIOR_WORDS = 500
"""Added to a text's length, since every word of a short text looks common."""
JUMP_MARGIN = 15.0
"""Added to the odds against a jump, since stock phrases match far more often than their words suggest."""
SKIP_COST = 1.6
"""Times the logarithm of the number of words that are passed over, in each text."""
LOOK_BACK_RUNS = 128
GAP_REACH_WORDS = 60
_FIXED = 1e6


class _Run(NamedTuple):
    heard: int
    written: int
    length: int
    weight: float


def word_weights(heard: Sequence[str]) -> defaultdict[str, float]:
    """How much a match of each word says: its log-odds against chance."""
    total = len(heard) + PRIOR_WORDS
    weights = {word: min(MAX_WEIGHT, math.log(total / count)) for word, count in Counter(heard).items()}
    return defaultdict(lambda: min(MAX_WEIGHT, math.log(total)), weights)


def match_words(written: Sequence[str], heard: Sequence[str]) -> dict[int, int]:
    """The index of the heard word for each written word that has one. No heard word is used twice."""
    matcher = _Matcher(written, heard)
    # A short scene that was moved may not pay for a jump away and back, but does among what is left over.
    for _ in range(2):
        matcher.match_free_words()
    if not matcher.matches and max(len(written), len(heard)) <= 2 * GAP_REACH_WORDS:
        matcher.fill(range(len(written)), range(len(heard)), [])
    return matcher.matches


class _Matcher:
    def __init__(self, written: Sequence[str], heard: Sequence[str]) -> None:
        self.written, self.heard = written, heard
        self.weights = word_weights(heard)
        self.matches: dict[int, int] = {}
        self.taken: set[int] = set()

    def match_free_words(self) -> None:
        written = [index for index in range(len(self.written)) if index not in self.matches]
        heard = [index for index in range(len(self.heard)) if index not in self.taken]
        seeds = self._pairs(written, heard, MAX_SEED_PAIRS) | self._rare_bigrams(written, heard)
        jump = math.log1p(len(written) * len(heard)) + JUMP_MARGIN
        blocks = _chain(self._runs(seeds), jump)
        # Where the film says one speech twice, the longer stretch keeps it.
        for block in sorted(blocks, key=lambda block: -sum(run.weight for run in block)):
            self._claim(block)
        for block in blocks:
            for before, after in pairwise([None, *block, None]):
                self._fill_between(before, after)

    def _fill_between(self, before: _Run | None, after: _Run | None) -> None:
        ends = []
        if before:
            ends.append(_Run(before.heard + before.length, before.written + before.length, 0, _FIXED))
        if after:
            ends.append(_Run(after.heard, after.written, 0, _FIXED))
        open_before, open_after = (0 if run else GAP_REACH_WORDS for run in (before, after))
        self.fill(
            _near_ends(ends[0].written - open_before, ends[-1].written + open_after, len(self.written)),
            _near_ends(ends[0].heard - open_before, ends[-1].heard + open_after, len(self.heard)),
            ends,
        )

    def fill(self, written: Iterable[int], heard: Iterable[int], ends: list[_Run]) -> None:
        """Match free words in order, on a chain that passes through `ends`."""
        pairs = self._pairs(
            [index for index in written if index not in self.matches],
            [index for index in heard if index not in self.taken],
            math.inf,
        )
        if pairs:
            runs = sorted([*ends, *self._runs(pairs)], key=lambda run: (run.heard, run.length > 0))
            self._claim(_best_chain(runs, 0.0, math.inf))

    def _claim(self, runs: list[_Run]) -> None:
        for run in runs:
            for step in range(run.length):
                if run.written + step not in self.matches and run.heard + step not in self.taken:
                    self.matches[run.written + step] = run.heard + step
                    self.taken.add(run.heard + step)

    def _pairs(self, written: list[int], heard: list[int], limit: float) -> set[tuple[int, int]]:
        return _equal_keys({i: self.written[i] for i in written}, {j: self.heard[j] for j in heard}, limit)

    def _rare_bigrams(self, written: list[int], heard: list[int]) -> set[tuple[int, int]]:
        starts = _equal_keys(
            {i: (self.written[i], self.written[k]) for i, k in pairwise(written) if k == i + 1},
            {j: (self.heard[j], self.heard[k]) for j, k in pairwise(heard) if k == j + 1},
            MAX_SEED_PAIRS,
        )
        return starts | {(i + 1, j + 1) for i, j in starts}

    def _runs(self, pairs: set[tuple[int, int]]) -> list[_Run]:
        runs = []
        for i, j in pairs:
            if (i - 1, j - 1) not in pairs:
                length = 1
                while (i + length, j + length) in pairs:
                    length += 1
                runs.append(
                    _Run(j, i, length, sum(self.weights[word] for word in self.heard[j : j + length]))
                )
        return sorted(runs)


def _equal_keys(
    first: dict[int, Hashable], second: dict[int, Hashable], limit: float
) -> set[tuple[int, int]]:
    places = defaultdict(list)
    for index, key in second.items():
        places[key].append(index)
    counts = Counter(first.values())
    return {
        (i, j)
        for i, key in first.items()
        if key in places and counts[key] * len(places[key]) <= limit
        for j in places[key]
    }


def _near_ends(start: int, end: int, size: int) -> list[int]:
    start, end = max(start, 0), min(end, size)
    middle = min(start + GAP_REACH_WORDS, end)
    return [*range(start, middle), *range(max(middle, end - GAP_REACH_WORDS), end)]


def _skip_cost(written: np.ndarray, heard: np.ndarray) -> np.ndarray:
    return SKIP_COST * np.log((1.0 + written) * (1.0 + heard))


def _chain(runs: list[_Run], jump: float) -> list[list[_Run]]:
    """The best chain, cut into blocks that each go forward in both texts."""
    blocks: list[list[_Run]] = []
    for run in _best_chain(runs, jump, jump):
        if not blocks or not _follows(blocks[-1][-1], run):
            blocks.append([])
        blocks[-1].append(run)
    return blocks


def _follows(before: _Run, after: _Run) -> bool:
    return after.written > before.written and after.written + after.length > before.written + before.length


def _best_chain(runs: list[_Run], start_cost: float, jump_cost: float) -> list[_Run]:
    """`runs` are in the order heard. Neighbours may overlap, in which case the shared words count once."""
    if not runs:
        return []
    heard, written, length, _ = np.array(runs).T
    heard_end, written_end = heard + length, written + length
    score = np.zeros(len(runs))
    previous = np.full(len(runs), -1)
    far_score, far_index = -math.inf, -1
    for index, run in enumerate(runs):
        first = max(0, index - LOOK_BACK_RUNS)
        if first and score[first - 1] > far_score:
            far_score, far_index = score[first - 1], first - 1
        best, source = max((run.weight - start_cost, -1), (far_score + run.weight - jump_cost, far_index))
        if index:
            each = run.weight / max(run.length, 1)
            skipped_heard = run.heard - heard_end[first:index]
            skipped_written = run.written - written_end[first:index]
            shared = np.maximum(0, -np.minimum(skipped_heard, skipped_written))
            forward = -each * shared - _skip_cost(skipped_written + shared, skipped_heard + shared)
            forward[shared >= max(run.length, 1)] = -math.inf
            jumping = each * np.minimum(skipped_heard, 0) - jump_cost
            options = score[first:index] + np.maximum(forward, jumping)
            if options[near := options.argmax()] + run.weight > best:
                best, source = options[near] + run.weight, first + int(near)
        score[index], previous[index] = best, source
    chain, at = [], int(score.argmax()) if score.max() > 0 else -1
    while at >= 0:
        chain.append(runs[at])
        at = previous[at]
    return chain[::-1]
