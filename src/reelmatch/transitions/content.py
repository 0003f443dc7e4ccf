"""The shots that the NeuMATCH paper used: PySceneDetect's content detector, set to over-segment."""

import cv2
import numpy as np

from reelmatch.arrays import Ints
from reelmatch.media.film import Film
from reelmatch.media.frames import read_frames
from reelmatch.progress import task

THRESHOLD = 20
MIN_FRAMES = 5
LONG_SIDE = 256


def content_edges(film: Film) -> Ints:
    """Cut wherever hue, saturation and value change by `THRESHOLD` on average, `MIN_FRAMES` or more apart."""
    scale = min(LONG_SIDE / max(film.width, film.height), 1)
    size = max(round(film.width * scale), 1), max(round(film.height * scale), 1)
    num_frames = film.clock.num_frames
    edges, last = [0], None
    with task(f"Finding the shots of {film.path.name}", num_frames) as advance:
        for frame, picture in enumerate(read_frames(film, range(num_frames))):
            colours = cv2.cvtColor(cv2.resize(picture, size), cv2.COLOR_RGB2HSV)
            if frame - edges[-1] >= MIN_FRAMES and cv2.absdiff(colours, last).mean() >= THRESHOLD:
                edges.append(frame)
            last = colours
            advance(1)
    return np.array([*edges, num_frames])
