from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.matchcut.agreement import agreement, majority


def test_counts_with_ties_and_lone_votes():
    pairs = [
        {"a": True, "b": True, "c": False},
        {"a": True, "b": False},
        {"c": True},
        {"b": False, "c": False},
    ]
    assert [majority(votes) for votes in pairs] == [True, None, True, False]
    found = agreement([*pairs, {}])
    counts = found.num_pairs, found.num_positive, found.num_tied, found.num_shared, found.num_unanimous
    assert counts == (4, 2, 1, 3, 1)
    assert found.between == {("a", "b"): 0.5, ("a", "c"): 0, ("b", "c"): 0.5}


@given(st.lists(st.dictionaries(st.sampled_from("abcd"), st.booleans()), max_size=12))
def test_alpha_is_observed_over_expected_disagreement(pairs):
    units = [list(votes.values()) for votes in pairs if len(votes) > 1]
    pooled = [vote for unit in units for vote in unit]

    def disagreement(votes):
        return sum(one != other for one, other in permutations(votes, 2)) / (len(votes) - 1)

    if len(set(pooled)) < 2:
        assert agreement(pairs).alpha is None
    else:
        assert agreement(pairs).alpha == pytest.approx(
            1 - sum(map(disagreement, units)) / disagreement(pooled)
        )
