"""What became of proposed match cuts: kept, rejected, nudged, or put up for labelling. All in film time."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from reelmatch.library.labels import Candidate
from reelmatch.library.store import Library

VERDICT = "verdict"
TO_LABEL = "to label"

Verdict = Literal["kept", "rejected"]


@dataclass(frozen=True)
class Proposal:
    """A pair of shots with its cut points."""

    candidate: Candidate
    leave: Fraction
    enter: Fraction
    score: float = 0.0
    why: str = ""
    verdict: Verdict | None = None


def set_verdict(library: Library, proposal: Proposal) -> None:
    """Keep these cut points and this verdict in place of the last for the same shots and kind."""
    _store(library, VERDICT, proposal)


def verdicts_in(library: Library) -> dict[Candidate, Proposal]:
    """Every pair that was kept, rejected or nudged, best first."""
    return _stored(library, VERDICT)


def put_up_for_labelling(library: Library, proposals: Iterable[Proposal]) -> None:
    """A pair that is up already keeps its cut points, so that every annotator sees the same."""
    known = pairs_to_label(library)
    for proposal in proposals:
        if proposal.candidate not in known:
            _store(library, TO_LABEL, proposal)


def pairs_to_label(library: Library) -> dict[Candidate, Proposal]:
    return _stored(library, TO_LABEL)


def key_of(candidate: Candidate) -> str:
    return json.dumps(candidate.plain())


def _store(library: Library, decision: str, proposal: Proposal) -> None:
    value = {
        "cuts": [str(proposal.leave), str(proposal.enter)],
        "score": proposal.score,
        "why": proposal.why,
        "verdict": proposal.verdict,
    }
    library.decide(proposal.candidate.outgoing.film_id, decision, {key_of(proposal.candidate): value})


def _stored(library: Library, decision: str) -> dict[Candidate, Proposal]:
    proposals = []
    for key, text in library.query("SELECT key, value FROM decisions WHERE kind = ? ORDER BY key", decision):
        value = json.loads(text)
        leave, enter = map(Fraction, value.pop("cuts"))
        proposals.append(Proposal(Candidate.from_plain(json.loads(key)), leave, enter, **value))
    return {each.candidate: each for each in sorted(proposals, key=lambda each: -each.score)}
