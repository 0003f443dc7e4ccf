"""Two made-up tasks that need Appendix A. Each sequence is written in a noisy code of its own."""

import numpy as np

from reelmatch.aligners.neumatch.matching import matching_of, matching_of_owners
from reelmatch.aligners.sequences import UNMATCHED
from reelmatch.arrays import Floats, Ints
from reelmatch.research.alignment.examples import Example

DIM = 12
NOISE = 0.2
SYMBOLS = 10
CARRIERS = np.array([[1, 1, 1], [1, 0, 1], [0, 1, 1]], bool)
CARRIER_CHANCES = (0.4, 0.3, 0.3)
"""How often an event is in each subset of the clips, the lines and the sounds."""


def _noisy(codes: Floats, rng: np.random.Generator) -> Floats:
    return (codes + rng.normal(scale=NOISE, size=codes.shape)).astype(np.float32)


def three_sequences(size: int) -> list[Example]:
    """At each event two clocks jump by unrelated steps. Clips show one, lines the other, sounds both."""
    rng = np.random.default_rng(0)
    seen, said, heard = rng.normal(size=(3, 2, DIM))
    examples = []
    for number in range(size):
        count = rng.integers(6, 11)
        clocks = rng.uniform(1, 3, size=(count, 2)).cumsum(axis=0) + rng.uniform(-15, -5, size=2)
        carried = CARRIERS[rng.choice(len(CARRIERS), count, p=CARRIER_CHANCES)]
        carried[rng.integers(count)] = True
        codes = (clocks[:, :1] @ seen[:1], clocks[:, 1:] @ said[1:], clocks @ heard)
        elements = [_noisy(rows[kept], rng) for rows, kept in zip(codes, carried.T, strict=True)]
        links = np.where(carried, carried.cumsum(axis=0) - 1, UNMATCHED)
        examples.append(Example.of(str(number), elements, matching_of(links)))
    return examples


def flashbacks(size: int) -> list[Example]:
    """Each line has one or two clips, in order. Between lines a clip may go back, or show nothing said."""
    rng = np.random.default_rng(0)
    seen, said = rng.normal(size=(2, SYMBOLS, DIM))
    examples = []
    for number in range(size):
        symbols, num_lines = rng.permutation(SYMBOLS), int(rng.integers(5, SYMBOLS - 1))
        owners = _with_flashbacks(num_lines, rng)
        elements = [_noisy(seen[symbols[owners]], rng), _noisy(said[symbols[:num_lines]], rng)]
        examples.append(Example.of(str(number), elements, matching_of_owners(owners)))
    return examples


def _with_flashbacks(num_lines: int, rng: np.random.Generator) -> Ints:
    owners: list[int] = []
    for line in range(num_lines):
        owners += [line] * rng.integers(1, 3)
        if line and rng.random() < 0.5:
            owners.append(int(rng.integers(line)))
        if rng.random() < 0.15:
            owners.append(UNMATCHED)  # As an index, the last symbol, which no line has.
    return np.array(owners)
