"""The actions and the oracle, against listing every sequence of legal moves."""

from functools import cache
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.aligners.neumatch import actions as a
from reelmatch.aligners.neumatch.actions import Inventory, Move, State, replay
from reelmatch.aligners.neumatch.matching import matching_of, matching_of_owners, owners_of
from reelmatch.aligners.neumatch.oracle import oracle
from reelmatch.errors import DataError

BASIC_SUBSETS = [
    [action.name for action in subset]
    for size in range(1, 6)
    for subset in combinations(a.BASIC, size)
    if a.MATCH in subset
    or {a.MATCH_RETAIN_SENTENCE, a.POP_SENTENCE} <= set(subset)
    or {a.MATCH_RETAIN_CLIP, a.POP_CLIP} <= set(subset)
]
EXTENDED = [
    (["one-to-one", "match-with-history"], 2),
    (["one-to-many", "match-with-history"], 2),
    (["all", "match-with-history", "match-sentence-with-history"], 2),
    (["match-retain"], 2),
    (["match-retain"], 3),
    (["match-retain"], 4),
    (["match-retain", "match-with-history"], 3),
]
EVERY_INVENTORY = [(names, 2) for names in BASIC_SUBSETS] + EXTENDED


def legal_moves(inventory, state):
    return [
        Move(action, slot)
        for action, legal in zip(inventory.actions, inventory.legal(state), strict=True)
        for slot in (range(len(state.matched)) if action.points else [a.NO_SLOT])
        if legal
    ]


def reachable(inventory, state):
    if state.done:
        return {state.matching}
    return set().union(*(reachable(inventory, state.after(move)) for move in legal_moves(inventory, state)))


def assert_replays(matching, sizes, inventory, random=None):
    moves = oracle(matching, sizes, inventory, random=random)
    states = replay(sizes, moves)
    assert all(move in legal_moves(inventory, state) for move, state in zip(moves, states, strict=False))
    assert states[-1].done
    assert states[-1].matching == matching


@pytest.mark.parametrize(
    ("action", "tops", "matched"),
    [
        (a.POP_CLIP, (1, 0), ()),
        (a.POP_SENTENCE, (0, 1), ()),
        (a.MATCH, (1, 1), (((0,), (0,)),)),
        (a.MATCH_RETAIN_CLIP, (0, 1), (((0,), (0,)),)),
        (a.MATCH_RETAIN_SENTENCE, (1, 0), (((0,), (0,)),)),
    ],
)
def test_table_2(action, tops, matched):
    state = State.initial((3, 3)).after(Move(action))
    assert (state.tops, state.matched) == (tops, matched)


def test_table_7():
    steps = [a.Action(a.MATCH_RETAIN, (0, 1)), a.POP_CLIP, a.POP_SENTENCE, a.Action(a.MATCH_RETAIN, (1, 2))]
    state = replay((3, 3, 3), map(Move, steps))[-1]
    assert state.tops == (1, 1, 0)
    assert state.matched == (((0,), (0,), ()), ((), (1,), (0,)))


@pytest.mark.parametrize("names", BASIC_SUBSETS, ids="+".join)
def test_an_action_is_legal_exactly_when_the_stacks_can_still_be_emptied(names):
    inventory = Inventory.named(names)

    def leads_to_the_end(action, left):
        possible = all(left[stack] for stack in action.matches + action.pops)
        return possible and empties(tuple(n - (stack in action.pops) for stack, n in enumerate(left)))

    @cache
    def empties(left):
        return left == (0, 0) or any(leads_to_the_end(action, left) for action in inventory.actions)

    for left in product(range(5), repeat=2):
        assert inventory.can_empty(left) == empties(left)
        assert inventory.legal(State.initial(left)) == [leads_to_the_end(x, left) for x in inventory.actions]


@pytest.mark.parametrize(("names", "num_sequences"), EVERY_INVENTORY, ids=str)
def test_the_oracle_replays_to_random_alignments(names, num_sequences):
    inventory, random = Inventory.named(names, num_sequences=num_sequences), Random(0)
    possible = list(filter(inventory.can_empty, product(range(1, 10), repeat=num_sequences)))
    for sizes in random.choices(possible, k=25):
        state = State.initial(sizes)
        while not state.done:
            state = state.after(random.choice(legal_moves(inventory, state)))
        assert_replays(state.matching, sizes, inventory)
        assert_replays(state.matching, sizes, inventory, random)


@pytest.mark.parametrize("names", [*BASIC_SUBSETS, ["one-to-many", "match-with-history"]], ids="+".join)
def test_the_oracle_refuses_exactly_what_no_moves_can_make(names):
    inventory = Inventory.named(names)
    for sizes in [(3, 2), (2, 3), (2, 2)]:
        possible = reachable(inventory, State.initial(sizes))
        pairs = list(product(*map(range, sizes)))
        for matching in {matching_of(links) for n in range(7) for links in combinations(pairs, n)}:
            assert (oracle(matching, sizes, inventory) is not None) == (matching in possible)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 2)), min_size=1, max_size=30), st.randoms())
def test_any_ordered_owners_come_back_through_one_to_many_actions(clips, random):
    line, owners = 0, []
    for matched, step in clips:
        line += step
        owners.append(line if matched else -1)
    sizes = (len(owners), line + 2)
    moves = oracle(matching_of_owners(owners), sizes, Inventory.named(["one-to-many"]), random=random)
    assert owners_of(replay(sizes, moves)[-1].matching, len(owners)).tolist() == owners


def test_the_pointer_is_used_only_for_the_clip_that_goes_back():
    inventory = Inventory.named(["one-to-many", "match-with-history"])
    for seed in range(10):
        moves = oracle(matching_of_owners([0, 0, -1, 1, 2, 0, 2]), (7, 3), inventory, random=Random(seed))
        assert [move.slot for move in moves if move.action.points] == [0]


def test_random_picks_among_correct_sequences():
    matching, inventory = matching_of_owners([0, -1, 1]), Inventory.named(["one-to-many"])
    assert len({tuple(oracle(matching, (3, 2), inventory, random=Random(seed))) for seed in range(60)}) == 2


@pytest.mark.parametrize(
    ("names", "num_sequences", "message"),
    [
        (["mtach"], 2, "no action 'mtach'.*one-to-many"),
        (["pop-clip"], 2, "one that matches"),
        (["match-retain-sentence", "pop-clip"], 2, "never pop"),
        (["all"], 3, "needs the action 'match-retain'"),
        (["match", "match-with-history"], 2, "needs 'pop-clip'"),
        (["match-retain"], 7, "2 to 6 sequences"),
    ],
)
def test_a_bad_inventory_is_explained(names, num_sequences, message):
    with pytest.raises(DataError, match=message):
        Inventory.named(names, num_sequences=num_sequences)
