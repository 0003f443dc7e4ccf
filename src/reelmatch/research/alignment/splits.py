"""Split examples into training, validation and test sets, with each group whole on one side."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reelmatch.errors import DataError
from reelmatch.research.alignment.examples import Example


class Split(NamedTuple):
    train: list[Example]
    validation: list[Example]
    test: list[Example]


def split_by_group(
    examples: Sequence[Example],
    seed: int,
    *,
    validation: float = 0.1,
    test: float = 0.1,
    folds: int | None = None,
) -> Split:
    """The data's own split, if any. Otherwise by shares of the examples, or by `folds` for the test."""
    if any(example.split for example in examples):
        sides = _given_sides(examples)
    else:
        sizes = Counter(example.group for example in examples)
        if len(sizes) < (folds or 3):
            raise DataError(
                f"A split needs {folds or 3} groups of examples or more; the data have {len(sizes)}."
            )
        rng = np.random.default_rng(seed // folds if folds else seed)
        groups = sorted(sizes)
        left = {groups[index]: sizes[groups[index]] for index in rng.permutation(len(groups))}
        tested = _fold(left, seed % folds, folds) if folds else _take(left, test * len(examples), spare=2)
        left = {group: size for group, size in left.items() if group not in tested}
        validated = _take(left, validation * len(examples), spare=1)
        sides = (
            dict.fromkeys(left, "train")
            | dict.fromkeys(validated, "validation")
            | dict.fromkeys(tested, "test")
        )
    return Split(
        *([example for example in examples if sides[example.group] == side] for side in Split._fields)
    )


def _given_sides(examples: Sequence[Example]) -> dict[str, str]:
    sides: dict[str, str] = {}
    for example in examples:
        if example.split is None:
            example.refuse("it has no split, though other examples have")
        if sides.setdefault(example.group, example.split) != example.split:
            example.refuse(f"it is in the {example.split} set, and others of its group are not")
    for side in Split._fields:
        if side not in sides.values():
            raise DataError(f"The data's own split has no {side} set.")
    return sides


def _take(sizes: dict[str, int], room: float, *, spare: int) -> list[str]:
    """In order, the groups that still fit; or else the smallest. It leaves `spare` groups."""
    taken = []
    for group, size in sizes.items():
        if size <= round(room):
            taken.append(group)
            room -= size
    return taken[: len(sizes) - spare] or [min(sizes, key=sizes.__getitem__)]


def _fold(sizes: dict[str, int], fold: int, folds: int) -> list[str]:
    """Largest first, each group joins the smallest fold."""
    members: list[list[str]] = [[] for _ in range(folds)]
    totals = [0] * folds
    for group in sorted(sizes, key=sizes.__getitem__, reverse=True):
        smallest = totals.index(min(totals))
        members[smallest].append(group)
        totals[smallest] += sizes[group]
    return members[fold]
