"""Shots that a query found."""

from dataclasses import dataclass
from fractions import Fraction

from reelmatch.media.film import Film
from reelmatch.time import Span


@dataclass(frozen=True)
class Hit:
    film: Film
    span: Span
    score: float
    """The cosine of the query and the picture. For a text, 0.1 is a fair match and 0.15 a good one."""
    moment: Fraction | None = None
    """When, in the span, the picture that matched is shown."""
    folded: int = 0
    """How many near-duplicate shots, of those that were looked at, this hit stands for."""


@dataclass(frozen=True)
class Hits:
    query: str
    hits: tuple[Hit, ...]
    """Best first."""
