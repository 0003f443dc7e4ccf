"""The lattice against listing every path of tiny cases."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.aligners.lattice import Scores, best_path, best_runs, log_total, posterior


@st.composite
def tiny_scores(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    num_lines, num_clips = draw(st.integers(1, 4)), draw(st.integers(1, 7))
    width, longest = draw(st.integers(1, num_clips)), draw(st.integers(1, 4))
    runs = rng.normal(0, 2, (num_lines, longest, width))
    if draw(st.booleans()):
        runs = runs.round()  # Ties.
    firsts = np.sort(rng.integers(0, num_clips - width + 1, num_lines))
    return Scores(runs, firsts, rng.normal(size=(2, num_clips + 1)))


def every_path(scores, line=0, free_from=0):
    """Each path as a tuple of (line, start, end)."""
    num_lines, longest, width = scores.runs.shape
    if line == num_lines:
        yield ()
        return
    yield from every_path(scores, line + 1, free_from)
    first = scores.firsts[line]
    for start in range(max(first, free_from), first + width):
        for end in range(start + 1, min(start + longest, first + width) + 1):
            for rest in every_path(scores, line + 1, end):
                yield ((line, start, end), *rest)


def gaps_of(path):
    edges = [edge for (_, _, end), (_, start, _) in pairwise(path) if end < start for edge in (end, start)]
    return [0, 1] * (len(edges) // 2), edges


def score_of(scores, path):
    runs = sum(scores.runs[line, end - start - 1, start - scores.firsts[line]] for line, start, end in path)
    return runs + scores.gaps[gaps_of(path)].sum()


@given(tiny_scores())
def test_the_best_path_is_the_best_of_all_paths(scores):
    paths = {path: score_of(scores, path) for path in every_path(scores)}
    found = tuple((line, start, end) for line, (start, end) in enumerate(best_runs(scores)) if start < end)
    assert paths[found] == pytest.approx(max(paths.values()))
    owners = best_path(scores)
    assert all((owners[start:end] == line).all() for line, start, end in found)
    assert (owners >= 0).sum() == sum(end - start for _, start, end in found)


@given(tiny_scores())
def test_the_posterior_is_the_share_of_all_paths(scores):
    paths = list(every_path(scores))
    weights = np.exp([score_of(scores, path) for path in paths])
    runs, gaps = np.zeros(scores.runs.shape), np.zeros(scores.gaps.shape)
    cover = np.zeros((len(runs), scores.num_clips))
    for path, share in zip(paths, weights / weights.sum(), strict=True):
        gaps[gaps_of(path)] += share
        for line, start, end in path:
            runs[line, end - start - 1, start - scores.firsts[line]] += share
            cover[line, start:end] += share

    found = posterior(scores)
    assert found.log_total == log_total(scores) == pytest.approx(np.log(weights.sum()), abs=1e-5)
    np.testing.assert_allclose(found.runs, runs, atol=1e-5)
    np.testing.assert_allclose(found.cover(), cover, atol=1e-5)
    np.testing.assert_allclose(found.gaps, gaps, atol=1e-5)
    np.testing.assert_allclose(found.skipped, 1 - runs.sum(axis=(1, 2)), atol=1e-5)
