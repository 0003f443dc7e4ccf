"""Time a training step of NeuMATCH, batched and as the tests' step-by-step loop.

python -m benchmarks.teacher_forcing
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
import torch

from benchmarks.process import print_table
from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.evidence import Embeddings
from reelmatch.aligners.neumatch.matching import matching_of_owners
from reelmatch.aligners.neumatch.oracle import oracle
from reelmatch.research.alignment.config import ModelSettings
from reelmatch.research.alignment.lessons import lesson_of
from reelmatch.research.alignment.model import NeuMatch
from tests.neumatch.reference import step_by_step_loss

BATCH, LINES, PAIRS = 32, 20, 26
"""The paper's batch, and sequences like HM-1's: 20 sentences and about 78 clips."""


def step_seconds(model: NeuMatch, loss: Callable[[], torch.Tensor], repeats: int) -> tuple[float, float]:
    """The least CPU time of a forward pass, a backward pass and an update; and the loss."""
    optimizer, times = torch.optim.Adam(model.parameters(), lr=0.0, fused=True), []
    for _ in range(repeats):
        started = time.process_time()
        optimizer.zero_grad()
        (value := loss()).backward()
        optimizer.step()
        times.append(time.process_time() - started)
    return min(times), value.item()


def compare(name: str, dim: int, sizes: ModelSettings) -> list[str]:
    rng, design, evidences, walks = np.random.default_rng(0), Design(), [], []
    for _ in range(BATCH):
        lines = np.full(PAIRS, -1)
        lines[np.sort(rng.permutation(PAIRS)[:LINES])] = np.arange(LINES)
        owners = np.repeat(lines, rng.integers(1, 6, PAIRS))
        evidences.append(Embeddings([rng.random((n, dim), np.float32) for n in (len(owners), LINES)], design))
        walks.append(oracle(matching_of_owners(owners), (len(owners), LINES), design.inventory))
    lessons = [lesson_of(*each, design.inventory) for each in zip(evidences, walks, strict=True)]
    torch.manual_seed(0)
    model = NeuMatch(design, sizes, lessons)

    def looped() -> torch.Tensor:
        return sum(step_by_step_loss(model, *each) for each in zip(evidences, walks, strict=True)) / sum(
            map(len, walks)
        )

    slow, slow_loss = step_seconds(model, looped, 2)
    fast, fast_loss = step_seconds(model, lambda: model(lessons), 5)
    return [
        name,
        f"{1000 * slow:.0f}",
        f"{1000 * fast:.0f}",
        f"{slow / fast:.0f}x",
        f"{slow_loss:.6f}",
        f"{fast_loss:.6f}",
    ]


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__.splitlines()[0]).parse_args()
    torch.set_num_threads(1)
    cases = [
        ("the paper's (300)", 300, ModelSettings()),
        ("small (16)", 8, ModelSettings(stack_size=16, hidden_size=64)),
    ]
    header = ["Stack sizes", "loop, CPU ms", "batched, CPU ms", "speed-up", "loop's loss", "batched loss"]
    print_table(header, (compare(*case) for case in cases))
