from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from reelmatch.arrays import unit
from reelmatch.matchcut import heuristics, setups
from reelmatch.matchcut.variety import varied

seeds = st.integers(0, 10_000)


def crowd(rng):
    count = rng.integers(1, 4)
    labels = rng.permutation(np.arange(36) % (count + 2)).reshape(6, 6)
    return labels == np.arange(count)[:, None, None]


def test_h1_asks_for_equal_counts():
    assert heuristics.equal_counts([1, 2], [2, 1, 1]).tolist() == [[0, 1, 1], [1, 0, 0]]


@given(seeds)
def test_h2_and_h4_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    masks, flows = rng.random((5, 6, 6)) < 0.5, rng.normal(size=(5, 3, 4, 2))
    for score, values, distance in (
        (heuristics.mask_iou, masks, "jaccard"),
        (heuristics.cosine, flows, "cosine"),
    ):
        rows = values.reshape(5, -1)
        assert score(values[:2], values[2:]) == pytest.approx(
            1 - cdist(rows[:2], rows[2:], distance), abs=1e-5
        )


@given(seeds)
def test_h3_is_the_best_of_every_assignment(seed):
    rng = np.random.default_rng(seed)
    shots = [crowd(rng) for _ in range(6)]

    def by_listing(one, other):
        few, many = sorted([one, other], key=len)
        paired = max((few & many[list(order)]).sum() for order in permutations(range(len(many)), len(few)))
        return paired / (one.any(0) | other.any(0)).sum()

    expected = [[by_listing(one, other) for other in shots[2:]] for one in shots[:2]]
    assert heuristics.instance_iou(shots[:2], shots[2:]) == pytest.approx(np.array(expected))


@given(seeds, st.integers(1, 40))
def test_duplicates_are_connected_components_named_by_their_earliest(seed, block):
    vectors = unit(np.random.default_rng(seed).normal(size=(30, 3)))
    labels = connected_components(vectors @ vectors.T >= 0.9)[1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(setups, "BLOCK", block)
        assert setups.duplicate_groups(vectors, cosine=0.9).tolist() == [
            labels.tolist().index(label) for label in labels
        ]


@given(seeds, st.integers(1, 12))
def test_two_shots_are_as_alike_as_their_most_alike_clips(seed, block):
    rng = np.random.default_rng(seed)
    embeddings, glances = unit(rng.normal(3, 1, (10, 768))), rng.integers(0, 256, (10, 9, 16, 3))
    looks = setups.looks_of(embeddings, glances, rng.random((10, 56, 56)) < 0.3)
    shots = np.array([0, 0, 0, 1, 2, 2, 3, 3, 3, 3])
    clips = setups.likeness(looks, looks)
    expected = [[clips[np.ix_(shots == one, shots == other)].max() for other in range(4)] for one in range(4)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(setups, "BLOCK", block)
        assert setups.shot_likeness(looks, shots, np.ones(10, bool)) == pytest.approx(
            np.array(expected), abs=1e-5
        )


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(6, 9)).flatmap(st.permutations), min_size=1))
def test_no_setup_fills_a_list(pairs):
    pairs = np.array(pairs)
    kept = pairs[varied(*pairs.T, top=6)]
    assert kept[0].tolist() == pairs[0].tolist()
    assert len({frozenset(pair) for pair in kept.tolist()}) == len(kept) <= 6
    assert np.bincount(kept.ravel()).max() <= 2
