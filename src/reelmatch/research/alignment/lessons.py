"""Teacher forcing: every state along the true actions is known beforehand, so it is laid out as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from reelmatch.aligners.neumatch.actions import Inventory, Move, replay
from reelmatch.aligners.neumatch.evidence import Evidence
from reelmatch.arrays import Bools, Floats, Ints
from reelmatch.research.alignment.examples import Elements


@dataclass(frozen=True, eq=False)
class Lesson:
    """One example's steps.

    The top of the matched stack changes while it gathers elements, so each match makes a new *version* of it.
    """

    elements: Sequence[Elements]
    left: Ints
    """[num_steps, num_sequences]: the heights of the input stacks."""
    measures: Floats
    """[num_steps, num_measures]."""
    legal: Bools
    """[num_steps, num_actions]."""
    taken: Ints
    """[num_steps]: the action that leads to the next step."""
    wanted: Ints
    """[num_steps]: the action to learn."""
    pointed: Ints
    """[num_steps]: the slot to learn, or -1."""
    version: Ints
    """[num_steps]: the version on top of the matched stack, or -1 while that is empty."""
    depth: Ints
    """[num_versions]: how many slots lie under each."""
    members: Sequence[Ints]
    """For each sequence, the versions' elements end to end."""
    counts: Ints
    """[num_versions, num_sequences]: how many elements each has."""

    @property
    def finals(self) -> Ints:
        """[num_slots]: each slot's last version, which is what later slots are pushed onto."""
        return np.flatnonzero(np.diff(self.depth, append=-1))


def lesson_of(
    evidence: Evidence, moves: Sequence[Move], inventory: Inventory, *, wanted: Sequence[Move] | None = None
) -> Lesson:
    """With `wanted`, the steps follow `moves`, which may be wrong, and teach what was best at each."""
    sizes = [len(elements) for elements in evidence.elements]
    *states, _ = everything = replay(sizes, moves)
    stacks = [after.matched for move, after in zip(moves, everything[1:], strict=True) if move.action.matches]
    tops = [stack[-1] for stack in stacks]
    number = {action: index for index, action in enumerate(inventory.actions)}
    return Lesson(
        elements=evidence.elements,
        left=np.array([state.left for state in states]),
        measures=evidence.measures(states),
        legal=np.array([inventory.legal(state) for state in states]),
        taken=np.array([number[move.action] for move in moves]),
        wanted=np.array([number[move.action] for move in wanted or moves]),
        pointed=np.array([move.slot for move in wanted or moves]),
        version=np.cumsum([-1, *(bool(move.action.matches) for move in moves[:-1])]),
        depth=np.array([len(stack) - 1 for stack in stacks], int),
        members=[np.fromiter(chain.from_iterable(top[k] for top in tops), int) for k in range(len(sizes))],
        counts=np.array([list(map(len, top)) for top in tops], int).reshape(-1, len(sizes)),
    )


def end_to_end(arrays: Sequence[Ints], sizes: Sequence[int]) -> Ints:
    """Join lessons' indices into things of `sizes` that are joined too. An index of -1 stays -1."""
    joined = np.concatenate(arrays)
    firsts = np.repeat(np.cumsum([0, *sizes[:-1]]), [len(array) for array in arrays])
    return np.where(joined < 0, -1, joined + firsts)


def padded(flat: Ints, lengths: Sequence[int]) -> Ints:
    """[num_lessons, longest], from rows that lie end to end. The padding is 0, and is never looked at."""
    table = np.zeros((len(lengths), max(lengths)), int)
    table[np.arange(table.shape[1]) < np.array(lengths)[:, None]] = flat
    return table


def places(lengths: Sequence[int]) -> tuple[Ints, Ints]:
    """For rows that lie end to end, each entry's row and its place in that row."""
    return np.nonzero(np.arange(max(lengths)) < np.array(lengths)[:, None])  # type: ignore[return-value]
