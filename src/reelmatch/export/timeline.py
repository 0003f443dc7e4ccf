"""An edit counted in whole frames, as editing programs count it."""

import logging
from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from reelmatch.errors import OutputError
from reelmatch.export.edit import Cue, Edit
from reelmatch.export.wording import name_of
from reelmatch.media.film import Film
from reelmatch.time import Span
from reelmatch.timecode import Timecode, format_rate

log = logging.getLogger("reelmatch")


@dataclass(frozen=True, eq=False)
class Source:
    """A film as an editing program sees it: steady frames at its nominal rate, labelled from `start`."""

    film: Film
    timecode: Timecode
    start: int
    """The first frame's timecode, as a count of frames."""

    @classmethod
    def of(cls, film: Film) -> "Source":
        return cls(
            film, Timecode.like(film.start_timecode, film.rate), round(film.timecode_start * film.rate)
        )

    @property
    def num_frames(self) -> int:
        return max(round(self.film.clock.duration * self.film.rate), 1)

    @property
    def name(self) -> str:
        return name_of(self.film)

    @property
    def url(self) -> str:
        return self.film.path.absolute().as_uri()

    def label(self, time: Fraction) -> str:
        return self.timecode.label(self.start + round(time * self.film.rate))


@dataclass(frozen=True)
class Event:
    source: Source | None
    """None for a gap."""
    frames: range
    """Of the source, at its own rate, from its first frame."""
    record: range
    """Of the timeline, from its first frame."""


@dataclass(frozen=True)
class Marker:
    record: range
    cue: Cue


@dataclass(frozen=True)
class Timeline:
    edit: Edit
    timecode: Timecode
    start: int
    """The first frame's timecode, as a count of frames."""
    events: tuple[Event, ...]
    """They tile the timeline."""
    markers: tuple[Marker, ...]
    sources: tuple[Source, ...]

    @property
    def num_frames(self) -> int:
        return self.events[-1].record.stop if self.events else 0

    def markers_by_event(self) -> list[list[Marker]]:
        """For each event, the markers that start in it."""
        starts = [event.record.start for event in self.events]
        groups: list[list[Marker]] = [[] for _ in starts]
        for marker in self.markers:
            groups[bisect_right(starts, marker.record.start) - 1].append(marker)
        return groups

    def require_standard_rates(self, format_name: str) -> None:
        for source in self.sources:
            if not source.timecode.is_standard:
                raise OutputError(
                    f"{format_name} cannot state the rate of {source.name}, "
                    f"{format_rate(source.film.rate)} frames a second. Write .otio or .fcpxml instead."
                )


def timeline_of(edit: Edit) -> Timeline:
    """Each edge goes to the nearest frame by its time, so nothing drifts at mixed or variable rates."""
    films = {piece.film.path: piece.film for piece in edit.pieces}
    sources = {path: Source.of(film) for path, film in films.items()}
    for film in filter(_rate_varies, films.values()):
        log.warning(
            f"{name_of(film)} has a variable frame rate: the timeline places its cuts by time, "
            f"on the nearest frame at {format_rate(film.rate)} frames a second."
        )

    events: list[Event] = []
    reached = 0
    for piece in edit.pieces:
        record = _frames(piece.record, edit.rate)
        if record:
            events += _gap(reached, record.start)
            events.append(Event(sources[piece.film.path], _frames(piece.source, piece.film.rate), record))
            reached = record.stop
    end = max(round(edit.duration * edit.rate), 1 if edit.markers else 0)
    events += _gap(reached, end)

    markers = []
    for cue in edit.markers:
        record = _frames(cue.span, edit.rate)
        first = min(record.start, end - 1)
        markers.append(Marker(range(first, max(record.stop, first + 1)), cue))

    drop_frame = {source.timecode for source in sources.values()} == {Timecode(edit.rate, drop_frame=True)}
    start = sources[edit.whole_film.path].start if edit.whole_film else 0
    timecode = Timecode(edit.rate, drop_frame)
    return Timeline(edit, timecode, start, tuple(events), tuple(markers), tuple(sources.values()))


def _frames(span: Span, rate: Fraction) -> range:
    return range(round(span.start * rate), round(span.end * rate))


def _gap(start: int, end: int) -> list[Event]:
    return [Event(None, range(end - start), range(start, end))] if end > start else []


def _rate_varies(film: Film) -> bool:
    frames = np.arange(film.clock.num_frames)
    return bool(np.any(np.rint(film.clock.seconds(frames) * float(film.rate)) != frames))
