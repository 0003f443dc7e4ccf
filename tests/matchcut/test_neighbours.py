import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.arrays import unit
from reelmatch.matchcut import neighbours
from reelmatch.matchcut.neighbours import best_partners, top_pairs, top_pairs_by
from reelmatch.matchcut.screen import Screen


def every_pair(vectors, others, exclude, floor=-np.inf):
    """Scores of all allowed pairs, as a matrix with -inf elsewhere."""
    scores = vectors.astype(float) @ (vectors if others is None else others).astype(float).T
    first, second = np.indices(scores.shape)
    barred = exclude(first, second) | (scores <= floor)
    return np.where(barred | (first >= second) if others is None else barred, -np.inf, scores)


def assert_best(found, scores, top):
    expected = np.sort(scores[np.isfinite(scores)])[::-1][:top]
    np.testing.assert_allclose(found.scores, expected, rtol=1e-5, atol=1e-5)
    np.testing.assert_allclose(scores[found.first, found.second], expected, rtol=1e-5, atol=1e-5)
    assert len(set(zip(found.first, found.second, strict=True))) == len(expected)


@given(
    seed=st.integers(0, 999),
    size=st.integers(0, 70),
    other_size=st.none() | st.integers(0, 50),
    top=st.integers(0, 200),
    num_groups=st.integers(1, 9),
    floor=st.sampled_from([-np.inf, 0.5]),
    screened=st.booleans(),
    tied=st.booleans(),
)
def test_exact_join_equals_brute_force(seed, size, other_size, top, num_groups, floor, screened, tied):
    random = np.random.default_rng(seed)
    pool = random.standard_normal((120, 12)).astype(np.float32) * random.uniform(0, 2, (120, 1))
    pool = (np.rint(pool) if tied else pool).astype(np.float32)
    vectors, others = pool[:size], None if other_size is None else pool[70 : 70 + other_size]
    groups = random.integers(num_groups, size=70)

    def exclude(first, second):
        return groups[first] == groups[second]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "TILE", 16)
        if screened:
            patch.setattr(neighbours, "SCREEN_PAST_PRODUCTS", 0)
        found = top_pairs(vectors, others, top=top, exclude=exclude, floor=floor)
    assert_best(found, every_pair(vectors, others, exclude, floor), top)

    right = vectors if others is None else others
    by_measure = top_pairs_by(
        lambda rows, columns: vectors[rows] @ right[columns].T,
        size,
        other_size,
        top=top,
        exclude=exclude,
        tile=16,
    )
    assert_best(by_measure, every_pair(vectors, others, exclude), top)


@given(seed=st.integers(0, 999), size=st.integers(0, 40), each=st.integers(0, 45), groups=st.integers(1, 5))
def test_best_partners_equal_brute_force(seed, size, each, groups):
    vectors, others = np.split(np.random.default_rng(seed).standard_normal((size + 37, 6)), [size])

    def exclude(first, second):
        return first % groups == second % groups

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "TILE", 16)
        found = best_partners(vectors, others, each=each, exclude=exclude)
    scores = every_pair(vectors, others, exclude)
    np.put_along_axis(scores, np.argsort(-scores)[:, each:], -np.inf, axis=1)
    assert_best(found, scores, scores.size)


def test_approximate_partners_are_nearly_the_exact_ones():
    random = np.random.default_rng(2)
    vectors = random.standard_normal((60, 32))[random.integers(60, size=6000)]
    vectors, others = np.split(vectors + 0.7 * random.standard_normal(vectors.shape), 2)
    exact, quick = (best_partners(vectors, others, each=5, approximate=choice) for choice in (False, True))
    shared = np.intersect1d(exact.first * 3000 + exact.second, quick.first * 3000 + quick.second)
    assert 0.95 * len(exact) <= len(shared) < len(exact)


@pytest.mark.parametrize("outlier", [0, 40])
def test_screen_drops_most_rows_and_none_that_matter(outlier):
    vectors = np.random.default_rng(0).standard_normal((1000, 256))
    vectors[:, 3] += outlier / 4
    left, right = np.split(unit(vectors), 2)
    scores, everyone = left @ right.T, np.arange(500)
    screen = Screen(left, right)
    for floor in np.sort(scores, axis=None)[[-2, -5, -10]]:
        rows, columns = screen.survivors(everyone, everyone, float(floor))
        assert (scores[np.ix_(rows, columns)] > floor).sum() == (scores > floor).sum()
        assert len(rows) < 200


@pytest.mark.parametrize("two_sets", [False, True])
@pytest.mark.parametrize("clustered", [True, False])
def test_approximate_join_finds_nearly_all_whether_or_not_vectors_cluster(two_sets, clustered, monkeypatch):
    random = np.random.default_rng(1)
    vectors = random.standard_normal((6000, 48))
    if clustered:
        vectors += random.standard_normal((150, 48))[random.integers(150, size=6000)]
    vectors, others = np.split(unit(vectors), 2) if two_sets else (unit(vectors), None)
    films = np.arange(6000) % 7
    monkeypatch.setattr(neighbours, "SAMPLE_ROWS", 300)
    sizes, tiles = [], neighbours._tiles
    monkeypatch.setattr(neighbours, "_tiles", lambda *given: sizes.append(given[1]) or tiles(*given))

    exact, quick = (
        top_pairs(vectors, others, top=2000, exclude=lambda a, b: films[a] == films[b], approximate=choice)
        for choice in (False, True)
    )

    shared = np.intersect1d(exact.first * 6000 + exact.second, quick.first * 6000 + quick.second)
    assert len(shared) >= 0.95 * 2000
    assert not clustered or sizes[-1] < sizes[0] / 3


def test_a_vector_that_is_not_finite_is_named():
    vectors = np.ones((5, 3))
    vectors[4, 1] = np.nan
    with pytest.raises(ValueError, match="Vector 4"):
        top_pairs(vectors, top=1)
