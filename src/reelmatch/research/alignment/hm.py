"""Section 4.1's semi-synthetic sets, HM-0, HM-1 and HM-2, from any ordered pairs of clips and sentences."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from reelmatch.aligners.neumatch.matching import CLIPS, LINES, matching_of_owners
from reelmatch.aligners.sequences import UNMATCHED
from reelmatch.arrays import Floats, unit
from reelmatch.errors import DataError
from reelmatch.research.alignment.examples import Example

MAX_GAP = 3
CANDIDATES = 10
MAX_PIECES = 5


class Pair(NamedTuple):
    parts: Floats
    """[num_parts, dim]: the clip, in the finest parts that there are features for."""
    seconds: Floats
    line: int
    """Or `UNMATCHED`."""

    @property
    def whole(self) -> Floats:
        return self.seconds @ self.parts / self.seconds.sum()


def pairs_of(example: Example) -> list[Pair]:
    """Each line that has clips, with them as its clip's parts. What is unmatched is left out."""
    if len(example.elements) != 2:
        example.refuse("the HM sets are made from two sequences")
    slots = sorted(example.matching, key=lambda slot: slot[LINES])
    if not slots:
        example.refuse("it has no matches to make pairs of")
    clips, seconds = example.elements[CLIPS], example.clip_seconds
    return [Pair(clips[list(own)], seconds[list(own)], lines[0]) for own, lines in slots]


def _places(length: int, rng: np.random.Generator, *, step: int) -> list[int]:
    """Places under `length`, each 0 to 3 elements on from the last one and its `step`."""

    def endless() -> Iterator[int]:
        place = -step
        while True:
            place += step + int(rng.integers(MAX_GAP + 1))
            yield place

    return list(takewhile(lambda place: place < length, endless()))


def insert_confounders(pairs: list[Pair], foreign: Sequence[Pair], rng: np.random.Generator) -> list[Pair]:
    """HM-1: at each place, of ten clips from other films, the one most like its neighbours."""
    result = list(pairs)
    for place in reversed(_places(len(pairs) + 1, rng, step=0)):
        neighbours = unit(np.array([pair.whole for pair in pairs[max(place - 1, 0) : place + 1]]))
        candidates = [foreign[index] for index in rng.integers(len(foreign), size=CANDIDATES)]
        likeness = unit(np.array([pair.whole for pair in candidates])) @ neighbours.sum(axis=0)
        result.insert(place, candidates[likeness.argmax()]._replace(line=UNMATCHED))
    return result


def delete_sentences(pairs: list[Pair], rng: np.random.Generator) -> list[Pair]:
    """HM-2: some clips lose their sentences. One sentence always stays."""
    deleted = _places(len(pairs), rng, step=1)[: len(pairs) - 1]
    return [pair._replace(line=UNMATCHED) if place in deleted else pair for place, pair in enumerate(pairs)]


def divide(pair: Pair, rng: np.random.Generator) -> list[Pair]:
    """HM-0: one to five smaller clips, as far as the clip's parts allow."""
    num_cuts = min(int(rng.integers(MAX_PIECES)), len(pair.parts) - 1)
    cuts = np.sort(rng.choice(np.arange(1, len(pair.parts)), num_cuts, replace=False))
    pieces = zip(np.split(pair.parts, cuts), np.split(pair.seconds, cuts), strict=True)
    return [Pair(parts, seconds, pair.line) for parts, seconds in pieces]


def _each_part(pair: Pair, _: np.random.Generator) -> list[Pair]:
    return [Pair(pair.parts[[part]], pair.seconds[[part]], pair.line) for part in range(len(pair.parts))]


def _undivided(pair: Pair, _: np.random.Generator) -> list[Pair]:
    return [pair]


DIVISIONS = {"random": divide, "parts": _each_part, "none": _undivided}


def generate(
    examples: Sequence[Example], variant: str, rng: np.random.Generator, *, division: str
) -> list[Example]:
    """One draw of "HM-0", "HM-1" or "HM-2". Confounders come from the other groups among `examples`.

    `division` is "random", "none" for one-to-one sets, or "parts" where a clip has one to five parts already.
    """
    everything = [pairs_of(example) for example in examples]
    foreign: dict[str, list[Pair]] = {}
    drawn = []
    for example, pairs in zip(examples, everything, strict=True):
        if variant == "HM-1":
            if example.group not in foreign:
                others = (
                    own for e, own in zip(examples, everything, strict=True) if e.group != example.group
                )
                foreign[example.group] = [pair for own in others for pair in own]
            if not foreign[example.group]:
                raise DataError(
                    f"HM-1 needs clips from another group than {example.name!r}'s in the same split."
                )
            pairs = insert_confounders(pairs, foreign[example.group], rng)
        elif variant == "HM-2":
            pairs = delete_sentences(pairs, rng)
        drawn.append(_joined(example, [piece for pair in pairs for piece in DIVISIONS[division](pair, rng)]))
    return drawn


def _joined(source: Example, pieces: list[Pair]) -> Example:
    kept = sorted({piece.line for piece in pieces} - {UNMATCHED})
    owners = [kept.index(piece.line) if piece.line in kept else UNMATCHED for piece in pieces]
    elements: tuple[Any, ...] = (
        np.array([piece.whole for piece in pieces], np.float32),
        source.elements[LINES][kept],
    )
    seconds = np.array([piece.seconds.sum() for piece in pieces])
    starts_shot = np.ones(len(pieces), bool)  # Marking where a clip was divided would give the answer away.
    return Example(
        source.name,
        source.group,
        elements,
        matching_of_owners(owners),
        source.line_lengths[kept],
        seconds,
        starts_shot,
    )
