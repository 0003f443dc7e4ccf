"""Read GloVe's text format: on each row a word and then its numbers, between spaces."""

from collections.abc import Container
from pathlib import Path

import numpy as np

from reelmatch.arrays import Floats
from reelmatch.errors import DataError
from reelmatch.research.alignment.formats.rows import rows_of

COMMON_WORDS = 20_000
"""The files list words by frequency. So many are kept even if training never meets them."""


def read_glove(path: Path, wanted: Container[str]) -> dict[str, Floats]:
    """The vectors of the `wanted` words and of the commonest ones."""
    vectors: dict[str, Floats] = {}
    dim = 0
    for number, (place, row) in enumerate(rows_of(path)):
        dim = dim or row.rstrip().count(" ")
        if number < COMMON_WORDS or row.partition(" ")[0] in wanted:
            word, *numbers = row.rstrip().rsplit(" ", dim)  # A few words of glove.840B hold spaces.
            try:
                vector = np.array(numbers, np.float32)
            except ValueError:
                vector = np.zeros(0, np.float32)
            if not dim or len(vector) != dim or not np.isfinite(vector).all():
                raise DataError(f"{place} is not a word and {dim or 'its'} numbers, as in a GloVe text file.")
            vectors.setdefault(word, vector)
    if not vectors:
        raise DataError(f"{path} holds no words.")
    return vectors
