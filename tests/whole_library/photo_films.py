"""Films whose shots are well-known photographs, so that the right answer to a query is plain."""

import cv2
import numpy as np
from skimage import data

from tests.footage import write_film

RATE = 12
SHOT_SECONDS = 2
SIZE = (256, 144)
PHOTOGRAPHS = {
    "astronaut": data.astronaut,
    "cat": data.chelsea,
    "coffee": data.coffee,
    "coins": data.coins,
    "motorcycle": lambda: data.stereo_motorcycle()[0],
    "rocket": data.rocket,
}


def picture_of(name):
    picture = cv2.resize(PHOTOGRAPHS[name](), SIZE, interpolation=cv2.INTER_AREA)
    return picture if picture.ndim == 3 else np.dstack([picture] * 3)


def write_photos(path, *names):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_film(
        path, [picture_of(name) for name in names for _ in range(SHOT_SECONDS * RATE)], rate=RATE
    )


def where(hit):
    """The film's name and the shot's number."""
    return hit.film.path.name, int(hit.span.start // SHOT_SECONDS)
