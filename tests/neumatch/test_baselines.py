"""The baselines, against brute force."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.aligners import baselines

tiny = st.builds(
    lambda seed, lines, clips: np.random.default_rng(seed).normal(size=(lines, clips)),
    st.integers(0, 10_000),
    st.integers(1, 3),
    st.integers(1, 5),
)


def every_path(line, clip):
    if (line, clip) == (0, 0):
        return [[(0, 0)]]
    before = [cell for cell in [(line - 1, clip), (line, clip - 1), (line - 1, clip - 1)] if min(cell) >= 0]
    return [[*path, (line, clip)] for cell in before for path in every_path(*cell)]


@given(tiny)
def test_dtw_finds_the_cheapest_path(distances):
    paths = every_path(distances.shape[0] - 1, distances.shape[1] - 1)
    cheapest = min(paths, key=lambda path: sum(distances[cell] for cell in path))
    assert list(zip(*np.nonzero(baselines.dynamic_time_warping(distances)), strict=True)) == cheapest


@given(tiny, st.floats(-1, 1), st.floats(-1, 2))
def test_drop_dtw_finds_the_cheapest_alignment(distances, clip_cost, line_cost):
    def cost(owners):
        kept = [line for line in owners if line >= 0]
        if any(first > second for first, second in pairwise(kept)):
            return np.inf
        clips = sum(distances[line, clip] if line >= 0 else clip_cost for clip, line in enumerate(owners))
        return clips + line_cost * (len(distances) - len(set(kept)))

    cheapest = min(map(cost, product(range(-1, len(distances)), repeat=distances.shape[1])))
    found = baselines.drop_dtw(distances, threshold=clip_cost, line_cost=line_cost)
    assert cost(found) == pytest.approx(cheapest)


def test_the_threshold_leaves_far_clips_unmatched():
    distances = np.array([[0.1, 0.9, 0.8, 0.2], [0.7, 0.8, 0.3, 0.6]])
    assert baselines.minimum_distance(distances, threshold=0.7).tolist() == [0, -1, 1, 0]
    assert baselines.along_path(
        baselines.dynamic_time_warping(distances), distances, threshold=0.7
    ).tolist() == [0, -1, 1, 1]


def test_canonical_directions_reach_the_canonical_correlations():
    rng = np.random.default_rng(0)
    a = rng.normal(size=(200, 3))
    b = a @ rng.normal(size=(3, 4)) + rng.normal(size=(200, 4))
    to_a, to_b = baselines.canonical_directions(a, b, ridge=0)
    found = [np.corrcoef(x, y)[0, 1] for x, y in zip((a @ to_a).T, (b @ to_b).T, strict=True)]
    basis_a, basis_b = (np.linalg.qr(x - x.mean(axis=0))[0] for x in (a, b))
    assert found == pytest.approx(np.linalg.svd(basis_a.T @ basis_b, compute_uv=False))


def test_ctw_aligns_sequences_whose_spaces_differ_where_dtw_cannot():
    rng = np.random.default_rng(1)
    lines = rng.normal(size=(30, 3))
    truth = np.repeat(np.arange(30), rng.integers(2, 5, size=30))
    clips = lines[truth] @ rng.normal(size=(3, 5))
    by_place = np.abs(np.linspace(0, 1, 30)[:, None] - np.linspace(0, 1, len(truth)))
    assert np.mean(baselines.dynamic_time_warping(by_place).argmax(axis=0) == truth) < 0.8
    assert np.mean(baselines.canonical_time_warping(lines, clips, by_place).argmax(axis=0) == truth) > 0.95


def test_time_is_shared_by_length_between_the_lead_in_and_the_lead_out():
    owners = baselines.by_length(np.array([10.0, 30.0]), np.ones(7), lead_in=1, lead_out=2)
    assert owners.tolist() == [-1, 0, 1, 1, 1, -1, -1]
