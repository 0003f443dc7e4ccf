"""The alignment actions (Tables 2 and 7), what they do to the stacks, and when each is legal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from reelmatch.aligners.neumatch.matching import CLIPS, LINES, Matching, Slot
from reelmatch.errors import DataError

NO_SLOT = -1
MAX_SEQUENCES = 6
"""Every pattern of Match-Retain's bits is scored, and their number doubles with each sequence."""


class Action(NamedTuple):
    name: str
    matches: tuple[int, ...] = ()
    """The stacks whose tops are matched with each other, and go to the matched stack."""
    pops: tuple[int, ...] = ()
    """The stacks that lose their tops."""
    points: bool = False
    """Whether the popped element joins a slot of the matched stack, which the pointer chooses."""


POP_CLIP = Action("pop-clip", pops=(CLIPS,))
POP_SENTENCE = Action("pop-sentence", pops=(LINES,))
MATCH = Action("match", (CLIPS, LINES), pops=(CLIPS, LINES))
MATCH_RETAIN_CLIP = Action("match-retain-clip", (CLIPS, LINES), pops=(LINES,))
MATCH_RETAIN_SENTENCE = Action("match-retain-sentence", (CLIPS, LINES), pops=(CLIPS,))
MATCH_WITH_HISTORY = Action("match-with-history", pops=(CLIPS,), points=True)
MATCH_SENTENCE_WITH_HISTORY = Action("match-sentence-with-history", pops=(LINES,), points=True)

BASIC = (MATCH, MATCH_RETAIN_SENTENCE, MATCH_RETAIN_CLIP, POP_SENTENCE, POP_CLIP)
WITH_HISTORY = (MATCH_WITH_HISTORY, MATCH_SENTENCE_WITH_HISTORY)
MATCH_RETAIN = "match-retain"
"""Appendix A's parameterised action, for any number of sequences. It brings a Pop for each of them."""

SUBSETS = {
    "one-to-one": (POP_CLIP, MATCH),
    "one-to-one-unmatched-sentences": (POP_CLIP, POP_SENTENCE, MATCH),
    "one-to-many": (POP_CLIP, POP_SENTENCE, MATCH_RETAIN_SENTENCE),
    "many-to-one": (POP_CLIP, POP_SENTENCE, MATCH_RETAIN_CLIP),
    "all": BASIC,
}


class Move(NamedTuple):
    action: Action
    slot: int = NO_SLOT
    """The pointer's q, for an action that points."""


class State(NamedTuple):
    """The stacks, as places in the sequences. What the LSTMs make of them is kept apart."""

    sizes: tuple[int, ...]
    tops: tuple[int, ...]
    """Each input stack's top: how many of its elements have been popped."""
    homes: tuple[int, ...]
    """The slot that each top is in already, having been retained, or `NO_SLOT`."""
    matched: tuple[Slot, ...] = ()
    """The matched stack, with its top last."""
    recalled: tuple[tuple[int, int, int], ...] = ()
    """The (slot, stack, element) of each match with history. These leave the matched stack as it was."""

    @classmethod
    def initial(cls, sizes: Sequence[int]) -> "State":
        return cls(tuple(sizes), (0,) * len(sizes), (NO_SLOT,) * len(sizes))

    @property
    def left(self) -> list[int]:
        return [size - top for size, top in zip(self.sizes, self.tops, strict=True)]

    @property
    def done(self) -> bool:
        return self.tops == self.sizes

    @property
    def matching(self) -> Matching:
        slots = [[list(elements) for elements in slot] for slot in self.matched]
        for slot, stack, element in self.recalled:
            slots[slot][stack].append(element)
        return frozenset(tuple(tuple(sorted(elements)) for elements in slot) for slot in slots)

    def after(self, move: Move) -> "State":
        action = move.action
        tops, homes, matched, recalled = list(self.tops), list(self.homes), self.matched, self.recalled
        if action.matches:
            if all(homes[stack] == NO_SLOT for stack in action.matches):
                matched += (((),) * len(tops),)
            slot = list(matched[-1])
            for stack in action.matches:
                if homes[stack] == NO_SLOT:
                    slot[stack] += (tops[stack],)
                    homes[stack] = len(matched) - 1
            matched = (*matched[:-1], tuple(slot))
        for stack in action.pops:
            if action.points:
                recalled += ((move.slot, stack, tops[stack]),)
            tops[stack] += 1
            homes[stack] = NO_SLOT
        return State(self.sizes, tuple(tops), tuple(homes), matched, recalled)


def replay(sizes: Sequence[int], moves: Iterable[Move]) -> list[State]:
    """The state before each move, and the one after the last."""
    states = [State.initial(sizes)]
    for move in moves:
        states.append(states[-1].after(move))
    return states


@dataclass(frozen=True)
class Inventory:
    """The actions that a model chooses among, in the order that the oracle prefers them."""

    actions: tuple[Action, ...]

    @classmethod
    def named(cls, names: Iterable[str], *, num_sequences: int = 2) -> "Inventory":
        """From any mix of actions' names and subsets' names."""
        if not 2 <= num_sequences <= MAX_SEQUENCES:
            raise DataError(f"NeuMATCH aligns 2 to {MAX_SEQUENCES} sequences, not {num_sequences}.")
        parameterised = _parameterised(num_sequences)
        known = SUBSETS | {MATCH_RETAIN: parameterised} | {a.name: (a,) for a in BASIC + WITH_HISTORY}
        chosen: set[Action] = set()
        for name in names:
            if name not in known:
                raise DataError(f"There is no action {name!r}. Choose from {', '.join(known)}.")
            chosen.update(known[name])
        if num_sequences > 2 and not chosen.issuperset(parameterised):
            raise DataError(f"Aligning {num_sequences} sequences needs the action {MATCH_RETAIN!r}.")
        if not any(action.matches for action in chosen):
            raise DataError("The actions must include one that matches two stacks' tops.")
        for action, pop in zip(WITH_HISTORY, (POP_CLIP, POP_SENTENCE), strict=True):
            if action in chosen and pop not in chosen:
                raise DataError(f"The action {action.name!r} needs {pop.name!r} beside it.")
        ordered = sorted(dict.fromkeys(BASIC + parameterised + WITH_HISTORY), key=lambda a: not a.matches)
        inventory = cls(tuple(action for action in ordered if action in chosen))
        if not inventory.can_empty((1,) * num_sequences):
            raise DataError(f"The actions {inventory} never pop the element that they retain.")
        return inventory

    def __str__(self) -> str:
        return ", ".join(self.kinds)

    @cached_property
    def kinds(self) -> list[str]:
        """The actions' names. Every pattern of Match-Retain's bits is of one kind."""
        return list(dict.fromkeys(action.name for action in self.actions))

    @cached_property
    def points(self) -> bool:
        return any(action.points for action in self.actions)

    @cached_property
    def _pops_freely(self) -> bool:
        return POP_CLIP in self.actions and POP_SENTENCE in self.actions

    def can_empty(self, left: Sequence[int]) -> bool:
        """Whether the actions can use up stacks of these heights."""
        if self._pops_freely:
            return True
        clips, lines = left
        pops_clips, pops_lines = POP_CLIP in self.actions, POP_SENTENCE in self.actions
        if not clips or not lines:
            return (not clips or pops_clips) and (not lines or pops_lines)
        thins_clips = pops_clips or MATCH_RETAIN_SENTENCE in self.actions
        thins_lines = pops_lines or MATCH_RETAIN_CLIP in self.actions
        if MATCH in self.actions:
            return clips == lines or (thins_clips if clips > lines else thins_lines)
        return (thins_clips and pops_lines) or (thins_lines and pops_clips)

    def legal(self, state: State) -> list[bool]:
        """For each action, whether it can be done now and leaves a way to finish."""
        left = state.left
        return [self._allows(action, state, left) for action in self.actions]

    def _allows(self, action: Action, state: State, left: list[int]) -> bool:
        if not all(left[stack] for stack in action.matches + action.pops):
            return False
        if action.points and not (state.matched and state.homes[action.pops[0]] == NO_SLOT):
            return False
        if action.name == MATCH_RETAIN:  # It must add an element, to a new slot or to the top one.
            homes = {state.homes[stack] for stack in action.matches}
            return NO_SLOT in homes and homes <= {NO_SLOT, len(state.matched) - 1}
        return self._pops_freely or self.can_empty([n - (s in action.pops) for s, n in enumerate(left)])


def _parameterised(num_sequences: int) -> tuple[Action, ...]:
    stacks = range(num_sequences)
    patterns = [bits for size in range(num_sequences, 1, -1) for bits in combinations(stacks, size)]
    pops = [POP_CLIP, POP_SENTENCE, *(Action(f"pop-{stack + 1}", pops=(stack,)) for stack in stacks[2:])]
    return (*(Action(MATCH_RETAIN, bits) for bits in patterns), *pops)
