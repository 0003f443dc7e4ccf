"""Shot lists with a row for each shot: PySceneDetect's CSV, and reelmatch's CSV and JSON."""

import csv
import io
import json
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from reelmatch.errors import DataError
from reelmatch.media.film import Film
from reelmatch.script.decode import read_text
from reelmatch.time import Span
from reelmatch.transitions.listed.cut_list import CutList, Placed, number

# Seconds come first: they stay right for a copy of the film at another rate, and PySceneDetect's versions
# differ on whether frames count from 0 or 1.
SECONDS = (("start", "end"), ("start time (seconds)", "end time (seconds)"))
FRAMES = ("start_frame", "end_frame")
NEEDED = "start and end (seconds), start_frame and end_frame, or PySceneDetect's Start and End Time (seconds)"


def read(path: Path, film: Film) -> CutList:
    rows = _json_rows(path) if path.suffix.lower() == ".json" else _csv_rows(path)
    placed = []
    for shot, row in enumerate(rows, 1):
        try:
            placed.append(Placed(_span(row, film)))
        except DataError as error:
            raise DataError(f"shot {shot}: {error}") from error
    return CutList(placed)


def _json_rows(path: Path) -> list[Mapping[str, object]]:
    try:
        document = json.loads(read_text(path))
    except ValueError as error:
        raise DataError(f"it is not valid JSON ({error}).") from error
    shots = document.get("shots") if isinstance(document, dict) else None
    if not isinstance(shots, list) or not all(isinstance(shot, dict) for shot in shots):
        raise DataError('it has no "shots" as `reelmatch shots -o FILE.json` writes them.')
    return shots


def _csv_rows(path: Path) -> list[Mapping[str, object]]:
    """The rows below the header, wherever that is: PySceneDetect puts a list of cuts above it."""
    text = read_text(path)
    for delimiter in ",;\t":
        try:
            rows = [
                [cell.strip().lower() for cell in row]
                for row in csv.reader(io.StringIO(text), delimiter=delimiter)
            ]
        except csv.Error:
            continue
        for place, header in enumerate(rows):
            if any(set(columns) <= set(header) for columns in (*SECONDS, FRAMES)):
                # Times have no thousands separator, so a comma is a decimal mark.
                body = [[cell.replace(",", ".") for cell in row] for row in rows[place + 1 :] if any(row)]
                return [dict(zip(header, row, strict=False)) for row in body]
    raise DataError(f"it needs the columns {NEEDED}.")


def _span(row: Mapping[str, object], film: Film) -> Span:
    if columns := next((pair for pair in SECONDS if set(pair) <= row.keys()), None):
        span = Span(*(number(row[column]) for column in columns))
    elif set(FRAMES) <= row.keys():
        span = Span(*(_time_of(number(row[column]), film) for column in FRAMES))
    else:
        raise DataError(f"it needs {NEEDED}.")
    if span.duration < 0:
        raise DataError("it ends before it starts.")
    return span


def _time_of(frame: Fraction, film: Film) -> Fraction:
    if frame.denominator != 1 or not 0 <= frame <= film.clock.num_frames:
        raise DataError(f"the film has {film.clock.num_frames} frames, and no frame {float(frame):g}.")
    return film.clock.time_of(int(frame))
