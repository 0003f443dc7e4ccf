"""How new each clip is. A film returns to its setups, and a script speaks when something new is shown."""

import numpy as np

from reelmatch.arrays import Floats

MEMORY_CLIPS = 20
SCENE_CLIPS = 6
LEAST_MEAN = 0.25
"""Edited films have about 0.5. Where little is ever new, that little is not scaled up to match."""


def novelty_of(clips: Floats) -> tuple[Floats, Floats]:
    """Two [num_clips], from vectors of about unit length.

    The first is how unlike each clip is to all the recent ones, scaled to a mean of 1. The second is how
    unlike the clips from it onwards are to those before it: near 1 where a scene starts.
    """
    count = len(clips)
    # Row `apart` holds each clip's likeness to the one that far before it.
    alike = np.full((MEMORY_CLIPS + 1, count + SCENE_CLIPS), -1, np.float32)
    for apart in range(1, min(MEMORY_CLIPS + 1, count)):
        alike[apart, apart:count] = np.vecdot(clips[apart:], clips[:-apart])
    across = [
        alike[ahead + 1 : ahead + 1 + SCENE_CLIPS, ahead : ahead + count].max(axis=0)
        for ahead in range(SCENE_CLIPS)
    ]
    fresh, scene = (1 - each.clip(0, 1) for each in (alike[:, :count].max(axis=0), np.max(across, axis=0)))
    return fresh / max(float(fresh.mean()), LEAST_MEAN), scene
