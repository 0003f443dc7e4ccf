"""What a line leaves unsaid. "She turns on him" means the people and the place of the lines around it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Floats, unit

WEIGHT = 0.15
REACH = 1.5
"""In lines: a neighbour's say falls by e over this distance."""
TEMPERATURE = 0.007
"""In cosines: how much worse than its best match a picture may be, and still stand for a line."""


@dataclass(frozen=True, eq=False)
class Context:
    usual: Floats
    """[dim]: the footage's mean picture."""
    looks: Floats
    """[num_lines, dim]: how the best matches of each line's neighbours differ from it."""

    def gains(self, pictures: Floats) -> Floats:
        """[num_lines, num_pictures], to add to cosines."""
        return WEIGHT * self.looks @ unit(pictures - self.usual).T


def context_of(texts: Floats, films: Callable[[], Iterable[Floats]]) -> Context:
    """`films()` gives one film's unit embeddings at a time, and is called twice."""
    sums, counts = zip(*((pictures.sum(axis=0), len(pictures)) for pictures in films()), strict=True)
    usual = np.sum(sums, axis=0) / sum(counts)
    looks, totals = np.zeros(texts.shape), np.zeros((len(texts), 1))
    for pictures in films():
        weights = np.exp((texts @ pictures.T).astype(np.float64) / TEMPERATURE)
        looks += weights @ unit(pictures - usual)
        totals += weights.sum(axis=1, keepdims=True)
    apart = np.abs(np.subtract.outer(*[np.arange(len(texts))] * 2))
    say = np.exp(-apart / REACH) * (apart > 0)
    return Context(
        usual, (say / say.sum(axis=1, keepdims=True).clip(1e-9) @ (looks / totals)).astype(np.float32)
    )
