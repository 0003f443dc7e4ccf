"""Fix a line by hand. Every later alignment to that film keeps it, and fits the rest round it."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from reelmatch.errors import ReelmatchError
from reelmatch.files import PathLike
from reelmatch.library.films import Entry, add_film
from reelmatch.library.pins import Pin, ScriptPins
from reelmatch.library.shots import detection_of
from reelmatch.library.store import Library
from reelmatch.script.lines import Kind, Script
from reelmatch.script.read import script_of
from reelmatch.time import Span, format_time

Time = str | float | Fraction


def pin(
    film: PathLike,
    script: PathLike | Script | Sequence[str],
    line: int | str,
    start: Time | None = None,
    end: Time | None = None,
    *,
    not_shown: bool = False,
    column: str | None = None,
    library: Library | PathLike | None = None,
) -> Pin:
    """Pin a line from `start` to `end`, to the shot at `start` if there is no `end`, or as `not_shown`.

    `line` is its number, from 1 as in the table, or words that only it contains. A time is seconds,
    "M:SS", "H:MM:SS" or the film's timecode. Returns the line's spans.
    """
    if not_shown == (start is not None) or (not_shown and end is not None):
        raise ReelmatchError("Give the line a time, or say that it is not shown: one or the other.")
    script = script_of(script, column=column)
    index = line_index(script, line)
    entry = add_film(Library.of(library), film)
    spans = () if start is None else (span_in(entry, start, end),)
    pins_of(entry, script).change({index: spans})
    return spans


def unpin(
    film: PathLike,
    script: PathLike | Script | Sequence[str],
    line: int | str | None = None,
    *,
    column: str | None = None,
    library: Library | PathLike | None = None,
) -> int:
    """Take back a line's pin, or with no `line` every pin of the script. Returns how many there were."""
    script = script_of(script, column=column)
    pins = pins_of(add_film(Library.of(library), film), script)
    lines = pins.read().keys() & (range(len(script.lines)) if line is None else [line_index(script, line)])
    pins.change(dict.fromkeys(lines))
    return len(lines)


def pins_of(entry: Entry, script: Script) -> ScriptPins:
    return ScriptPins(entry, [line.text for line in script.lines], script.path.name if script.path else "")


def line_index(script: Script, line: int | str) -> int:
    """From a line's number or words to its index, from 0."""
    if isinstance(line, str) and not line.isdecimal():
        found = [index for index, each in enumerate(script.lines) if line.casefold() in each.text.casefold()]
        if len(found) != 1:
            raise ReelmatchError(
                f"{len(found)} lines contain {line!r}. Give one line's words, or its number."
            )
        index = found[0]
    else:
        index = int(line) - 1
        if not 0 <= index < len(script.lines):
            raise ReelmatchError(f"There is no line {line}: the script has lines 1 to {len(script.lines)}.")
    if script.lines[index].kind is Kind.HEADING:
        raise ReelmatchError(f"Line {index + 1} is a heading, which follows its lines. Pin one of those.")
    return index


def span_in(entry: Entry, start: Time, end: Time | None) -> Span:
    """On frame edges, and at least a frame long."""
    clock, begins = entry.film.clock, entry.film.time_named(start)
    if begins >= clock.duration:
        raise ReelmatchError(
            f"{format_time(begins)} is past the film's end, at {format_time(clock.duration)}."
        )
    if end is None:
        edges = detection_of(entry).edges
        # A time copied from a table is rounded, and may fall just short of the shot that it names.
        shot = np.searchsorted(edges, clock.frame_at(begins + Fraction(1, 1000)), side="right")
        return clock.span(edges[shot - 1], edges[shot])
    if (ends := entry.film.time_named(end)) <= begins:
        raise ReelmatchError(
            f"The pin's end, {format_time(ends)}, is not after its start, {format_time(begins)}."
        )
    first = min(clock.nearest_edge(begins), clock.num_frames - 1)
    return clock.span(first, max(clock.nearest_edge(ends), first + 1))
