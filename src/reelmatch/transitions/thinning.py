"""Measure few of the decoded frames where little happens, and all of them where much does."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reelmatch.arrays import Bools, Ints, Pixels

STEPS_A_SECOND = 6
MAX_CHANGE = 0.5
"""In one step, as a share of the picture's contrast."""


def longest_step(rate: float) -> int:
    """In frames."""
    return int(rate // STEPS_A_SECOND)


def worth_measuring(numbers: Ints, thumbnails: Pixels, rate: float) -> Bools:
    """Both sides of each abrupt change, and enough other frames that no step is long or changes much."""
    if len(numbers) < 3:
        return np.ones(len(numbers), bool)
    green = thumbnails[:, 1::2, 1::2, 1].reshape(len(numbers), -1).astype(np.float32)
    change = np.abs(np.diff(green, axis=0)).mean(axis=1)
    around = sliding_window_view(np.pad(change, 5, mode="reflect"), 11)
    abrupt = change > 1.6 * np.sort(around, axis=1)[:, 7] + 1
    chosen = np.append(abrupt, True) | np.append(True, abrupt)
    travelled = np.cumulative_sum(
        change / (green[1:].std(axis=1) + 4), dtype=np.float64, include_initial=True
    ).tolist()
    frames, longest, last = numbers.tolist(), longest_step(rate), 0
    for index in range(1, len(frames) - 1):
        far = (
            frames[index + 1] - frames[last] > longest or travelled[index + 1] - travelled[last] > MAX_CHANGE
        )
        if far or chosen[index]:
            chosen[index], last = True, index
    return chosen
