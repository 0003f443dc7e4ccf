"""Shots that a query found."""

from dataclasses import dataclass

from reelmatch.media.film import Film
from reelmatch.time import Span


@dataclass(frozen=True)
class Hit:
    film: Film
    span: Span
    score: float


@dataclass(frozen=True)
class Hits:
    query: str
    hits: tuple[Hit, ...]
    """Best first."""
