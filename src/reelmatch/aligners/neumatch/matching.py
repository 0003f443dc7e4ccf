"""Which elements of two or more sequences belong together."""

from collections.abc import Iterable, Sequence

import numpy as np

from reelmatch.aligners.sequences import UNMATCHED
from reelmatch.arrays import Bools, Ints

CLIPS, LINES = 0, 1
"""The first two sequences. Any others follow them."""

Slot = tuple[tuple[int, ...], ...]
"""Elements that are matched with each other: for each sequence, their places in it, rising."""

Matching = frozenset[Slot]
"""An alignment. An element that is in no slot is unmatched."""


def matching_of(links: Iterable[Sequence[int]]) -> Matching:
    """A link has an element of each sequence, or `UNMATCHED`. Links that share an element share a slot."""
    slots: dict[tuple[int, int], frozenset[tuple[int, int]]] = {}
    num_sequences = 0
    for link in links:
        num_sequences = len(link)
        members = {(stack, int(element)) for stack, element in enumerate(link) if element != UNMATCHED}
        if len(members) > 1:
            joined = frozenset(members).union(*(slots.get(member, ()) for member in members))
            slots.update(dict.fromkeys(joined, joined))
    return frozenset(
        tuple(tuple(sorted(e for s, e in slot if s == stack)) for stack in range(num_sequences))
        for slot in set(slots.values())
    )


def matching_of_owners(owners: Iterable[int]) -> Matching:
    """From each clip's line, or `UNMATCHED`."""
    return matching_of(enumerate(owners))


def owners_of(matching: Matching, num_clips: int) -> Ints:
    """[num_clips]: each clip's line, the first if it has several, or `UNMATCHED`."""
    owners = np.full(num_clips, UNMATCHED)
    for slot in matching:
        if slot[LINES]:
            owners[list(slot[CLIPS])] = slot[LINES][0]
    return owners


def grid_of(matching: Matching, num_clips: int, num_lines: int) -> Bools:
    """[num_lines, num_clips]: whether the two are matched."""
    grid = np.zeros((num_lines, num_clips), bool)
    for slot in matching:
        for line in slot[LINES]:
            grid[line, list(slot[CLIPS])] = True
    return grid
