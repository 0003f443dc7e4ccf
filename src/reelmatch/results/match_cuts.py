"""Ranked match cuts."""

from dataclasses import dataclass, field
from fractions import Fraction

from reelmatch.arrays import Floats
from reelmatch.media.film import Area, Film
from reelmatch.time import Span


@dataclass(frozen=True)
class Side:
    """One shot of a match cut."""

    film: Film
    shot: Span
    cut: Fraction
    """A frame edge. The outgoing side plays `shot.start` to `cut`, the incoming `cut` to `shot.end`."""
    area: Area = field(default_factory=Area)
    """The part of the picture that `silhouette` and `flow` cover."""
    silhouette: Floats | None = field(default=None, repr=False, compare=False)
    """[height, width], 0 to 1, at the cut."""
    flow: Floats | None = field(default=None, repr=False, compare=False)
    """[height, width, 2] at the cut: picture widths and heights a second, rightwards and downwards."""


@dataclass(frozen=True)
class MatchCut:
    outgoing: Side
    incoming: Side
    score: float
    why: str = ""


@dataclass(frozen=True)
class MatchCuts:
    pairs: tuple[MatchCut, ...]
    """Best first."""
    kind: str
    reason: str | None = None
    """Why the list is empty."""
