"""One pass of the encoder on a frame gives both its embedding and its silhouettes."""

from itertools import tee

import numpy as np

from reelmatch.arrays import Arrays, Ints
from reelmatch.features.silhouettes import read_figures
from reelmatch.media.film import Area, Film
from reelmatch.media.frames import read_frames
from reelmatch.models.pictures import SIZE, picture_encoder
from reelmatch.progress import Advance

DRAFT_FROM_HEIGHT = 720
"""Pictures this large are shrunk so far that deblocking makes no difference."""


def encode_frames(film: Film, area: Area, frames: Ints, advance: Advance = lambda amount: None) -> Arrays:
    """`embeddings` ([num_frames, 768]) and each of the figures, for rising frame numbers.

    It needs no library, so a worker on another machine can run it.
    """
    draft = film.height >= DRAFT_FROM_HEIGHT
    decoded, kept = tee(read_frames(film, frames.tolist(), size=SIZE, area=area, draft=draft))
    rows = []
    for encoded, picture in zip(picture_encoder().stream(decoded), kept, strict=True):
        figures = read_figures(encoded.taps, picture[None])
        rows.append({"embeddings": encoded.embeddings.astype(np.float16), **figures})
        advance(1)
    return {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
