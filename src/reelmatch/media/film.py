"""What is known about a film without decoding it."""

import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from reelmatch.errors import ReelmatchError
from reelmatch.time import Clock, parse_time
from reelmatch.timecode import Timecode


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

    @property
    def timecode_start(self) -> Fraction:
        """The start timecode, as seconds."""
        label = self.start_timecode
        return Timecode.like(label, self.rate).frame(label) / self.rate if label else Fraction(0)

    def time_named(self, value: str | float | Fraction) -> Fraction:
        """Seconds from the first frame, given as for `parse_time` or in the film's own timecode."""
        # Stricter than `timecode.PATTERN`, which would take the time 1:02:03.50 for a label.
        if not (match := re.fullmatch(r"\d\d?[:;][0-5]\d[:;][0-5]\d[:;](\d{2,3})", str(value))):
            return parse_time(value)
        timecode = Timecode.like(self.start_timecode or match[0], self.rate)
        time = timecode.frame(match[0]) / self.rate - self.timecode_start
        if time < 0 or int(match[1]) >= timecode.base:
            raise ReelmatchError(
                f"{self.path.name} has no timecode {value}: it starts at "
                f"{self.start_timecode or timecode.label(0)}, and counts {timecode.base} frames a second."
            )
        return time
