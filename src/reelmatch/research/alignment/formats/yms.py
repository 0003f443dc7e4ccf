"""YouTube Movie Summaries, as the NeuMATCH authors released it: narration and clips, by their times."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reelmatch.aligners.neumatch.matching import matching_of_owners
from reelmatch.errors import DataError
from reelmatch.research.alignment.clips import Stretch
from reelmatch.research.alignment.examples import Example, objects, owners_by_overlap
from reelmatch.research.alignment.formats.rows import DOTTED_TIME, rows_of, seconds_of

ROW = re.compile(rf"(?:\d+/)?(\d+)_({DOTTED_TIME})-({DOTTED_TIME})(?:\t(.*))?")
MARK = re.compile(r"UNMATCHED(:|$)\s*")
"""Alone, it marks video with no narration. Before a text, it marks narration that the video does not show."""


class Row(NamedTuple):
    start: float
    end: float
    text: str


def read_yms(folder: Path, *, level: str = "sentences", videos: bool = True) -> list[Example]:
    """`level` is "sentences" or "phrases". Video 0007 is the file `folder/videos/0007.*`."""
    narration = _by_video(folder / f"annotations_{level}.txt")
    segments = _by_video(folder / "clip_segmentation.txt")
    return [
        _example(
            name, narration.get(name, []), segments.get(name, []), _video(folder, name) if videos else Path()
        )
        for name in sorted(narration.keys() | segments.keys())
    ]


def _by_video(path: Path) -> dict[str, list[Row]]:
    videos: dict[str, list[Row]] = {}
    for place, row in rows_of(path):
        if not (found := ROW.fullmatch(row)):
            raise DataError(f"{place} does not start with NNNN_HH.MM.SS.mmm-HH.MM.SS.mmm.")
        name, start, end, text = found.groups("")
        videos.setdefault(name, []).append(Row(seconds_of(start), seconds_of(end), text.strip()))
    return videos


def _video(folder: Path, name: str) -> Path:
    if path := min((folder / "videos").glob(f"{name}.*"), default=None):
        return path
    raise DataError(
        f'There is no video {folder / "videos" / name}.*. Without pictures, set dataset.features = "none".'
    )


def _example(name: str, narration: list[Row], segments: list[Row], video: Path) -> Example:
    spoken = [row for row in narration if MARK.sub("", row.text)]
    spans = [[] if MARK.match(row.text) else [(row.start, row.end)] for row in spoken]
    times = np.array([(row.start, row.end) for row in segments]).reshape(-1, 2)
    clips = objects(Stretch(video, row.start, row.end) for row in segments)
    lines = objects(MARK.sub("", row.text) for row in spoken)
    matching = matching_of_owners(owners_by_overlap(times, spans))
    return Example.of(name, (clips, lines), matching, clip_seconds=times[:, 1] - times[:, 0])
