"""Your own films, each with an alignment that you have checked, in the JSON that `align` writes."""

import json
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, FiniteFloat

from reelmatch.aligners.neumatch.matching import matching_of_owners
from reelmatch.errors import DataError
from reelmatch.jobs.readings import reading_of
from reelmatch.library.films import Entry, add_film
from reelmatch.library.store import Library
from reelmatch.research.alignment.examples import Example, owners_by_overlap
from reelmatch.research.alignment.formats.rows import records_of, rows_of
from reelmatch.research.config import ConfigPath, Settings, checked
from reelmatch.script.lines import Kind, Line


class Record(Settings):
    film: ConfigPath
    alignment: ConfigPath
    split: Literal["train", "validation", "test"] | None = None


class Seconds(BaseModel):
    start: FiniteFloat
    end: FiniteFloat


class PlacedLine(BaseModel):
    text: str
    kind: Kind = Kind.ACTION
    speaker: str | None = None
    spans: list[Seconds]


class Placed(BaseModel):
    lines: list[PlacedLine]


def read_films(path: Path, library: Library) -> list[Example]:
    """Clips and embeddings are the library's, as in `align`. Alignments of one film are one group."""
    opened = [
        (each, _lines(each.alignment), add_film(library, each.film)) for each in records_of(path, Record)
    ]
    return [_example(*each) for each in opened]


def _lines(path: Path) -> list[PlacedLine]:
    try:
        placed = checked(Placed, json.loads("".join(row for _, row in rows_of(path))), source=str(path))
    except ValueError as error:
        raise DataError(f"{path} is not JSON: {error}.") from error
    if lines := [line for line in placed.lines if line.kind is not Kind.HEADING]:
        return lines
    raise DataError(f"{path} has no lines.")


def _example(record: Record, lines: list[PlacedLine], entry: Entry) -> Example:
    spans = [[(span.start, span.end) for span in line.spans] for line in lines]
    if any(start >= entry.film.clock.duration for own in spans for start, _ in own):
        raise DataError(f"{record.alignment} places lines after the end of {record.film}.")
    reading = reading_of(entry, [Line(line.text, line.kind, line.speaker) for line in lines])
    edges, own = entry.film.clock.seconds(reading.clip_edges), reading.sequences
    matching = matching_of_owners(owners_by_overlap(np.column_stack([edges[:-1], edges[1:]]), spans))
    measures = own.line_lengths, own.clip_seconds, own.starts_shot
    return Example(str(record.alignment), entry.id, (own.clips, own.lines), matching, *measures, record.split)
