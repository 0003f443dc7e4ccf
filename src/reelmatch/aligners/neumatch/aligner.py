"""A trained network as an `Aligner`."""

import dataclasses
from functools import partial
from pathlib import Path

import numpy as np

from reelmatch.aligners.neumatch.checkpoint import load_network
from reelmatch.aligners.neumatch.decoding import decode
from reelmatch.aligners.neumatch.evidence import evidence_of
from reelmatch.aligners.neumatch.matching import CLIPS, LINES, owners_of
from reelmatch.aligners.neumatch.network import Network, Workspace
from reelmatch.aligners.sequences import Aligner, Sequences
from reelmatch.arrays import Ints
from reelmatch.errors import ModelError

SHIPPED = Path(__file__).parent / "weights" / "neumatch.safetensors"
_TRIAL = Sequences(np.eye(2, 768), np.eye(2, 768), np.ones(2), np.ones(2), np.ones(2, bool))
"""Aligned when a checkpoint is opened, so that a bad one fails before any film is indexed."""


def neumatch(network: Network, sequences: Sequences) -> Ints:
    """[num_clips]: each clip's line, or `UNMATCHED`."""
    design = network.design
    clips, lines = network.encode(CLIPS, sequences.clips), network.encode(LINES, sequences.lines)
    evidence = evidence_of(dataclasses.replace(sequences, clips=clips, lines=lines), design)
    return owners_of(decode(Workspace(network, evidence), beam=design.beam).state.matching, len(clips))


def aligner_from(path: Path) -> Aligner:
    """Refuse at once a checkpoint that cannot read what `align` gives it: two sequences, from SigLIP 2."""
    network, _ = load_network(path)
    design = network.design
    compares = design.inputs != "embeddings" and design.encoders == "none"
    if design.num_sequences != 2:
        raise ModelError(f"{path} aligns {design.num_sequences} sequences; a film and a script are two.")
    if design.encoders == "paper" or not (compares or design.features == "siglip"):
        reads = "words" if design.encoders == "paper" else design.features
        raise ModelError(
            f"{path} reads {reads}, but `align` has SigLIP 2 embeddings. "
            "Use it with `reelmatch evaluate`, or train one on SigLIP 2 features."
        )
    try:
        neumatch(network, _TRIAL)
    except (LookupError, ValueError, TypeError) as error:
        raise ModelError(f"The weights in {path} do not fit its design, or SigLIP 2's embeddings.") from error
    return partial(neumatch, network)
