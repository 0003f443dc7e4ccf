"""Keep a list varied: no setup fills it, and no two setups are paired twice."""

from collections import Counter

import numpy as np

from reelmatch.arrays import Ints

MOST_USES = 2


def varied(
    first: Ints, second: Ints, *, top: int, most_uses: int = MOST_USES, fixed_first: bool = False
) -> Ints:
    """Which pairs to keep, in order. `first` and `second` name each pair's setups, best pair first.

    With `fixed_first` every pair leaves from one moment, which is then not counted.
    """
    uses: Counter[int] = Counter()
    seen: set[frozenset[int]] = set()
    kept: list[int] = []
    for place, pair in enumerate(zip(first.tolist(), second.tolist(), strict=True)):
        if len(kept) == top:
            break
        counted = pair[1:] if fixed_first else pair
        if frozenset(pair) not in seen and all(uses[setup] < most_uses for setup in counted):
            seen.add(frozenset(pair))
            uses.update(counted)
            kept.append(place)
    return np.array(kept, int)
