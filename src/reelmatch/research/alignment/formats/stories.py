"""Picture books: ordered pages, each a picture and its text. A picture becomes clips by being cropped."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ConfigDict

from reelmatch.aligners.neumatch.matching import matching_of_owners
from reelmatch.aligners.sequences import UNMATCHED
from reelmatch.errors import DataError
from reelmatch.media.film import Area
from reelmatch.research.alignment.clips import Still
from reelmatch.research.alignment.examples import Example, objects
from reelmatch.research.alignment.features import file_digest
from reelmatch.research.alignment.formats.rows import records_of
from reelmatch.research.config import ConfigPath

CROP_SIDES = (0.35, 0.7)
TELLING_LETTERS = 30
"""Two stories that share a page of this many letters are the same story."""


class Page(BaseModel):
    model_config = ConfigDict(extra="allow")
    picture: ConfigPath


class Story(BaseModel):
    id: str | int
    title: str = ""
    group: str | int | None = None
    pages: list[Page]

    def texts(self, key: str) -> list[str]:
        texts = [(page.model_extra or {}).get(key) for page in self.pages]
        for number, text in enumerate(texts, 1):
            if not isinstance(text, str):
                raise DataError(f"Story {self.id!r}: page {number} has no text under {key!r}.")
        return [str(text).strip() for text in texts]

    def marks(self) -> set[str]:
        """The letters of its title, and of whatever its pages say at length."""
        said = (_letters(str(text)) for page in self.pages for text in (page.model_extra or {}).values())
        return {_letters(self.title), *(each for each in said if len(each) >= TELLING_LETTERS)} - {""}


def read_stories(
    folder: Path, *, text: str = "text", crops: int = 5, unlike: Sequence[Path] = ()
) -> list[Example]:
    """Read `folder/stories.jsonl`, leaving out any story that is also in one of the folders `unlike`."""
    taken = {mark for other in unlike for story in _stories(other) for mark in story.marks()}
    return [_example(story, text, crops) for story in _stories(folder) if taken.isdisjoint(story.marks())]


def _stories(folder: Path) -> list[Story]:
    return list(records_of(folder / "stories.jsonl", Story))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _example(story: Story, key: str, crops: int) -> Example:
    clips: list[Still] = []
    lines: list[str] = []
    owners: list[int] = []
    for page, text in zip(story.pages, story.texts(key), strict=True):
        if not page.picture.is_file():
            raise DataError(f"Story {story.id!r}: there is no picture {page.picture}.")
        own = crops_of(page.picture, most=crops)
        clips += own
        owners += [len(lines) if text else UNMATCHED] * len(own)
        lines += [text] if text else []
    group = None if story.group is None else f"group {story.group}"
    return Example.of(
        str(story.id), (objects(clips), objects(lines)), matching_of_owners(owners), group=group
    )


def crops_of(picture: Path, *, most: int = 5) -> list[Still]:
    """One to `most` clips: the whole picture and some crops, shuffled. Equal files give equal clips."""
    rng = np.random.default_rng(int(file_digest(picture), 16))
    clips = [Still(picture)]
    for _ in range(rng.integers(most)):
        width, height = rng.uniform(*CROP_SIDES, size=2)
        left, top = rng.uniform(0, 1 - width), rng.uniform(0, 1 - height)
        sides = (round(float(side), 3) for side in (left, top, left + width, top + height))
        clips.append(Still(picture, Area(*sides)))
    return [clips[index] for index in rng.permutation(len(clips))]
