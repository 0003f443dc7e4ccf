"""CMX 3600 edit decision lists."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, pairwise

from reelmatch.errors import OutputError
from reelmatch.export.edit import Result, edit_of
from reelmatch.export.timeline import Marker, Source, Timeline, timeline_of
from reelmatch.export.wording import printable
from reelmatch.timecode import Timecode, format_rate

REEL_LENGTH = 8
RESERVED_REELS = {"", "AX", "AUX", "BL", "BLK", "BLACK", "BARS"}
ADVICE = "Write .otio, .xml or .fcpxml instead."
FASTEST_RATE = 100
"""A timecode in an EDL has two digits for frames."""


def render(result: Result) -> str:
    timeline = timeline_of(edit_of(result))
    _check_rates(timeline)
    reels = _reel_names(timeline.sources)
    lines = [f"TITLE: {timeline.edit.title[:70]}", _mode_line(timeline.timecode), ""]
    mode = timeline.timecode
    for number, (source, frames, record, markers) in enumerate(_events(timeline), 1):
        record_times = _labels(timeline.timecode, timeline.start, record)
        if source is None:
            lines.append(f"{number:03}  BL       V     C        {_labels(mode, 0, frames)} {record_times}")
        else:
            if source.timecode != mode:
                mode = source.timecode
                lines.append(_mode_line(mode))
            channels = {0: "V", 1: "B"}.get(source.film.sound_channels, "AA/V")
            source_times = _labels(source.timecode, source.start, frames)
            lines += [
                f"{number:03}  {reels[source]:<8} {channels:<5} C        {source_times} {record_times}",
                f"* FROM CLIP NAME: {source.name}",
                f"* FROM FILE: {printable(str(source.film.path.absolute()))}",
            ]
        for marker in markers:
            label = timeline.timecode.label(timeline.start + marker.record.start)
            lines.append(f"* LOC: {label} {'RED' if marker.cue.doubtful else 'GREEN':<7} {marker.cue.text}")
        lines.append("")
    return "\r\n".join(lines)


def _check_rates(timeline: Timeline) -> None:
    timeline.require_standard_rates("An EDL")
    by_rate = {source.film.rate: source for source in timeline.sources}
    rates = ", ".join(f"{source.name} is {format_rate(rate)}" for rate, source in by_rate.items())
    if len(by_rate) > 1:
        raise OutputError(f"An EDL has one frame rate, and these films have several: {rates}. {ADVICE}")
    if timeline.edit.rate > FASTEST_RATE:
        raise OutputError(f"An EDL counts up to {FASTEST_RATE} frames a second, and {rates}. {ADVICE}")


def _events(timeline: Timeline) -> Iterator[tuple[Source | None, range, range, list[Marker]]]:
    """The events with their markers. A marker in an EDL has no length, so events are split at its ends.

    A marker belongs to an event, so a gap that has one is an event of black.
    """
    starting = defaultdict(list)
    for marker in timeline.markers:
        starting[marker.record.start].append(marker)
    ends = sorted({*starting, *(marker.record.stop for marker in timeline.markers)})
    for event in timeline.events:
        first, last = event.record.start, event.record.stop
        shift = event.frames.start - first
        for start, end in pairwise([first, *ends[bisect_right(ends, first) : bisect_left(ends, last)], last]):
            if event.source:
                yield event.source, range(start + shift, end + shift), range(start, end), starting[start]
            elif starting[start]:
                yield None, range(end - start), range(start, end), starting[start]


def _labels(timecode: Timecode, origin: int, frames: range) -> str:
    """In and out. The out point is the first frame that is not used."""
    first, end = timecode.label(origin + frames.start), timecode.label(origin + frames.stop)
    if timecode.frame(end) != origin + frames.stop:
        raise OutputError(f"The timecode runs past midnight, which an EDL cannot show. {ADVICE}")
    return f"{first} {end}"


def _mode_line(timecode: Timecode) -> str:
    return "FCM: DROP FRAME" if timecode.drop_frame else "FCM: NON-DROP FRAME"


def _reel_names(sources: tuple[Source, ...]) -> dict[Source, str]:
    """A different name for each file, as like the file's own as eight capitals and digits allow."""
    names, taken = {}, set(RESERVED_REELS)
    for source in sources:
        stem = re.sub(r"[^A-Z0-9_]", "", unicodedata.normalize("NFKD", source.film.path.stem).upper())
        name, numbers = stem[:REEL_LENGTH], count(2)
        while name in taken:
            ending = f"_{next(numbers)}"
            name = (stem or "REEL")[: REEL_LENGTH - len(ending)] + ending
        names[source] = name
        taken.add(name)
    return names
