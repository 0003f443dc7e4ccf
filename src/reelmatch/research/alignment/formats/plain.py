"""The plain format, for your own data: JSON Lines, one example a row. docs/neumatch.md describes it."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
from PIL import Image
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat

from reelmatch.aligners.neumatch.matching import CLIPS, matching_of
from reelmatch.aligners.sequences import UNMATCHED
from reelmatch.errors import DataError
from reelmatch.research.alignment.clips import Clip, Still, Stretch
from reelmatch.research.alignment.examples import Elements, Example, objects, sequence_name
from reelmatch.research.alignment.formats.rows import records_of
from reelmatch.research.config import Settings, checked


class Record(Settings):
    id: str | int
    group: str | int | None = None
    split: Literal["train", "validation", "test"] | None = None
    clips: Any
    lines: Any
    others: tuple[Any, ...] = ()
    matches: list[list[NonNegativeInt | None]]
    seconds: list[PositiveFloat] | None = None


class TimedClip(Settings):
    film: str
    start: NonNegativeFloat
    end: PositiveFloat


def read_plain(path: Path) -> list[Example]:
    return [_example(record, path.parent) for record in records_of(path, Record)]


def _example(record: Record, folder: Path) -> Example:
    name = str(record.id)
    elements = [
        _elements(given, stack, folder, f"Example {name!r}, {sequence_name(stack)}")
        for stack, given in enumerate([record.clips, record.lines, *record.others])
    ]
    for match in record.matches:
        if len(match) != len(elements) or len(match) - match.count(None) < 2:
            raise DataError(
                f"Example {name!r}: the match {match} needs a place for each of {len(elements)} sequences, "
                "two or more of them not null."
            )
    matching = matching_of([UNMATCHED if e is None else e for e in match] for match in record.matches)
    timed = [clip.end - clip.start for clip in elements[CLIPS] if isinstance(clip, Stretch) and clip.end]
    seconds = record.seconds or (timed if len(timed) == len(elements[CLIPS]) else None)
    group = None if record.group is None else f"group {record.group}"
    return Example.of(name, elements, matching, group=group, clip_seconds=seconds, split=record.split)


def _elements(given: Any, stack: int, folder: Path, place: str) -> Elements:
    if isinstance(given, str):
        return _vectors(_stored(folder / given, place), place)
    if not isinstance(given, list):
        raise DataError(f"{place}: give a list, or the name of a .npy file.")
    if stack == CLIPS and all(isinstance(each, str | dict) for each in given):
        return objects(_clip(each, folder, place) for each in given)
    if all(isinstance(each, str) for each in given):
        return objects(text.strip() for text in given)
    for number, row in enumerate(given):
        if not isinstance(row, list):
            kinds = "all files" if stack == CLIPS else "all texts"
            raise DataError(f"{place}: element {number} is not a vector. Give all vectors, or {kinds}.")
        if len(row) != len(given[0]):
            raise DataError(f"{place}: row {number} has {len(row)} numbers, but row 0 has {len(given[0])}.")
    return _vectors(given, place)


def _stored(path: Path, place: str) -> Any:
    try:
        with path.open("rb") as file:
            return np.lib.format.read_array(file, allow_pickle=False)
    except OSError as error:
        raise DataError(f"{place}: cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise DataError(f"{place}: {path} is not a .npy file of numbers, in rows of one length.") from error


def _vectors(rows: Any, place: str) -> Elements:
    try:
        vectors = np.asarray(rows, np.float32)
    except (ValueError, TypeError) as error:
        raise DataError(f"{place}: the vectors must hold numbers alone.") from error
    if vectors.ndim != 2 or not vectors.shape[1]:
        raise DataError(f"{place}: the shape is {vectors.shape}; it must be (length, width).")
    return vectors


def _clip(given: str | dict[str, Any], folder: Path, place: str) -> Clip:
    clip: Clip
    if isinstance(given, dict):
        timed = checked(TimedClip, given, source=place)
        clip = Stretch(folder / timed.film, timed.start, timed.end)
        if timed.end <= timed.start:
            raise DataError(f"{place}: the clip at {timed.start} s does not end after it starts.")
    else:
        is_picture = Image.registered_extensions().get(Path(given).suffix.lower(), "MPEG") != "MPEG"
        clip = Still(folder / given) if is_picture else Stretch(folder / given)
    if not clip.path.is_file():
        raise DataError(f"{place}: there is no file {clip.path}.")
    return clip
