"""Section 3.1's pre-training: embed matched clips and sentences in one space."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from reelmatch.aligners.neumatch.design import Design, words_of
from reelmatch.aligners.neumatch.matching import LINES
from reelmatch.aligners.neumatch.network import Network
from reelmatch.arrays import Floats
from reelmatch.errors import DataError
from reelmatch.research.alignment.config import AlignmentRun, EncoderSettings
from reelmatch.research.alignment.encoders import build_encoders, ranking_loss
from reelmatch.research.alignment.examples import Example
from reelmatch.research.alignment.fitting import Phase, fit
from reelmatch.research.alignment.glove import read_glove
from reelmatch.research.alignment.model import network_of
from reelmatch.research.alignment.splits import Split

Match = list[Any]
"""For each sequence, a slot's pooled features or its words."""


def pretrain(run: AlignmentRun, pairs: Split, *, seed: int, saved: Path) -> Network:
    """A network that has encoders alone. With three sequences or more, every two are ranked."""
    settings = run.encoders
    train, validation = _matches(pairs.train), _matches(pairs.validation)
    if min(len(train), len(validation)) < 2:
        raise DataError(
            "Pre-training needs, for training and for validation, two matches across every sequence."
        )
    torch.manual_seed(seed)
    words = _word_vectors(pairs.train, settings, seed) if settings.kind == "paper" else {}
    design = Design(encoders=settings.kind, vocabulary=tuple(words))
    columns = [np.array(column) for column in zip(*train, strict=True)]
    if words:
        columns[LINES] = np.array(list(words.values()))
    encoders: Any = build_encoders(design, settings, [column.shape[1] for column in columns])
    for stack, column in enumerate(columns):
        if words and stack == LINES:
            encoders[stack].words.weight.data[1:] = torch.from_numpy(column)
        else:
            encoders[stack].scale.fit(column, together=True)

    def loss(batch: Sequence[Match]) -> Tensor:
        embedded = [encode(np.array(column)) for encode, *column in zip(encoders, *batch, strict=True)]
        return torch.stack(
            [ranking_loss(v, s, margin=settings.margin) for v, s in combinations(embedded, 2)]
        ).sum()

    model = nn.ModuleDict({"encoders": encoders})
    rates = (settings.epochs, settings.learning_rate, settings.batch_size, settings.weight_decay)
    phase = Phase(f"Pre-training, seed {seed}", list(model.parameters()), loss, train, validation, *rates)
    fit(model, [phase], run.training, seed=seed, saved=saved)
    return network_of(model, design)


def thawed(network: Network, settings: EncoderSettings, num_sequences: int) -> nn.ModuleList:
    """A network's encoders in PyTorch again, to be trained further."""
    weights = {name.removeprefix("encoders."): torch.tensor(each) for name, each in network.weights.items()}
    dims = [
        weights.get(f"{k}.words.weight", weights[f"{k}.scale.mean"]).shape[-1] for k in range(num_sequences)
    ]
    encoders = build_encoders(network.design, settings, dims)
    encoders.load_state_dict(weights)
    return encoders


def _matches(examples: Sequence[Example]) -> list[Match]:
    return [
        [
            " ".join(rows[list(own)]) if rows.dtype == object else rows[list(own)].mean(axis=0)
            for rows, own in zip(example.elements, slot, strict=True)
        ]
        for example in examples
        for slot in sorted(example.matching)
        if all(slot)
    ]


def _word_vectors(examples: Sequence[Example], settings: EncoderSettings, seed: int) -> dict[str, Floats]:
    """GloVe's where there are any. A word that it lacks, and that occurs twice, starts at random."""
    counts = Counter(word for e in examples for text in e.elements[LINES] for word in words_of(text))
    known = read_glove(settings.glove, counts) if settings.glove else {}
    dim = len(next(iter(known.values()))) if known else settings.word_size
    scale = float(np.std(list(known.values()))) if known else 1.0
    rng = np.random.default_rng(seed)
    frequent = [word for word, count in counts.items() if count > 1] or list(counts)
    return {word: rng.normal(scale=scale, size=dim).astype(np.float32) for word in frequent} | known
