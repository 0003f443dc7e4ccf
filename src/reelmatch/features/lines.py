"""The lines in a picture: where they are, and which way they run."""

import cv2
import numpy as np

from reelmatch.arrays import Floats, Pixels
from reelmatch.features.silhouettes import SIDE

FAINT = 30.0
"""Of a Sobel gradient. Stronger lines all count about the same."""


def lines_in(grey: Pixels) -> Floats:
    """[56, 56, 2]: each cell's gradient at twice its angle, so that dark on light equals light on dark."""
    across, down = (cv2.Sobel(cv2.pyrDown(grey), cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    doubled = (
        np.dstack([across**2 - down**2, 2 * across * down]) / (across**2 + down**2 + FAINT**2)[..., None]
    )
    return cv2.resize(doubled, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
