"""The oracle: from a true alignment to the actions that make it."""

from collections.abc import Iterator, Sequence
from random import Random

from reelmatch.aligners.neumatch.actions import NO_SLOT, Action, Inventory, Move, State
from reelmatch.aligners.neumatch.matching import Matching, Slot

NATURAL, PARTIAL, POINTING, STRANDING = range(4)
"""Correct moves, from the first choice to the last resort."""


def oracle(
    matching: Matching, sizes: Sequence[int], inventory: Inventory, *, random: Random | None = None
) -> list[Move] | None:
    """Moves that replay to `matching`, or None if the inventory cannot express it.

    Where several are correct, `random` picks one, as in the paper. Without it the choice is always the
    same, which is easier to learn. A move can be right for the tops and still lead nowhere, such as
    Match-Retain on a last clip when there is no Pop, so this is a depth-first search. It seldom turns back.
    """
    slots = {(stack, e): slot for slot in matching for stack, elements in enumerate(slot) for e in elements}

    def correct_moves(state: State) -> Iterator[Move]:
        wanted = [slots.get(top) for top in enumerate(state.tops)]
        ranked = [
            found
            for action, legal in zip(inventory.actions, inventory.legal(state), strict=True)
            if legal and (found := _ranked(action, state, wanted))
        ]
        if random:
            random.shuffle(ranked)
        return (move for _, move in sorted(ranked, key=lambda each: each[0]))

    start = State.initial(sizes)
    trail, moves, seen = [(start, correct_moves(start))], [], set()
    while trail and not trail[-1][0].done:
        state, options = trail[-1]
        if move := next(options, None):
            following = state.after(move)
            if (following.tops, following.homes) not in seen:
                seen.add((following.tops, following.homes))
                trail.append((following, correct_moves(following)))
                moves.append(move)
        else:
            trail.pop()
            del moves[-1:]
    return moves if trail else None


def _ranked(action: Action, state: State, wanted: list[Slot | None]) -> tuple[int, Move] | None:
    """The action as a move, with its rank, if it agrees with the true slots of the tops."""
    slot = wanted[(action.matches or action.pops)[0]]
    if slot is None:
        return None if action.matches or action.points else (NATURAL, Move(action))
    if action.points:
        place = _place_of(slot, state)
        return None if place == NO_SLOT else (POINTING, Move(action, place))

    placed = {stack for stack, home in enumerate(state.homes) if home != NO_SLOT and wanted[stack] is slot}
    if any(wanted[stack] is not slot for stack in action.matches):
        return None
    if placed.isdisjoint(action.matches or action.pops) and (not action.matches or _begun(slot, state)):
        return None

    placed.update(action.matches)
    waiting = [
        s for s, elements in enumerate(slot) if elements and elements[-1] >= state.tops[s] + (s in placed)
    ]
    if action.pops and waiting and placed.issubset(action.pops):
        return STRANDING, Move(action)
    partial = any(wanted[stack] is slot and stack not in placed for stack in range(len(wanted)))
    return PARTIAL if partial else NATURAL, Move(action)


def _begun(slot: Slot, state: State) -> bool:
    """Whether any of the slot's elements is on the matched stack."""
    stacks = zip(slot, state.tops, state.homes, strict=True)
    return any(elements and elements[0] < top + (home != NO_SLOT) for elements, top, home in stacks)


def _place_of(slot: Slot, state: State) -> int:
    for place, begun in enumerate(state.matched if _begun(slot, state) else ()):
        if any(some and some[0] in whole for some, whole in zip(begun, slot, strict=True)):
            return place
    return NO_SLOT
