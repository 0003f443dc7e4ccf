"""Experiment 2: learn a space in which the two shots of a match cut lie close together."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from reelmatch.arrays import Arrays, Floats
from reelmatch.errors import DataError
from reelmatch.matchcut.scorer import LEAKY_SLOPE
from reelmatch.research.matchcut.config import MetricSettings


class Projection(nn.Module):
    """Linear, LeakyReLU, Linear."""

    def __init__(self, width: int, settings: MetricSettings) -> None:
        super().__init__()
        self.first = nn.Linear(width, settings.hidden)
        self.second = nn.Linear(settings.hidden, settings.outputs)

    def _last_layer(self) -> Tensor:
        return torch.cat([self.second.weight, self.second.bias[:, None]], dim=1)

    def forward(self, shots: Tensor) -> Tensor:
        """[n, n] cosines between the outputs for [n, width] shots.

        The outputs Wh are never formed: Wh·Wh' is h·(WᵀW)h', and h is much the shorter vector.
        """
        hidden = nn.functional.leaky_relu(self.first(shots), LEAKY_SLOPE)
        hidden, last = nn.functional.pad(hidden, (0, 1), value=1.0), self._last_layer()
        products = hidden @ (last.T @ last) @ hidden.T
        scales = products.diagonal().clamp(min=1e-24).rsqrt()
        return products * scales[:, None] * scales

    @torch.no_grad()
    def arrays(self) -> Arrays:
        """For `matchcut.scorer.Scorer`. With W = QR, R gives W's cosines in `hidden + 1` dimensions."""
        short = torch.linalg.qr(self._last_layer(), mode="r").R
        layers = {
            "weight0": self.first.weight.T,
            "bias0": self.first.bias,
            "weight1": short[:, :-1].T,
            "bias1": short[:, -1],
        }
        return {name: tensor.detach().numpy().copy() for name, tensor in layers.items()}


def hard_negatives(cosines: Tensor) -> Tensor:
    """[n, n]: for each anchor, the shots of other pairs that are at least as close to it as its partner.

    Shots 2k and 2k + 1 are a pair, and each pair is a class of its own.
    """
    pair = torch.arange(len(cosines)) // 2
    return (cosines >= _to_partner(cosines)[:, None]) & (pair[:, None] != pair)


def nt_xent(cosines: Tensor, negatives: Tensor, temperature: float) -> Tensor:
    """NT-Xent, as a mean over the mined triplets.

    All of an anchor's triplets have the same loss, so it is computed once and weighted by their number.
    That takes n² steps, where a table of triplets against triplets takes up to n⁴.
    """
    logits = cosines / temperature
    positive = _to_partner(logits)
    rivals = torch.cat([positive[:, None], logits.masked_fill(~negatives, -math.inf)], dim=1)
    # The paper's library adds the smallest float to the probability, which silences hopeless anchors.
    tiny = torch.tensor(math.log(torch.finfo(cosines.dtype).tiny))
    losses = -torch.logaddexp(rivals.log_softmax(dim=1)[:, 0], tiny)
    num_triplets = negatives.sum(dim=1)
    return (losses * num_triplets).sum() / num_triplets.sum().clamp(min=1)


def _to_partner(matrix: Tensor) -> Tensor:
    anchors = torch.arange(len(matrix))
    return matrix[anchors, anchors ^ 1]


def fit_metric(shots: Floats, settings: MetricSettings, *, seed: int) -> Arrays:
    """Learn from standardised [2 * num_matches, width] shots, in which rows 2k and 2k + 1 match."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Projection(shots.shape[1], settings)
    optimiser = torch.optim.Adam(
        network.parameters(), lr=settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    inputs, random = torch.from_numpy(shots), np.random.default_rng(seed)
    matches = np.arange(len(shots)).reshape(-1, 2)
    for _ in range(settings.epochs):
        for batch in torch.from_numpy(random.permutation(matches)).split(settings.batch_size // 2):
            cosines = network(inputs.index_select(0, batch.ravel()))
            loss = nt_xent(cosines, hard_negatives(cosines.detach()), settings.temperature)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    arrays = network.arrays()
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise DataError("Metric learning diverged: lower metric.learning_rate or raise metric.temperature.")
    return arrays
