"""CMX 3600 edit decision lists. They do not state a rate, so the film's is used."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from reelmatch.errors import DataError
from reelmatch.media.film import Film
from reelmatch.script.decode import read_text
from reelmatch.time import Span
from reelmatch.timecode import DROP_FRAME_RATES, PATTERN, Timecode, format_rate
from reelmatch.transitions.listed.cut_list import CutList, Placed, append, names_film

# An event's line ends in its channels, its edit (cut, dissolve, wipe or key), a length, and four timecodes.
_EDIT = re.compile(r" (?P<channels>\S+) (?P<edit>C|D|W\d{3}|K ?[BO]?)(?: \(F\))?(?: (?P<length>\d{1,5}))?$")
_NAME = re.compile(r"\* ?(?P<which>FROM|TO|SOURCE) (?:CLIP NAME|CLIP|FILE):(?P<name>.*)")


@dataclass
class _Event:
    source: Span
    record: Span
    transition: Fraction
    """Seconds of dissolve or wipe at its start."""
    names: list[str] = field(default_factory=list)


def read(path: Path, film: Film) -> CutList:
    rows = [row.strip() for row in read_text(path).splitlines()]
    # The first FCM line is the record's. Each later one is for the sources that follow it.
    modes = [_mode(row, film) for row in rows if row.startswith("FCM")]
    record_mode = source_mode = modes[0] if modes else Timecode.like(film.start_timecode, film.rate)
    events: list[_Event] = []
    current = None
    for row_number, row in enumerate(rows, 1):
        if row.startswith("FCM"):
            source_mode = _mode(row, film)
        elif re.match(r"\d+\s", row):
            try:
                current = _event(row, source_mode, record_mode)
            except DataError as error:
                raise DataError(f"line {row_number}: {error}") from error
            events += [current] if current else []
        elif current and (found := _NAME.match(row)):
            # Below a dissolve, FROM names the clip that is leaving.
            leaving = current.transition and found["which"] == "FROM"
            current.names += [] if leaving else [found["name"]]
    placed = _placed(events, film)
    return CutList(placed, _origins(placed, film, record_mode) if placed else ())


def _mode(row: str, film: Film) -> Timecode:
    drop_frame = bool(re.match(r"FCM\W*DROP", row.upper()))
    if drop_frame and film.rate not in DROP_FRAME_RATES:
        raise DataError(f"it is drop-frame, and the film has {format_rate(film.rate)} frames a second.")
    return Timecode(film.rate, drop_frame)


def _event(row: str, source_mode: Timecode, record_mode: Timecode) -> _Event | None:
    """None where the event is not a stretch of picture."""
    words = row.split()
    found = _EDIT.search(" ".join(words[:-4][-6:]))
    if not found:
        raise DataError("an event needs a reel, a track, an edit and four timecodes.")
    channels = found["channels"].upper()
    if ("V" not in channels and channels != "B") or found["edit"].replace(" ", "") in ("K", "KO"):
        return None
    record = Span(*(_seconds(label, record_mode, strict=True) for label in words[-2:]))
    if record.duration < 0:
        raise DataError("the event ends before it starts.")
    source = Span(*(_seconds(label, source_mode) for label in words[-4:-2]))
    length = int(found["length"] or 0) if found["edit"][0] in "DW" else 0
    return _Event(source, record, min(length / record_mode.rate, record.duration))


def _seconds(label: str, mode: Timecode, *, strict: bool = False) -> Fraction:
    found = re.fullmatch(PATTERN, label)
    if found and strict and int(found[5]) >= mode.base:
        raise DataError(f"{label} is no timecode at the film's {format_rate(mode.rate)} frames a second.")
    # Some programs mark drop-frame only in the FCM line, and some only with a semicolon.
    return (Timecode.like(label, mode.rate) if ";" in label else mode).frame(label) / mode.rate


def _placed(events: list[_Event], film: Film) -> list[Placed]:
    start = film.timecode_start
    placed: list[Placed] = []
    for event in events:
        if event.record.duration:
            source = Span(event.source.start - start, event.source.end - start)
            own = any(names_film(name, film) for name in event.names)
            append(placed, Placed(event.record, source if own else None), event.transition, film)
    return placed


def _origins(placed: list[Placed], film: Film, mode: Timecode) -> tuple[Fraction, ...]:
    """The film's own timecode; the whole hour that timelines start on; the first event."""
    first = min(each.record.start for each in placed)
    hour = mode.frame("01:00:00:00") / mode.rate
    stated = (film.timecode_start,) if film.start_timecode else ()
    return (*stated, first // hour * hour, first)
