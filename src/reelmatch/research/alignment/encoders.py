"""Section 3.1: the video and sentence encoders, and the loss that pre-trains them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence

from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.evidence import order_similarity
from reelmatch.aligners.neumatch.matching import LINES
from reelmatch.arrays import Floats
from reelmatch.research.alignment.config import EncoderSettings
from reelmatch.research.alignment.examples import Elements

IGNORED = 1e9
"""The spread given to an input that never varied in training, whose weights therefore mean nothing."""


class Scale(nn.Module):
    """Standardises inputs by the training set."""

    mean: Tensor
    spread: Tensor

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(dim))
        self.register_buffer("spread", torch.ones(dim))

    def fit(self, rows: Floats, *, together: bool) -> None:
        """The columns of an embedding are scaled `together`, so that a rare one is not blown up."""
        variance = torch.from_numpy(rows.var(axis=0, dtype=float))
        spread = (variance.mean() if together else variance).sqrt()
        self.mean.copy_(torch.from_numpy(rows.mean(axis=0, dtype=float)))
        self.spread.copy_(torch.where(spread > 1e-6, spread, IGNORED))

    def forward(self, x: Tensor) -> Tensor:
        return (x - self.mean) / self.spread


class DenseEncoder(nn.Module):
    """The video encoder: three fully connected layers with ReLU, over a clip's pooled features."""

    def __init__(self, dim: int, joint_size: int) -> None:
        super().__init__()
        self.scale = Scale(dim)
        layers = [nn.Linear(*sizes) for sizes in pairwise([dim, *[joint_size] * 3])]
        for layer in layers:  # PyTorch's own start lets the biases drown the input: every output is alike.
            nn.init.kaiming_uniform_(layer.weight, nonlinearity="relu")
            nn.init.zeros_(layer.bias)
        self.layers = nn.ModuleList(layers)

    def features(self, elements: Elements) -> Tensor:
        return torch.as_tensor(elements, device=self.scale.mean.device)

    def forward(self, elements: Elements) -> Tensor:
        """[length, joint_size], of unit length as order embeddings are."""
        x = self.scale(self.features(elements))
        for layer in self.layers:
            x = layer(x).relu()
        return functional.normalize(x, dim=1)


class SentenceEncoder(DenseEncoder):
    """The same three layers, over an LSTM that reads the words."""

    def __init__(self, design: Design, word_size: int, sentence_size: int, joint_size: int) -> None:
        super().__init__(sentence_size, joint_size)
        self.rows_of = design.rows_of
        self.words = nn.Embedding(len(design.vocabulary) + 1, word_size, padding_idx=0)
        self.lstm = nn.LSTM(word_size, sentence_size, num_layers=2)

    def features(self, elements: Elements) -> Tensor:
        """Equation 1: the second layer's last hidden state."""
        rows: Any = pack_sequence(
            [torch.tensor(self.rows_of(text)) for text in elements], enforce_sorted=False
        )
        rows = rows.to(self.scale.mean.device)
        _, (last, _) = self.lstm(rows._replace(data=self.words(rows.data)))
        return last[1]


def build_encoders(design: Design, settings: EncoderSettings, dims: Sequence[int]) -> nn.ModuleList:
    """One for each sequence, whose features, or word embeddings, are `dims` wide."""
    return nn.ModuleList(
        SentenceEncoder(design, dim, settings.sentence_size, settings.joint_size)
        if design.encoders == "paper" and stack == LINES
        else DenseEncoder(dim, settings.joint_size)
        for stack, dim in enumerate(dims)
    )


def ranking_loss(v: Tensor, s: Tensor, *, margin: float) -> Tensor:
    """Equation 3, for true pairs [batch, dim], a pair. The rest of the batch are the contrastive samples."""
    similarity = order_similarity(v[:, None], s[None])
    true = similarity.diagonal()
    other_clips = (margin - true[None, :] + similarity).relu()
    other_sentences = (margin - true[:, None] + similarity).relu()
    return (other_clips + other_sentences)[~torch.eye(len(v), dtype=torch.bool, device=v.device)].mean()
