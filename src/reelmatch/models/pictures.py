"""Embed pictures with SigLIP 2."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from reelmatch.arrays import Floats, Pixels, unit
from reelmatch.models.cache import load_tower
from reelmatch.models.runtime import threads_for
from reelmatch.threads import side_by_side

SIZE = (224, 224)
"""The whole picture is squashed to this, whatever its shape."""


class Encoded(NamedTuple):
    embeddings: Floats
    """[num_pictures, 768], unit vectors."""
    taps: Floats
    """[num_pictures, 3, 196, 768]: the 14 by 14 patch tokens after layers 3, 7 and 11, counted from 0."""


class PictureEncoder:
    def __init__(self) -> None:
        self._tower = load_tower("picture")
        self.provider = self._tower.provider

    def stream(self, pictures: Iterable[Pixels]) -> Iterator[Encoded]:
        """One result of one picture for each RGB [224, 224, 3]. Making the next overlaps with encoding."""
        return side_by_side(self._encode_one, pictures, threads=threads_for(self.provider))

    def encode(self, pictures: Iterable[Pixels]) -> Encoded:
        """All at once. The taps take 1.8 MB a picture, so `stream` or `embed` suits many."""
        return Encoded(*map(np.concatenate, zip(*self.stream(pictures), strict=True)))

    def embed(self, pictures: Iterable[Pixels]) -> Floats:
        """[num_pictures, 768], unit vectors."""
        return np.array([each.embeddings[0] for each in self.stream(pictures)], np.float32).reshape(-1, 768)

    def _encode_one(self, picture: Pixels) -> Encoded:
        embedding, *taps = self._tower.session.run(None, {"pixels": np.ascontiguousarray(picture)})
        return Encoded(unit(embedding), np.stack(taps)[None])


@cache
def picture_encoder() -> PictureEncoder:
    return PictureEncoder()
