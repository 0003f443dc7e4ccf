"""A trained scorer of pairs of shots, and its file. It runs on NumPy alone, and the file holds no code."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from reelmatch.arrays import Arrays, Floats, Ints, unit
from reelmatch.errors import DataError, OutputError
from reelmatch.files import PathLike, replacing
from reelmatch.matchcut.neighbours import Exclude, Pairs, top_pairs, top_pairs_by

FORMAT = "reelmatch scorer 1"
LEAKY_SLOPE = 0.01
MOST_CLASSIFIED_PAIRS = 20_000_000
"""A classifier must look at every pair by itself. This is a self-join of 6,325 shots."""
TILE = 48

AGGREGATORS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "mean": lambda first, second: (first + second) / 2,
    "concat": lambda first, second: np.concatenate([first, second], axis=-1),
    "abs_diff": lambda first, second: np.abs(first - second),
}
"""Experiment 1's ways to make one vector of two shots' embeddings."""


@dataclass(frozen=True, eq=False)
class Scorer:
    """Experiment 1's classifier of a pair, or experiment 2's metric."""

    kind: str
    """The kind of match cut that it was trained on."""
    encoder: str
    """The embeddings that it reads."""
    aggregator: str | None
    """How a classifier joins the two shots. None for a metric."""
    arrays: Arrays
    """`centre` and `scale` standardise the input. A network has `weight0` [in, out], `bias0` and so on.
    Trees have `roots`, `bias`, and for each node `feature`, `value` (its threshold, or a leaf's logit)
    and `children` [nodes, 2], which for a leaf is itself."""

    @property
    def width(self) -> int:
        """The length of one shot's embedding."""
        return len(self.arrays["centre"]) // (2 if self.aggregator == "concat" else 1)

    def score(self, first: Floats, second: Floats) -> Floats:
        """[n], from 0 to 1, for two arrays of [n, width]: a probability, or a metric's (1 + cosine) / 2."""
        if self.aggregator is None:
            return _from_cosine(np.einsum("ij,ij->i", self.project(first), self.project(second)))
        joined = self._standardised(AGGREGATORS[self.aggregator](self._checked(first), self._checked(second)))
        logits = self._trees(joined) if "roots" in self.arrays else self._network(joined, slope=0)[:, 0]
        # In float64: in float32 the best pairs would all round to 1, and lose their order.
        return np.exp(-np.logaddexp(0, -logits.astype(np.float64)))

    def project(self, embeddings: Floats) -> Floats:
        """A metric's unit vectors for [n, width] embeddings. Shots that match lie close together."""
        return unit(self._network(self._standardised(self._checked(embeddings)), slope=LEAKY_SLOPE))

    def top_pairs(
        self, embeddings: Floats, others: Floats | None = None, *, top: int, exclude: Exclude | None = None
    ) -> Pairs:
        """The best pairs by `score`. Arguments are those of `neighbours.top_pairs`."""
        if self.aggregator is None:
            projected = None if others is None else self.project(others)
            found = top_pairs(self.project(embeddings), projected, top=top, exclude=exclude)
            return Pairs(found.first, found.second, _from_cosine(found.scores))
        size, num_others = len(embeddings), None if others is None else len(others)
        num_pairs = math.comb(size, 2) if num_others is None else size * num_others
        if num_pairs > MOST_CLASSIFIED_PAIRS:
            raise DataError(
                f"This scorer is a classifier, which ranks up to {MOST_CLASSIFIED_PAIRS:,} pairs, and the "
                f'footage has {num_pairs:,}. Train one with models = ["metric"], which has no limit.'
            )
        right = embeddings if others is None else others

        def score_all(rows: Ints, columns: Ints) -> Floats:
            first, second = np.repeat(rows, len(columns)), np.tile(columns, len(rows))
            return self.score(embeddings[first], right[second]).reshape(len(rows), len(columns))

        return top_pairs_by(score_all, size, num_others, top=top, exclude=exclude, tile=TILE)

    def save(self, path: Path) -> None:
        """Write a safetensors file, whatever the suffix."""
        facts = {"format": FORMAT, "kind": self.kind, "encoder": self.encoder}
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        try:
            with replacing(path) as partial:
                partial.write_bytes(save(arrays, facts | {"aggregator": self.aggregator or ""}))
        except OSError as error:
            raise OutputError(f"Cannot write {path}: {error.strerror}.") from error

    def _checked(self, embeddings: Floats) -> Floats:
        if embeddings.shape[1] != self.width:
            raise DataError(
                f"The scorer reads {self.encoder} embeddings of {self.width} numbers, "
                f"and these have {embeddings.shape[1]}. Train it again on these."
            )
        return embeddings.astype(np.float32, copy=False)

    def _standardised(self, x: Floats) -> Floats:
        return (x - self.arrays["centre"]) / self.arrays["scale"]

    def _network(self, x: Floats, *, slope: float) -> Floats:
        x = x @ self.arrays["weight0"] + self.arrays["bias0"]
        for layer in range(1, sum(name.startswith("weight") for name in self.arrays)):
            x = np.maximum(x, slope * x) @ self.arrays[f"weight{layer}"] + self.arrays[f"bias{layer}"]
        return x

    def _trees(self, x: Floats) -> Floats:
        """Walk every tree for every row at once, until all stand on leaves."""
        feature, value, children = (self.arrays[name] for name in ("feature", "value", "children"))
        nodes = np.tile(self.arrays["roots"], (len(x), 1))
        while True:
            goes_right = np.take_along_axis(x, feature[nodes], axis=1) >= value[nodes]
            below = children.ravel()[2 * nodes + goes_right]
            if (below <= nodes).all():
                return value[nodes].sum(axis=1) + self.arrays["bias"]
            nodes = np.maximum(below, nodes)  # Children come after their parents, so the walk must end.


def _from_cosine(cosines: Floats) -> Floats:
    return np.clip((1 + cosines) / 2, 0, 1)


def load_scorer(path: PathLike) -> Scorer:
    """Read a file that `reelmatch train` wrote."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise DataError(
            f"There is no scorer file at {file}. `reelmatch train` writes one, named KIND.scorer."
        )
    try:
        with safe_open(file, "numpy") as stored:
            facts, arrays = stored.metadata() or {}, {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        if facts["format"] != FORMAT:
            raise DataError(
                f"{file} has the format {facts['format']!r}, and this reelmatch reads {FORMAT!r}."
            )
        scorer = Scorer(facts["kind"], facts["encoder"], facts["aggregator"] or None, arrays)
        _try_out(scorer)
    except (OSError, SafetensorError, LookupError, TypeError, ValueError) as error:
        raise DataError(f"{file} is not a scorer that `reelmatch train` wrote, or it is damaged.") from error
    return scorer


def _try_out(scorer: Scorer) -> None:
    """Raise now whatever a damaged scorer would raise, or get wrong, after the footage was indexed."""
    arrays = scorer.arrays
    if not all(np.isfinite(array).all() for array in arrays.values()) or (arrays["scale"] <= 0).any():
        raise ValueError("a number is out of range")
    if "roots" in arrays:
        nodes = np.union1d(arrays["roots"], arrays["children"])
        for table in arrays["value"], arrays["children"], arrays["centre"][arrays["feature"]]:
            table.take(nodes, axis=0)
    blank = np.zeros((2, scorer.width), np.float32)
    scorer.score(blank, blank)
