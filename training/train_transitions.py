"""Train the shot detector's network on made-up reels. It never sees a real film.

    python -m training.train_transitions ../shared/data

The stills are the COCO photographs whose Flickr licence is Attribution or has no known restrictions (Lin and
others, 2014), and Book Dash's illustrations (CC BY 4.0). It takes about eleven minutes on one core.
"""

import argparse
import json
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from reelmatch.arrays import Arrays, Floats, Ints, Pixels
from reelmatch.media.film import Area
from reelmatch.transitions.measures import measure
from reelmatch.transitions.network import DILATIONS, WEIGHTS
from training.transition_reels import UNSURE, make_reel

OPEN_LICENCES = (4, 7)
NETWORKS = 2
CHANNELS = 64
STEPS_IN_EXAMPLE = 96
BATCH = 32
STAKES = torch.tensor([3.0, 1.0])
"""A cut is one step, and a gradual transition many: a mistake about a cut counts for more."""


class Network(nn.Module):
    """One of the networks of `reelmatch.transitions.network`, on [batch, steps, measures]."""

    def __init__(self, measures: int) -> None:
        super().__init__()
        self.first = nn.Linear(measures, 96)
        self.second = nn.Linear(96, CHANNELS)
        self.over_time = nn.ModuleList(nn.Linear(3 * CHANNELS, CHANNELS) for _ in DILATIONS)
        self.last = nn.Linear(CHANNELS, 2)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        hidden = self.second(self.first(inputs).relu())
        for layer, dilation in zip(self.over_time, DILATIONS, strict=True):
            padded = functional.pad(hidden.relu(), (0, 0, dilation, dilation))
            taps = [padded[:, start : start + hidden.shape[1]] for start in (0, dilation, 2 * dilation)]
            hidden = hidden + layer(torch.cat(taps, dim=2))
        return self.last(hidden.relu())


def stills(data: Path) -> list[Pixels]:
    """Photographs and illustrations, about four to one."""
    listed = json.loads((data / "people/instances.json").read_text("utf-8"))["images"]
    photos = [
        data / "people/pictures" / each["file_name"] for each in listed if each["license"] in OPEN_LICENCES
    ]
    drawings = sorted((data / "bookdash/pictures").glob("*/*.jpg"))[::3]
    read = {path: cv2.imread(str(path), cv2.IMREAD_COLOR_RGB) for path in photos + drawings}
    return [read[path] for path in 6 * photos + drawings]


def examples(pictures: list[Pixels], seeds: range) -> tuple[Floats, Ints]:
    """The measures [n, measures] and labels [n, 2] of one reel for each seed, end to end."""
    measures, labels = [], []
    for seed in seeds:
        reel = make_reel(np.random.default_rng(seed), pictures)
        measures.append(measure(reel.thumbnails, reel.seconds, Area()).astype(np.float16))
        labels.append(reel.labels)
    return np.concatenate(measures), np.concatenate(labels)


def train(measures: Floats, labels: Ints, steps: int, seed: int) -> Arrays:
    torch.manual_seed(seed)
    sample = measures[::7].astype(np.float64)
    mean, spread = sample.mean(axis=0).astype(np.float16), sample.std(axis=0).astype(np.float16)
    inputs, targets = torch.from_numpy((measures - mean) / spread), torch.from_numpy(labels).float()
    network = Network(measures.shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    running = 0.0
    for step in range(1, steps + 1):
        rows = torch.randint(len(inputs) - STEPS_IN_EXAMPLE, (BATCH, 1)) + torch.arange(STEPS_IN_EXAMPLE)
        # Real footage measures a little differently from ours: no single measure may be leant on.
        noise = 0.15 * torch.randn(BATCH, 1, inputs.shape[1])
        kept = (torch.rand(BATCH, 1, inputs.shape[1]) > 0.05) / 0.95
        logits, wanted = network((inputs[rows].float() + noise) * kept), targets[rows]
        loss = functional.binary_cross_entropy_with_logits(
            logits, wanted.clamp(0), (wanted != UNSURE) * STAKES
        )
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        optimiser.step()
        schedule.step()
        running += loss.item()
        if step % 1000 == 0:
            print(f"step {step}: loss {running / 1000:.4f}", flush=True)
            running = 0.0
    weights = {name: values.numpy().astype(np.float16) for name, values in network.state_dict().items()}
    return weights | {"mean": mean, "spread": spread}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds people/ and bookdash/")
    parser.add_argument("--reels", type=int, default=4500)
    parser.add_argument("--steps", type=int, default=7000)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    measures, labels = examples(stills(options.data), range(options.reels))
    networks = [train(measures, labels, options.steps, seed) for seed in range(NETWORKS)]
    stacked = {name: np.stack([network[name] for network in networks]) for name in networks[0]}
    np.savez_compressed(options.output, **stacked)


if __name__ == "__main__":
    main()
