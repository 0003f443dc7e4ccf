"""One setting of experiment 2 at the paper's size: Netflix's pairs, with generated embeddings.

python -m benchmarks.metric_learning ../shared/data/matchcut [--kind frame] [--seeds 5] [--compare]

The embeddings are as wide as the paper's widest. They are noise, plus a few numbers that the two shots of a
match share. --compare also times the first epoch of pytorch-metric-learning, which the authors used; its
loss needs many gigabytes.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from pytorch_metric_learning import distances, losses, miners

from benchmarks.process import print_table
from reelmatch.research.matchcut import netflix
from reelmatch.research.matchcut.config import MatchCutRun
from reelmatch.research.matchcut.metric import fit_metric
from reelmatch.research.matchcut.pairs import Examples

WIDTH = netflix.WIDTHS["efficientnetb7"]


def matched_shots(folder, kind):
    examples = Examples(pair for pair in netflix.read_pairs(folder)[kind] if pair.split == "train")
    matches, random = examples.rows[examples.labels], np.random.default_rng(0)
    hidden = random.standard_normal((len(examples.shots), 16))
    for first, second in matches:
        hidden[second] = hidden[first]
    shots = 0.1 * hidden @ random.standard_normal((16, WIDTH)) + random.standard_normal((len(hidden), WIDTH))
    return (shots / shots.std(axis=0))[matches.ravel()].astype(np.float32)


def with_library(shots, settings):
    linear, cosine = torch.nn.Linear, distances.CosineSimilarity()
    network = torch.nn.Sequential(
        linear(WIDTH, settings.hidden), torch.nn.LeakyReLU(), linear(settings.hidden, settings.outputs)
    )
    optimiser = torch.optim.Adam(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay
    )
    mine = miners.TripletMarginMiner(type_of_triplets="hard", distance=cosine)
    loss = losses.NTXentLoss(settings.temperature, distance=cosine)
    for _ in range(settings.epochs):
        for batch in torch.from_numpy(shots).split(settings.batch_size):
            outputs, classes = network(batch), torch.arange(len(batch)) // 2
            optimiser.zero_grad()
            loss(outputs, classes, mine(outputs, classes)).backward()
            optimiser.step()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kind", default="frame", choices=netflix.KINDS)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--compare", action="store_true")
    options = parser.parse_args()
    shots = matched_shots(options.folder, options.kind)
    settings = MatchCutRun(task="match-cuts", out=Path()).metric_for(options.kind)
    brief = settings.model_copy(update={"epochs": 1})

    def timed(name, num_seeds, epochs, work):
        wall, cpu = time.perf_counter(), time.process_time()
        for seed in range(num_seeds):
            work(seed)
        times = f"{time.perf_counter() - wall:.2f}", f"{time.process_time() - cpu:.2f}"
        return [name, len(shots) // 2, num_seeds, epochs, *times]

    rows = [
        timed(
            "reelmatch", options.seeds, settings.epochs, lambda seed: fit_metric(shots, settings, seed=seed)
        ),
    ]
    if options.compare:
        rows.append(timed("reelmatch", 1, 1, lambda seed: fit_metric(shots, brief, seed=seed)))
        rows.append(timed("pytorch-metric-learning", 1, 1, lambda seed: with_library(shots, brief)))
    print_table(["trainer", "matches", "seeds", "epochs", "seconds", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
