"""Take a film's shots from an editor's timeline or another detector's list."""

import importlib
import logging
from fractions import Fraction
from pathlib import Path

import numpy as np

from reelmatch.arrays import Ints
from reelmatch.errors import DataError, ScriptError
from reelmatch.files import PathLike
from reelmatch.media.film import Film
from reelmatch.script.limits import MAX_XML_BYTES, check_bytes
from reelmatch.time import Span, format_time
from reelmatch.transitions.listed.cut_list import CutList

log = logging.getLogger("reelmatch")

READERS = {
    ".edl": "edl",
    ".otio": "otio",
    ".xml": "final_cut",
    ".fcpxml": "final_cut",
    ".csv": "tables",
    ".json": "tables",
}
SLACK_FRAMES = 2
"""Programs disagree by about this much on where a film ends."""


def read_shot_list(path: PathLike, film: Film) -> Ints:
    """The edges [num_shots + 1] of `film`'s shots, from 0 to its number of frames, as a file lists them.

    Where the list has clips of the film itself, their source times are the shots. Otherwise the film is
    taken to be the list played out, and its record times are. A stretch that it leaves out is one shot.
    """
    path = Path(path)
    try:
        spans = _fitted(_cut_list(path, film), film)
    except (DataError, ScriptError, OSError, RecursionError) as error:
        raise DataError(f"Cannot use the shot list {path}: {_cause(error)}") from error

    first, last = min(span.start for span in spans), max(span.end for span in spans)
    length, slack = film.clock.duration, SLACK_FRAMES / film.rate
    if first > slack or last < length - slack:
        log.warning(
            f"{path.name} covers only {format_time(max(first, Fraction(0)))} to {format_time(last)} "
            f"of the film's {format_time(length)}. What it leaves out is not split into shots."
        )
    times = {time for span in spans for time in (span.start, span.end)}
    if last >= length - slack and len(times) > 1:
        times.remove(last)
    return np.unique([0, film.clock.num_frames, *map(film.clock.nearest_edge, times)])


def _cut_list(path: Path, film: Film) -> CutList:
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise DataError(f"its suffix is not one of {', '.join(READERS)}.")
    if not path.is_file():
        raise DataError("it is not a file." if path.exists() else "there is no such file.")
    check_bytes(path.stat().st_size, MAX_XML_BYTES)
    return importlib.import_module(f"reelmatch.transitions.listed.{reader}").read(path, film)


def _fitted(cut_list: CutList, film: Film) -> list[Span]:
    """The list's stretches in the film's time, by the first reading that keeps them all inside it."""
    placed = [each for each in cut_list.placed if each.record.duration > 0]
    if not placed:
        raise DataError("it lists no clips of picture.")
    readings = [[each.source for each in placed if each.source and each.source.duration > 0]]
    for origin in cut_list.origins:
        readings.append([Span(each.record.start - origin, each.record.end - origin) for each in placed])
    slack = SLACK_FRAMES / film.rate
    for spans in readings:
        if spans and all(-slack <= span.start and span.end <= film.clock.duration + slack for span in spans):
            return spans
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    raise DataError(
        f"it runs for {format_time(end - min(start, Fraction(0)))}, and {film.path.name} for "
        f"{format_time(film.clock.duration)}. It seems to be of another cut."
    )


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply."
    cause = f"{error.strerror}." if isinstance(error, OSError) else str(error)
    return "".join(character if character.isprintable() else " " for character in cause)
