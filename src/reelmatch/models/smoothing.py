"""Even out the channels that int8 rounds, by moving their scale into the weights (SmoothQuant, Xiao et al.).

The function computed stays the same, and nothing is added at run time.
"""

from collections.abc import Mapping

import numpy as np

from reelmatch.arrays import Floats
from reelmatch.models.graph import Weights

STRENGTH = 0.7
"""How much of a channel's range moves from the activations into the weights."""
READERS = {"layer_norm1": [f"self_attn.{part}_proj" for part in "qkv"], "layer_norm2": ["mlp.fc1"]}


def smoothed(weights: Weights, outputs: Mapping[str, Floats]) -> Weights:
    """`outputs` has what each layer norm, by name, gave on some samples: [tokens, channels]."""
    changed = {}
    for norm, values in outputs.items():
        layer, _, kind = norm.rpartition(".")
        readers = {name: weights(f"{name}.weight") for name in (f"{layer}.{each}" for each in READERS[kind])}
        low, high = values.min(axis=0), values.max(axis=0)
        centre, reach = (low + high) / 2, np.maximum((high - low) / 2, 1e-4)
        largest = np.maximum(np.abs(np.vstack(list(readers.values()))).max(axis=0), 1e-5)
        scale = reach**STRENGTH / largest ** (1 - STRENGTH)
        changed[f"{norm}.weight"] = weights(f"{norm}.weight") / scale
        changed[f"{norm}.bias"] = (weights(f"{norm}.bias") - centre) / scale
        for name, weight in readers.items():
            changed[f"{name}.weight"] = weight * scale
            changed[f"{name}.bias"] = weights(f"{name}.bias") + weight @ centre
    return lambda name: changed[name] if name in changed else weights(name)
