import numpy as np
import pytest
import torch
from pytorch_metric_learning import distances, losses, miners

from reelmatch.arrays import unit
from reelmatch.matchcut.scorer import Scorer
from reelmatch.research.matchcut.config import MetricSettings
from reelmatch.research.matchcut.metric import Projection, fit_metric, hard_negatives, nt_xent

COSINE = distances.CosineSimilarity()
MINER = miners.TripletMarginMiner(type_of_triplets="hard", distance=COSINE)


def plain_outputs(network, shots):
    return network.second(torch.nn.functional.leaky_relu(network.first(shots)))


def library_loss(network, shots, temperature):
    outputs, classes = plain_outputs(network, shots), torch.arange(len(shots)) // 2
    triplets = MINER(outputs, classes)
    return losses.NTXentLoss(temperature, distance=COSINE)(outputs, classes, triplets), triplets


@pytest.mark.parametrize("temperature", [1e-3, 7.362e-3, 1.0])
@pytest.mark.parametrize("noise", [1e-4, 1.0, 10.0], ids=["no hard triplets", "some", "many"])
def test_mining_loss_and_gradients_equal_pytorch_metric_learnings(temperature, noise):
    torch.manual_seed(0)
    network = Projection(10, MetricSettings(hidden=8, outputs=20))
    shots = torch.randn(16, 10).repeat_interleave(2, dim=0) + noise * torch.randn(32, 10)

    expected, (anchors, _, negatives) = library_loss(network, shots, temperature)
    cosines = network(shots)
    mined = hard_negatives(cosines)
    loss = nt_xent(cosines, mined, temperature)

    assert sorted(torch.stack([anchors, negatives], dim=1).tolist()) == mined.nonzero().tolist()
    assert mined.any() == (noise >= 1)
    torch.testing.assert_close(loss, expected, rtol=1e-3, atol=1e-5)
    gradients = (torch.autograd.grad(each, list(network.parameters())) for each in (loss, expected))
    for ours, theirs in zip(*gradients, strict=True):
        torch.testing.assert_close(ours, theirs, rtol=1e-2, atol=1e-3 * theirs.abs().max().item())


def test_training_ends_where_the_plain_recipe_ends():
    settings = MetricSettings(hidden=8, outputs=20, epochs=5, batch_size=16, temperature=0.1)
    shots = np.random.default_rng(0).standard_normal((40, 10)).astype(np.float32)
    standard = {"centre": np.zeros(10, np.float32), "scale": np.ones(10, np.float32)}
    ours = Scorer("frame", "image", None, fit_metric(shots, settings, seed=3) | standard).project(shots)

    torch.manual_seed(3)
    network, random = Projection(10, settings), np.random.default_rng(3)
    optimiser = torch.optim.Adam(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay
    )
    for _ in range(settings.epochs):
        shuffled = shots.reshape(20, 2, 10)[random.permutation(20)].reshape(40, 10)
        for batch in torch.from_numpy(shuffled).split(settings.batch_size):
            optimiser.zero_grad()
            library_loss(network, batch, settings.temperature)[0].backward()
            optimiser.step()
    theirs = unit(plain_outputs(network, torch.from_numpy(shots)).detach().numpy())

    np.testing.assert_allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-3)
