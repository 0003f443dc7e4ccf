"""Labelled pairs of shots, wherever they came from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints
from reelmatch.errors import DataError
from reelmatch.matchcut.agreement import majority

SPLITS = ("train", "validation", "test")


class Shot(NamedTuple):
    film: str
    number: int


@dataclass(frozen=True)
class Pair:
    first: Shot
    second: Shot
    votes: dict[str, bool]
    split: str | None = None
    heuristics: Mapping[str, float] = field(default_factory=dict)
    """The score from each heuristic that proposed the pair."""


class Vote(NamedTuple):
    """One annotator's answer on one pair."""

    source: str
    """Where it was read, for messages."""
    first: Shot
    second: Shot
    annotator: str
    match: bool
    split: str | None = None


def pairs_from(votes: Iterable[Vote]) -> list[Pair]:
    """Bring together the votes on each pair."""
    pairs: dict[tuple[Shot, Shot], Pair] = {}
    for vote in votes:
        pair = pairs.setdefault((vote.first, vote.second), Pair(vote.first, vote.second, {}, vote.split))
        if pair.votes.setdefault(vote.annotator, vote.match) != vote.match:
            raise DataError(
                f"{vote.source}: this pair of shots already has the opposite label. "
                "If two people judged it, name them in a column headed annotator."
            )
    return list(pairs.values())


class Examples:
    """The pairs that have a majority, as parallel arrays."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self.pairs = [pair for pair in pairs if majority(pair.votes) is not None]
        self.labels: Bools = np.array([majority(pair.votes) for pair in self.pairs], bool)
        self.shots = sorted({shot for pair in self.pairs for shot in (pair.first, pair.second)})

    @cached_property
    def rows(self) -> Ints:
        """[num_pairs, 2]: each pair's places in `shots`."""
        places = {shot: place for place, shot in enumerate(self.shots)}
        return np.array([(places[pair.first], places[pair.second]) for pair in self.pairs]).reshape(-1, 2)


def average_precision(labels: Bools, scores: Floats) -> float:
    """The mean, over the positives, of the precision among all pairs that score at least as high."""
    ranked, positives = np.sort(scores), np.sort(scores[labels])
    hits = len(positives) - np.searchsorted(positives, positives)
    return float(np.mean(hits / (len(ranked) - np.searchsorted(ranked, positives))))
