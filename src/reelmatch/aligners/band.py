"""Sum up values over every run that a block of lines may take."""

import numpy as np

from reelmatch.aligners.clues import ClipClues
from reelmatch.aligners.lattice import at_run_ends, windows
from reelmatch.aligners.plain import over_runs
from reelmatch.arrays import Floats, Ints


class Band:
    """Methods take [num_lines, width], a value for each clip of each line's window.

    They give what broadcasts to [num_lines, longest, width], laid out as the lattice's runs.
    """

    def __init__(self, clips: ClipClues, firsts: Ints, longest: int, width: int) -> None:
        self.longest = longest
        self._clips = clips[firsts[0] : firsts[-1] + width + 1]
        self._windows = windows(firsts - firsts[0], width)
        # Where every line has the same window, what depends on clips alone is worked out once.
        self._shared = self._windows[:1] if firsts[0] == firsts[-1] else self._windows
        self._weights = self._clips.seconds.astype(np.float32)[self._shared]
        self.seconds = np.maximum(over_runs(self._weights, longest), 1e-3)

    @property
    def clips(self) -> ClipClues:
        """Those that the windows reach, and the one after them."""
        return self._clips

    def of_clips(self, values: Floats) -> Floats:
        """From a value for each of `clips`."""
        return values[self._shared]

    def products(self, lines: Floats, clips: Floats) -> Floats:
        """From a vector for each line and for each of `clips`."""
        return np.take_along_axis(lines @ clips.T, self._windows, axis=1)

    def first(self, values: Floats) -> Floats:
        return values[:, None]

    def last(self, values: Floats) -> Floats:
        return at_run_ends(np.concatenate([values[:, :1], values], axis=1), self.longest)

    def mean(self, values: Floats) -> Floats:
        """Over time."""
        return over_runs(values * self._weights, self.longest) / self.seconds

    def by_shot(self, values: Floats) -> Floats:
        """Each shot's mean counts once, however long the shot: their sum over the root of their number."""
        shares = self.of_clips(self._clips.shares_of_shots())
        return over_runs(values * shares, self.longest) / np.sqrt(
            np.maximum(over_runs(shares, self.longest), 1e-3)
        )

    def trend(self, values: Floats) -> Floats:
        """How much the values rise along the run."""
        places = np.arange(values.shape[1], dtype=np.float32)
        counts = np.arange(1, self.longest + 1, dtype=np.float32)[:, None]
        middles = places + (counts - 1) / 2
        return (
            over_runs(values * places, self.longest) - over_runs(values, self.longest) * middles
        ) / counts**1.5

    def most(self, values: Floats) -> Floats:
        peaks = self.last(values).copy()
        for extra in range(1, self.longest):
            np.maximum(peaks[:, extra], peaks[:, extra - 1], out=peaks[:, extra])
        return peaks

    def inside(self, values: Floats) -> Floats:
        """The sum over all of a run's clips but its first."""
        return over_runs(values, self.longest) - self.first(values)

    def at_both_ends(self, edges: Floats) -> Floats:
        """From a value for the start of each of `clips`, and one more for the end of the last."""
        around = edges[np.concatenate([self._shared, self._shared[:, -1:] + 1], axis=1)]
        return around[:, None, :-1] + at_run_ends(around, self.longest)
