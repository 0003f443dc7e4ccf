"""Small networks over time that turn measures into the chance of a transition at each step."""

from functools import cache
from pathlib import Path

import numpy as np

from reelmatch.arrays import Arrays, Floats

WEIGHTS = Path(__file__).with_name("weights") / "transitions.npz"
DILATIONS = (1, 2, 4, 8, 1)
CUT, GRADUAL = 0, 1
ROWS_AT_ONCE = 16
"""BLAS keeps a product this small on one thread, and leaves the other cores to the decoders."""


@cache
def _networks() -> list[Arrays]:
    with np.load(WEIGHTS) as stored:
        stacked = {name: values.astype(np.float32) for name, values in stored.items()}
    return [dict(zip(stacked, weights, strict=True)) for weights in zip(*stacked.values(), strict=True)]


def chances(measures: Floats) -> Floats:
    """[n, 2]: that a step holds a `CUT`, and that it lies in a `GRADUAL` transition.

    The networks learned the same reels from different starts, and err in different places.
    """
    return (1 + np.tanh(np.mean([_log_odds(measures, weights) for weights in _networks()], axis=0) / 2)) / 2


def _log_odds(measures: Floats, weights: Arrays) -> Floats:
    def layer(name: str, inputs: Floats) -> Floats:
        rows = np.pad(inputs, ((0, -len(inputs) % ROWS_AT_ONCE), (0, 0)))
        product = rows.reshape(-1, ROWS_AT_ONCE, rows.shape[1]) @ weights[f"{name}.weight"].T
        return product.reshape(len(rows), -1)[: len(inputs)] + weights[f"{name}.bias"]

    hidden = np.maximum(layer("first", (measures - weights["mean"]) / weights["spread"]), 0)
    hidden = layer("second", hidden)
    for depth, dilation in enumerate(DILATIONS):
        padded = np.pad(np.maximum(hidden, 0), ((dilation, dilation), (0, 0)))
        taps = [padded[start : start + len(hidden)] for start in (0, dilation, 2 * dilation)]
        hidden = hidden + layer(f"over_time.{depth}", np.hstack(taps))
    return layer("last", np.maximum(hidden, 0))
