"""Labels: what named annotators said of a pair of shots. Kept against film time, to outlive re-indexing."""

import json
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from reelmatch.errors import ReelmatchError
from reelmatch.library.store import Library
from reelmatch.time import Span

LABEL = "label"
LONGEST_NAME = 100


@dataclass(frozen=True, order=True)
class FilmSpan:
    """A shot as it was when it was judged."""

    film_id: str
    span: Span


@dataclass(frozen=True, order=True)
class Candidate:
    """A pair of shots put forward as a match cut of one kind."""

    kind: str
    outgoing: FilmSpan
    incoming: FilmSpan

    def plain(self) -> list[Any]:
        """As JSON holds it in a decision's key."""
        sides = (self.outgoing, self.incoming)
        return [
            self.kind,
            *([each.film_id, str(Fraction(each.span.start)), str(Fraction(each.span.end))] for each in sides),
        ]

    @classmethod
    def from_plain(cls, plain: list[Any]) -> "Candidate":
        kind, *sides = plain
        return cls(
            kind, *(FilmSpan(film, Span(Fraction(start), Fraction(end))) for film, start, end in sides)
        )


def set_label(library: Library, candidate: Candidate, *, annotator: str, match: bool | None) -> None:
    """Record one annotator's answer in place of their last. None takes it back."""
    annotator = annotator.strip()
    if not 0 < len(annotator) <= LONGEST_NAME or not annotator.isprintable():
        raise ReelmatchError(f"An annotator needs a name of 1 to {LONGEST_NAME} printable characters.")
    # A row for each annotator, so that two who judge at once never overwrite each other.
    key = json.dumps([*candidate.plain(), annotator])
    library.decide(candidate.outgoing.film_id, LABEL, {key: match})


def labels_in(library: Library, *, kind: str | None = None) -> dict[Candidate, dict[str, bool]]:
    """Every judged pair, of one kind or of all, with its votes by annotator."""
    votes: dict[Candidate, dict[str, bool]] = defaultdict(dict)
    for key, value in library.query("SELECT key, value FROM decisions WHERE kind = ? ORDER BY key", LABEL):
        *plain, annotator = json.loads(key)
        candidate = Candidate.from_plain(plain)
        if kind in (None, candidate.kind):
            votes[candidate][annotator] = bool(json.loads(value))
    return dict(votes)
