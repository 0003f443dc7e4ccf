"""The Large Scale Movie Description Challenge: one short video file for each sentence.

A row of an annotation file has six fields between tabs: the clip's id, which is the film's name and the
clip's times; two aligned times; two extracted times; and the sentence. The clip is the file `ID.avi`.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from reelmatch.aligners.neumatch.matching import matching_of_owners
from reelmatch.errors import DataError
from reelmatch.research.alignment.clips import Stretch
from reelmatch.research.alignment.examples import Example, objects
from reelmatch.research.alignment.formats.rows import DOTTED_TIME, rows_of, seconds_of

SPLITS = {"train": "training", "validation": "val", "test": "test"}
PARTS = 5
"""Each clip is read in this many parts, so that the HM generators can divide it."""
ROW = re.compile(
    rf"(?P<id>(?P<film>[^\t]+)_(?P<start>{DOTTED_TIME})-(?P<end>{DOTTED_TIME}))"
    r"(\t[^\t]*){4}\t(?P<text>[^\t]+)"
)


def read_lsmdc(folder: Path, *, length: int = 20, videos: bool = True) -> list[Example]:
    """Sequences of `length` consecutive pairs, in the challenge's split. Clips may be in any subfolder."""
    files = (
        {path.stem: path for path in folder.rglob("*") if path.suffix in (".avi", ".mp4")} if videos else None
    )
    return [
        _example(f"{film} {first // length}", film, rows[first : first + length], files, split)
        for split, name in SPLITS.items()
        for film, rows in _films(_annotations(folder, name))
        for first in range(0, len(rows), length)
    ]


def _annotations(folder: Path, name: str) -> Path:
    """LSMDC 2016's file, or the later one in which names are replaced by SOMEONE."""
    paths = [folder / f"LSMDC16_annos_{name}{ending}.csv" for ending in ("", "_someone")]
    return next(filter(Path.is_file, paths), paths[0])


def _films(path: Path) -> Iterator[tuple[str, list[re.Match[str]]]]:
    """Each film's rows in order of time. Of a clip's several sentences, the first is kept."""
    films: dict[str, dict[str, re.Match[str]]] = {}
    for place, row in rows_of(path):
        if not (found := ROW.fullmatch(row)):
            raise DataError(f"{place} is not a clip's id, four times and a sentence, between tabs.")
        films.setdefault(found["film"], {}).setdefault(found["id"], found)
    return ((film, [rows[name] for name in sorted(rows)]) for film, rows in films.items())


def _example(
    name: str, film: str, rows: list[re.Match[str]], files: dict[str, Path] | None, split: str
) -> Example:
    clips = []
    for row in rows:
        if files is not None and row["id"] not in files:
            raise DataError(f"Example {name!r}: there is no video file {row['id']}.avi.")
        clips += [
            Stretch(files[row["id"]] if files else Path(), part=part, parts=PARTS) for part in range(PARTS)
        ]
    seconds = np.repeat([(seconds_of(row["end"]) - seconds_of(row["start"])) / PARTS for row in rows], PARTS)
    elements = (objects(clips), objects(row["text"].strip() for row in rows))
    matching = matching_of_owners(np.repeat(np.arange(len(rows)), PARTS))
    return Example.of(name, elements, matching, group=film, clip_seconds=seconds, split=split)
