"""Silhouettes of people, characters and the dominant object, read from the encoder's patch tokens."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from reelmatch.arrays import Arrays, Bools, Floats, Ints, Pixels

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

VERSION = "figures2"
SIDE = 56
FIGURES, CREATURES, SUBJECT = range(3)
"""The three masks: people and drawn characters; those and any animal; the dominant object, alive or not."""

OFFSET_STEP, PART_STEP = 1 / 200, 1 / 24
LEAST_PERSON_CELLS = 12
SAME_PERSON_WITHIN = 0.09
"""In picture sides, between the centres that two points of a mask vote for."""


@cache
def _head() -> "InferenceSession":
    from reelmatch.models.runtime import open_session

    return open_session(Path(__file__).parent / "weights" / "silhouettes.onnx")


def read_figures(taps: Floats, pictures: Pixels) -> Arrays:
    """What is stored about each picture, in 3.9 kB. `taps` is [n, 3, 196, 768], `pictures` [n, 224, 224, 3].

    `masks` are the three masks as bits, and `certainty` [n, 3] the mean belief inside each. `offsets` lead
    from each point of a figure to its centre. `parts` are, patch by patch, how much of a face it is (0 to 1)
    and five measures that tell hair from trunk from limb.
    """
    outputs = [
        _head().run(None, {"taps": tokens[None], "pictures": picture[None]})
        for tokens, picture in zip(taps, pictures, strict=True)
    ]
    beliefs, offsets, parts = map(np.concatenate, zip(*outputs, strict=True))
    masks = beliefs > 0.5
    return {
        "masks": np.packbits(masks, axis=-1),
        "certainty": ((beliefs * masks).sum((2, 3)) / masks.sum((2, 3)).clip(1)).astype(np.float16),
        "offsets": np.round(offsets / OFFSET_STEP).clip(-127, 127).astype(np.int8),
        "parts": np.round(parts / PART_STEP).clip(-127, 127).astype(np.int8).reshape(len(parts), 14, 14, -1),
    }


def masks_of(figures: Arrays) -> Bools:
    """[..., 3, 56, 56], to be indexed by `FIGURES`, `CREATURES` or `SUBJECT`."""
    return np.unpackbits(figures["masks"], axis=-1).view(bool)


def people_in(mask: Bools, offsets: Ints) -> Bools:
    """Split one picture's [56, 56] mask into one for each person: [num_people, 56, 56].

    Every point votes for its person's centre, and each crowd of votes is a person.
    """
    rows, columns = np.nonzero(mask)
    votes = (np.stack([columns, rows], 1) + 0.5) / SIDE + offsets[:, rows // 2, columns // 2].T * OFFSET_STEP
    centres: list[Floats] = []
    free = votes
    while len(free) >= LEAST_PERSON_CELLS:
        trials = free[:: len(free) // 100 + 1]
        distances = np.linalg.norm(trials[:, None] - free, axis=-1)
        best = (distances < SAME_PERSON_WITHIN / 2).sum(1).argmax()
        crowd = distances[best] < SAME_PERSON_WITHIN / 2
        if centres and crowd.sum() < max(LEAST_PERSON_CELLS, 0.04 * len(votes)):
            break
        centres.append(free[crowd].mean(0))
        # The votes of a large person scatter further.
        free = free[distances[best] > SAME_PERSON_WITHIN + 0.2 * np.sqrt(crowd.sum()) / SIDE]
    people = np.zeros((len(centres), SIDE, SIDE), bool)
    if centres:
        people[np.linalg.norm(votes[:, None] - np.array(centres), axis=-1).argmin(1), rows, columns] = True
    return people
