"""A checkpoint is one safetensors file: the weights, with the design as JSON. Nothing is unpickled."""

import dataclasses
import json
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.network import Network
from reelmatch.errors import ModelError
from reelmatch.files import replacing

FORMAT = "reelmatch-neumatch-1"


def save_network(network: Network, path: Path, **notes: str) -> None:
    metadata = {"format": FORMAT, "design": json.dumps(dataclasses.asdict(network.design)), **notes}
    with replacing(path) as partial:
        partial.write_bytes(save(network.weights, metadata))


def load_network(path: Path) -> tuple[Network, dict[str, str]]:
    """The network, and the notes that were saved with it."""
    try:
        with safe_open(path, "numpy") as file:
            notes = file.metadata() or {}
            if notes.get("format") != FORMAT:
                raise ValueError("it holds another kind of model")
            weights = file.get_tensors()
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise ValueError("some of its weights are not numbers")
        fields = json.loads(notes["design"]).items()
        design = Design(**{k: tuple(v) if isinstance(v, list) else v for k, v in fields})  # type: ignore[arg-type]
    except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} is not a NeuMATCH checkpoint from `reelmatch train`: {error}.") from error
    return Network(design, weights), notes
