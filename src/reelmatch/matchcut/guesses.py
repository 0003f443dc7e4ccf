"""Guess where a moving silhouette is between the frames at which it was read."""

import numpy as np

from reelmatch.arrays import Arrays, Floats, Ints
from reelmatch.matchcut.cues import rows_of

STRIDE = 0.045
"""In picture sides: a silhouette that travels further than this from its frame gets another guess."""
MOST_STRIDES = 4


def with_guesses(cues: Arrays, shots: Ints, *, of: str) -> tuple[Arrays, Ints]:
    """The cues of clips in film order, each among copies slid along its path; and the clip of each row."""
    masks = cues[of]
    areas = masks.sum((1, 2))
    places = (np.arange(masks.shape[1]) + 0.5) / masks.shape[1]
    centres = np.stack([masks.sum(2) @ places, masks.sum(1) @ places], 1) / areas.clip(1)[:, None]
    same = (np.diff(shots) == 0) & (
        np.minimum(areas[1:], areas[:-1]) > 0.6 * np.maximum(areas[1:], areas[:-1])
    )
    travels = np.pad(np.diff(centres, axis=0) * same[:, None], ((1, 1), (0, 0)))
    # At a shot's first or last clip the path is taken to go straight on.
    before = np.where(travels[:-1].any(1, keepdims=True), travels[:-1], travels[1:])
    after = np.where(travels[1:].any(1, keepdims=True), travels[1:], travels[:-1])
    slides = [
        [*_slides(-back)[::-1], np.zeros(2), *_slides(ahead)]
        for back, ahead in zip(before, after, strict=True)
    ]
    rows = np.repeat(np.arange(len(masks)), [len(each) for each in slides])
    guessed = rows_of(cues, rows)
    for row, slide in enumerate(slide for each in slides for slide in each):
        for name in (of, "parts") if slide.any() else ():
            grid = guessed[name][row]
            down, across = (
                (np.arange(len(grid)) - round(way * len(grid))).clip(0, len(grid) - 1) for way in slide
            )
            grid[:] = grid[down][:, across]
    return guessed, rows


def _slides(travel: Floats) -> list[Floats]:
    """Even steps along the first half of the way to the next clip."""
    count = min(round(float(np.hypot(*travel)) / 2 / STRIDE), MOST_STRIDES)
    return [travel * step / (2 * count + 1) for step in range(1, count + 1)]
