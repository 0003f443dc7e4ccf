"""Exact time: spans as fractions of a second, and the clock that gives each frame its timestamp."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from reelmatch.arrays import Floats, Ints
from reelmatch.errors import ReelmatchError


@dataclass(frozen=True, order=True)
class Span:
    """A half-open stretch of a film, in seconds from its first frame."""

    start: Fraction
    end: Fraction

    @property
    def duration(self) -> Fraction:
        return self.end - self.start


@dataclass(frozen=True, eq=False)
class Clock:
    """When each frame is shown. Times come from timestamps, so variable frame rates stay right."""

    ticks: Ints
    """[num_frames + 1], rising from 0: each frame's start, then the last frame's end."""
    time_base: Fraction
    """Seconds in one tick."""

    @classmethod
    def steady(cls, num_frames: int, rate: Fraction) -> "Clock":
        return cls(np.arange(num_frames + 1), 1 / Fraction(rate))

    @property
    def num_frames(self) -> int:
        return len(self.ticks) - 1

    @property
    def duration(self) -> Fraction:
        return self.time_of(self.num_frames)

    def time_of(self, frame: int) -> Fraction:
        """When `frame` starts. `num_frames` gives the film's end."""
        return int(self.ticks[frame]) * self.time_base

    def span(self, start_frame: int, end_frame: int) -> Span:
        return Span(self.time_of(start_frame), self.time_of(end_frame))

    def seconds(self, frames: Ints) -> Floats:
        """The frames' start times as floats, for scoring; never for storing."""
        return self.ticks[frames] * float(self.time_base)

    def frame_at(self, time: Fraction) -> int:
        """The frame on screen at `time`, clamped to the film."""
        tick = math.floor(min(time, self.duration) / self.time_base)
        return int(np.clip(np.searchsorted(self.ticks, tick, side="right") - 1, 0, self.num_frames - 1))

    def nearest_edge(self, time: Fraction) -> int:
        """The frame, from 0 to `num_frames`, whose start is nearest to `time`."""
        frame = self.frame_at(time)
        return frame + (self.time_of(frame + 1) - time < time - self.time_of(frame))


def parse_time(value: str | float | Fraction) -> Fraction:
    """Seconds from a number, or from text such as `83.5`, `1:23.5` or `0:01:23.5`."""
    try:
        parts = [Fraction(part) for part in str(value).split(":")]
    except (ValueError, ZeroDivisionError):
        parts = []
    if not 1 <= len(parts) <= 3 or str(value).lstrip().startswith("-") or min(parts) < 0:
        raise ReelmatchError(f"{value!r} is not a time: give seconds (83.5), M:SS (1:23.5) or H:MM:SS.")
    return sum((part * 60**power for power, part in enumerate(reversed(parts))), Fraction(0))


def format_time(time: Fraction | float) -> str:
    """`M:SS.mmm`, with hours where there are any. `parse_time` reads it back."""
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    lead = f"{hours}:{minutes:02}" if hours else str(minutes)
    return f"{lead}:{seconds:02}.{milliseconds:03}"
