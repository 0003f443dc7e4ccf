"""A short film and its description, from the public-domain and CC0 photographs in scikit-image."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from skimage import data

from reelmatch.arrays import Pixels
from reelmatch.media.encode import write_video

SIZE = (640, 360)
RATE = 24

View = tuple[float, float, float]
"""The centre's x and y, and the width, in fractions of the photograph."""


class Take(NamedTuple):
    photograph: str
    seconds: float
    start: View
    end: View


TAKES = (
    Take("coffee", 3, (0.5, 0.5, 1.0), (0.49, 0.45, 0.8)),
    Take("chelsea", 3, (0.36, 0.45, 0.7), (0.64, 0.45, 0.7)),
    Take("brick", 2, (0.5, 0.3, 0.9), (0.5, 0.3, 0.9)),
    Take("astronaut", 3, (0.47, 0.32, 0.94), (0.5, 0.34, 1.0)),
    Take("coins", 2, (0.5, 0.4, 0.9), (0.5, 0.4, 0.9)),
    Take("camera", 3, (0.44, 0.35, 0.82), (0.43, 0.33, 0.78)),
    Take("rocket", 4, (0.5, 0.62, 0.7), (0.5, 0.42, 0.7)),
    Take("hubble_deep_field", 3, (0.3, 0.5, 0.5), (0.5, 0.5, 0.5)),
)

# The wall and the coins go undescribed, and the film has no dog: real scripts are like that.
DESCRIPTION = """\
The day begins with an espresso in a red cup.
A tabby cat stares back with green eyes.
A dog chases a ball along the beach.
In her orange flight suit, the commander smiles for a portrait.
Out on the lawn, a man in a dark coat lines up his camera.
The rocket waits on its pad as night falls.
Far above, countless galaxies drift through the dark.
"""


def write_reel(path: Path) -> None:
    write_video(path, (picture for take in TAKES for picture in _filmed(take)), rate=RATE)


def _filmed(take: Take) -> Iterator[Pixels]:
    photograph = Image.fromarray(getattr(data, take.photograph)()).convert("RGB")
    for x, y, share in np.linspace(take.start, take.end, round(take.seconds * RATE)):
        centre = np.array([x, y]) * photograph.size
        half = np.array([1, SIZE[1] / SIZE[0]]) * share * photograph.width / 2
        box = (*np.maximum(centre - half, 0), *np.minimum(centre + half, photograph.size))
        yield np.asarray(photograph.resize(SIZE, Image.Resampling.BILINEAR, box))
