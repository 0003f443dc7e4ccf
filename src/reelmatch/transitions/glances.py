"""Keep about four tiny pictures a second while a stretch of film is skimmed."""

import numpy as np

from reelmatch.arrays import Ints, Pixels
from reelmatch.media.film import Area
from reelmatch.time import Clock
from reelmatch.transitions.skim import Skimmed
from reelmatch.transitions.thumbnails import shrunk

GLANCES_A_SECOND = 4
WIDTH, HEIGHT = 16, 9
BATCH = 64


class Glances:
    """The first cheap frame of each quarter of a second. They are cropped at the end, when bars are known."""

    def __init__(self, clock: Clock, stretch: range) -> None:
        self._clock, self._stretch = clock, stretch
        self._frames: list[int] = []
        self._thumbnails: list[Pixels] = []
        self._last_slot = -1

    def add(self, run: Skimmed) -> None:
        cheap = np.flatnonzero(
            run.anchors & (run.numbers >= self._stretch.start) & (run.numbers < self._stretch.stop)
        )
        slots = (self._clock.seconds(run.numbers[cheap]) * GLANCES_A_SECOND).astype(int)
        for index, slot in zip(cheap.tolist(), slots.tolist(), strict=True):
            if slot > self._last_slot:
                self._last_slot = slot
                self._frames.append(int(run.numbers[index]))
                self._thumbnails.append(run.thumbnails[index].copy())

    def within(self, area: Area) -> tuple[Ints, Pixels]:
        """`Detection.glance_frames` and `Detection.glances`."""
        glances = np.empty((len(self._frames), HEIGHT, WIDTH, 3), np.uint8)
        for start in range(0, len(glances), BATCH):
            planes = shrunk(
                np.array(self._thumbnails[start : start + BATCH]), area, (WIDTH, HEIGHT), np.eye(3)
            )
            glances[start : start + BATCH] = planes.transpose(0, 2, 3, 1) + 0.5
        return np.array(self._frames, np.int64), glances
