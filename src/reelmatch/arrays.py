"""Names for the array types that cross module borders, and the one operation they all need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Arrays = dict[str, NDArray[Any]]


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length 1, as float32. A zero vector stays zero."""
    vectors = np.asarray(vectors, dtype=np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
