"""A film's shots."""

from dataclasses import dataclass

from reelmatch.media.film import Film
from reelmatch.time import Span


@dataclass(frozen=True)
class Shot:
    start_frame: int
    end_frame: int
    """Exclusive."""
    span: Span


@dataclass(frozen=True)
class ShotList:
    film: Film
    shots: tuple[Shot, ...]
