"""Step 5 of match cutting: the K pairs of vectors with the highest inner product."""

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from reelmatch.arrays import Floats, Ints
from reelmatch.matchcut.cells import Cells
from reelmatch.matchcut.leaders import Exclude, Leaders, Pairs, Partners
from reelmatch.progress import task

if TYPE_CHECKING:
    from reelmatch.matchcut.screen import Screen

__all__ = ["Exclude", "Pairs", "best_partners", "top_pairs", "top_pairs_by"]

TILE = 1024
SCREEN_PAST_PRODUCTS = 5e10
"""Multiplications from which the int8 screen repays the time that it takes to set up."""
APPROXIMATE_PAST_PAIRS = 5e10
"""A self-join of about 316,000 vectors."""
SAMPLE_ROWS = 2048
SAMPLE_PAIRS = 500
MOST_OF_EXACT = 0.8
"""The approximate path is taken only if it scores less than this share of the exact path's pairs."""

Keeper = Leaders | Partners
Block = tuple[Ints, Ints]
"""Rows of the first set and of the second: every pair of them is scored."""


def top_pairs(
    vectors: Floats,
    others: Floats | None = None,
    *,
    top: int,
    exclude: Exclude | None = None,
    floor: float = -math.inf,
    approximate: bool | None = None,
) -> Pairs:
    """The `top` pairs with the highest inner product above `floor`, best first.

    Args:
        vectors: [n, width].
        others: [m, width]. Without it `vectors` is joined to itself, and each pair comes once, with
            `first < second`.
        exclude: given parallel arrays of row numbers, says which of those pairs to leave out, such as
            `lambda a, b: film[a] == film[b]`. It is asked only about pairs that score high enough.
        approximate: look only where a sample shows that good pairs lie. Scores stay exact, but a few
            pairs in a hundred may be missed. By default, past 50 billion pairs.
    """
    join = _Join(vectors, others)
    leaders = Leaders(top, exclude=exclude, floor=floor, unordered=join.unordered)
    if top <= 0 or not join.num_pairs:
        return leaders.pairs()
    if join.num_pairs * join.left.shape[1] > SCREEN_PAST_PRODUCTS:
        from reelmatch.matchcut.screen import Screen

        join.screen = Screen(join.left, join.right)
    # A sample's best pairs are no closer than the true best, so what finds them finds those too.
    share = min(SAMPLE_ROWS / len(join.left) * (2 if join.unordered else 1), 1)
    wanted = max(SAMPLE_PAIRS, math.ceil(top * share))
    examples = Leaders(wanted, exclude=exclude, floor=floor, unordered=join.unordered)
    return join.search(leaders, examples, approximate)


def best_partners(
    vectors: Floats,
    others: Floats,
    *,
    each: int,
    exclude: Exclude | None = None,
    approximate: bool | None = None,
) -> Pairs:
    """For every one of `vectors`, its `each` best of `others`, all in one list. Otherwise as `top_pairs`."""
    join = _Join(vectors, others)
    partners, examples = (Partners(len(join.left), each, exclude=exclude) for _ in range(2))
    return join.search(partners, examples, approximate) if each and join.num_pairs else partners.pairs()


def top_pairs_by(
    score: Callable[[Ints, Ints], Floats],
    num_rows: int,
    num_others: int | None = None,
    *,
    top: int,
    exclude: Exclude | None = None,
    tile: int = TILE,
) -> Pairs:
    """As `top_pairs`, exactly, for any measure. `score(rows, columns)` gives [len(rows), len(columns)]."""
    unordered = num_others is None
    leaders = Leaders(top, exclude=exclude, unordered=False)
    blocks = _all_blocks(num_rows, num_rows if num_others is None else num_others, unordered, tile)
    for rows, columns in _tiles(*blocks, tile) if top > 0 else ():
        scores = score(rows, columns)
        if unordered:  # The measure need not be symmetric.
            scores = np.where(rows[:, None] < columns, scores, -np.inf)
        leaders.offer(rows, columns, scores)
    return leaders.pairs()


class _Join:
    """Two sets of vectors, or one and itself."""

    def __init__(self, vectors: Floats, others: Floats | None) -> None:
        self.unordered = others is None
        self.left = _checked(vectors)
        self.right = self.left if others is None else _checked(others)
        if self.left.shape[1] != self.right.shape[1]:
            raise ValueError(f"Cannot join vectors of shapes {self.left.shape} and {self.right.shape}.")
        self.num_pairs = math.comb(len(self.left), 2) if self.unordered else len(self.left) * len(self.right)
        self.screen: Screen | None = None

    def search(self, best: Keeper, examples: Keeper, approximate: bool | None) -> Pairs:
        """Offer pairs to `best`. The approximate path first fills `examples` from a sample of rows."""
        if approximate is None:
            approximate = self.num_pairs > APPROXIMATE_PAST_PAIRS
        blocks = self._likely_blocks(examples) if approximate else None
        self._offer(*blocks or _all_blocks(len(self.left), len(self.right), self.unordered, TILE), best)
        return best.pairs()

    def _offer(self, blocks: Iterator[Block], size: int, best: Keeper) -> None:
        for rows, columns in _tiles(blocks, size, TILE):
            if self.screen:
                rows, columns = self.screen.survivors(rows, columns, best.floor)
            if len(rows):
                best.offer(rows, columns, self.left[rows] @ self.right[columns].T)

    def _likely_blocks(self, examples: Keeper) -> tuple[Iterator[Block], int] | None:
        """Blocks that hold nearly all of the best pairs; None where these vectors allow no short cut."""
        sample = np.random.default_rng(0).permutation(len(self.left))[:SAMPLE_ROWS]
        self._offer(iter([(sample, np.arange(len(self.right)))]), len(sample) * len(self.right), examples)
        if len(examples.pairs()) < SAMPLE_PAIRS:
            return None
        cells = Cells(self.left, self.right, examples.pairs(), unordered=self.unordered)
        return (cells.blocks(), cells.size) if cells.size < MOST_OF_EXACT * self.num_pairs else None


def _checked(vectors: Floats) -> Floats:
    vectors = np.asarray(vectors, np.float32)
    if vectors.ndim != 2:
        raise ValueError(f"Vectors must be [n, width], not of shape {vectors.shape}.")
    if len(broken := np.flatnonzero(~np.isfinite(np.einsum("ij,ij->i", vectors, vectors)))):
        raise ValueError(f"Vector {broken[0]} has no finite length.")
    return vectors


def _all_blocks(num_rows: int, num_columns: int, unordered: bool, tile: int) -> tuple[Iterator[Block], int]:
    """Blocks that cover every pair, and their total size. A self-join needs only the upper triangle."""
    starts = range(0, num_columns, tile)
    ends = [min(start + tile, num_columns) for start in starts]
    plan = [(end if unordered else num_rows, start, end) for start, end in zip(starts, ends, strict=True)]
    blocks = ((np.arange(height), np.arange(start, end)) for height, start, end in plan)
    return blocks, sum(height * (end - start) for height, start, end in plan)


def _tiles(blocks: Iterator[Block], size: int, tile: int) -> Iterator[Block]:
    with task("Comparing shots", size) as advance:
        for rows, columns in blocks:
            for left in range(0, len(columns), tile):
                strip = columns[left : left + tile]
                for start in range(0, len(rows), tile):
                    piece = rows[start : start + tile]
                    yield piece, strip
                    advance(len(piece) * len(strip))
