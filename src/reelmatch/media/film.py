"""What is known about a film without decoding it."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from reelmatch.time import Clock


class Area(NamedTuple):
    """A rectangle of the upright picture, in fractions of its width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0


@dataclass(frozen=True, eq=False)
class Film:
    """One video file. The library stores every field after `rate` as JSON, so keep those plain."""

    path: Path
    clock: Clock
    rate: Fraction
    """Nominal frames a second: the rate of timelines and timecode. Times come from `clock`."""
    width: int
    """As displayed: upright, in square pixels."""
    height: int
    codec: str = ""
    start_timecode: str | None = None
    """`HH:MM:SS:FF` from the file, with `;` before the frames if it is drop-frame."""
    sound_channels: int = 0
    sound_rate: int = 0
    first_tick: int = 0
    """The first frame's timestamp in the file, in the clock's ticks."""
    seekable: bool = True
    """False where timestamps had to be mended, so that frames are only found by reading from the start."""
    stamped: bool = True
    """False where timestamps follow the order of storage, and only decoding tells the order of display."""
    orientation: tuple[bool, bool, bool] = (False, False, False)
    """What makes a stored picture upright: swap its axes; then reverse its rows; then its columns."""
