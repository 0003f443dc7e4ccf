"""Majority labels, and how far annotators agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

Votes = Mapping[str, bool]
"""Whether one pair is a match cut, by annotator."""


def majority(votes: Votes) -> bool | None:
    """What more than half said. None for a tie."""
    lead = 2 * sum(votes.values()) - len(votes)
    return lead > 0 if lead else None


@dataclass(frozen=True)
class Agreement:
    num_pairs: int
    num_positive: int
    """By majority."""
    num_tied: int
    num_shared: int
    """Pairs that two or more annotators judged. Only these can show agreement."""
    num_unanimous: int
    """Of the shared pairs."""
    alpha: float | None
    """Krippendorff's alpha: 1 is perfect and 0 is chance. None unless shared pairs got both answers."""
    between: dict[tuple[str, str], float]
    """For each two annotators, the share of the pairs that both judged on which they agree."""


def agreement(pairs: Iterable[Votes]) -> Agreement:
    """Sum up the votes on many pairs. Not every annotator need have judged every pair."""
    judged = [votes for votes in pairs if votes]
    shared = [votes for votes in judged if len(votes) > 1]
    verdicts = Counter(map(majority, judged))
    alike = defaultdict(list)
    for votes in shared:
        for one, other in combinations(sorted(votes), 2):
            alike[one, other].append(votes[one] == votes[other])
    return Agreement(
        num_pairs=len(judged),
        num_positive=verdicts[True],
        num_tied=verdicts[None],
        num_shared=len(shared),
        num_unanimous=sum(len(set(votes.values())) == 1 for votes in shared),
        alpha=_alpha(shared),
        between={names: sum(same) / len(same) for names, same in sorted(alike.items())},
    )


def _alpha(shared: list[Votes]) -> float | None:
    counts = [(sum(votes.values()), len(votes) - sum(votes.values())) for votes in shared]
    all_yes, all_no = sum(yes for yes, _ in counts), sum(no for _, no in counts)
    if not all_yes or not all_no:
        return None
    disagreement = sum(yes * no / (yes + no - 1) for yes, no in counts)
    return 1 - disagreement * (all_yes + all_no - 1) / (all_yes * all_no)
