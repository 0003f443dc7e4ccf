"""Cut shots into clips, and choose as few frames as will show them all."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reelmatch.arrays import Ints, Pixels
from reelmatch.time import Clock

CLIP_SECONDS = 1.5
LOOK_ALIKE = 0.15
"""A clip shares the picture before it if their glances differ by less than this share of their contrast."""
LONG_TAKE_CLIPS = 6
"""In a longer shot that bound grows with the root of its length, up to `MOST_ALIKE`."""
MOST_ALIKE = 0.35


class Sampling(NamedTuple):
    edges: Ints
    """[num_clips + 1], in frames."""
    shots: Ints
    """[num_clips]."""
    frames: Ints
    """[num_clips], never falling."""


def sample_clips(clock: Clock, shot_edges: Ints, glance_frames: Ints, glances: Pixels) -> Sampling:
    """Each clip is shown by the glanced frame nearest its middle, since those are cheap to decode."""
    edges, shots, frames = [0], [], []
    for shot, (start, end) in enumerate(pairwise(shot_edges.tolist())):
        shown = None  # The glance that was last chosen in this shot.
        inner = _clip_edges(clock, start, end)
        alike = min(LOOK_ALIKE * max((len(inner) - 1) / LONG_TAKE_CLIPS, 1) ** 0.5, MOST_ALIKE)
        for first, last in pairwise(inner):
            middle = (first + last - 1) // 2
            low, high = np.searchsorted(
                glance_frames, [first + (last - first) // 4, last - (last - first) // 4]
            )
            if low < high:
                glance = low + int(np.abs(glance_frames[low:high] - middle).argmin())
                if shown is None or difference(glances[shown], glances[glance]) >= alike:
                    shown = glance
                middle = int(glance_frames[shown])
            else:
                shown = None
            edges.append(last)
            shots.append(shot)
            frames.append(middle)
    return Sampling(np.array(edges), np.array(shots), np.array(frames))


def _clip_edges(clock: Clock, start: int, end: int) -> list[int]:
    first, last = int(clock.ticks[start]), int(clock.ticks[end])
    count = round((last - first) * float(clock.time_base) / CLIP_SECONDS)
    inner = [first + -(-(last - first) * step // count) for step in range(1, count)]
    return sorted({start, *clock.ticks.searchsorted(inner).tolist(), end})


def difference(a: Pixels, b: Pixels) -> float:
    """Relative to their contrast, so that a change in a dark scene counts as much as in a bright one."""
    contrast = max(float(a.std(axis=(0, 1)).mean()), float(b.std(axis=(0, 1)).mean()), 4.0)
    return float(np.abs(a.astype(np.float32) - b).mean()) / contrast
