"""Count faces, with the frontal-face cascade that scikit-image carries."""

from collections.abc import Iterable

import numpy as np

from reelmatch.arrays import Ints, Pixels

HEIGHT = 240
"""Of the pictures to give it. The smallest face that it finds is a tenth of this."""


def count_faces(pictures: Iterable[Pixels]) -> Ints:
    from skimage.data import lbp_frontal_face_cascade_filename
    from skimage.feature import Cascade

    cascade = Cascade(lbp_frontal_face_cascade_filename())
    settings = {"scale_factor": 1.2, "step_ratio": 1, "min_size": (24, 24), "max_size": (HEIGHT, HEIGHT)}
    return np.array([len(cascade.detect_multi_scale(picture, **settings)) for picture in pictures], int)
