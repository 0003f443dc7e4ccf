"""Run a frozen network over clips and lines, once: what it gives is kept in one SQLite file."""

import dataclasses
import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from reelmatch.arrays import Floats, Pixels, unit
from reelmatch.errors import DataError
from reelmatch.library.films import stamp_of
from reelmatch.models import ENCODER
from reelmatch.models.pictures import picture_encoder
from reelmatch.models.texts import encode_texts
from reelmatch.progress import task
from reelmatch.research.alignment.clips import Clip, pictures_of

BATCH = 64

Item = TypeVar("Item")


def file_digest(path: Path) -> str:
    return _digest(path, stamp_of(path))


@cache
def _digest(path: Path, stamp: str) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def mean_pooled(frames: Iterable[tuple[int, Floats]], num_clips: int) -> list[Floats]:
    """Section 3.1: a clip's vector is the mean of its frames' vectors."""
    by_clip: list[list[Floats]] = [[] for _ in range(num_clips)]
    for clip, vector in frames:
        by_clip[clip].append(vector)
    return [np.mean(vectors, axis=0) for vectors in by_clip]


@dataclasses.dataclass(frozen=True)
class Features:
    """Features are keyed by content and by network, so one file serves any number of data sets."""

    path: Path
    network: str = "siglip"
    """Or "vgg16"."""
    frames_per_second: float = 2.0

    def of_clips(self, clips: Sequence[Clip]) -> Floats:
        """[num_clips, dim]."""
        version = ENCODER if self.network == "siglip" else self.network
        keys = [
            (version, self.frames_per_second, file_digest(clip.path), dataclasses.astuple(clip)[1:])
            for clip in clips
        ]
        return self._cached("Encoding clips", keys, clips, self._encode_clips)

    def of_lines(self, texts: Sequence[str]) -> Floats:
        """[num_lines, 768], by SigLIP 2."""
        return self._cached("Encoding lines", [(ENCODER, text) for text in texts], texts, encode_texts)

    def _encode_clips(self, clips: Sequence[Clip]) -> Iterable[Floats]:
        owners: list[int] = []

        def pictures() -> Iterable[Pixels]:
            for owner, picture in pictures_of(clips, frames_per_second=self.frames_per_second):
                owners.append(owner)
                yield picture

        if self.network == "siglip":
            vectors = picture_encoder().embed(pictures())
            return unit(np.array(mean_pooled(zip(owners, vectors, strict=True), len(clips))))

        from reelmatch.research.alignment.vgg import first_fully_connected

        vectors = np.array(list(map(first_fully_connected, pictures())))
        return mean_pooled(zip(owners, vectors, strict=True), len(clips))

    def _cached(
        self,
        label: str,
        keys: Sequence[object],
        items: Sequence[Item],
        encode: Callable[[Sequence[Item]], Iterable[Floats]],
    ) -> Floats:
        names = [hashlib.sha256(repr(key).encode()).digest() for key in keys]
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as db:
                db.execute("CREATE TABLE IF NOT EXISTS features (name BLOB PRIMARY KEY, vector BLOB)")
                known = {name for (name,) in db.execute("SELECT name FROM features")}
                todo = {name: item for name, item in zip(names, items, strict=True) if name not in known}
                missing = list(todo)
                with task(label, len(missing)) as advance:
                    for first in range(0, len(missing), BATCH):
                        batch = missing[first : first + BATCH]
                        vectors = [v.astype("<f4").tobytes() for v in encode([todo[name] for name in batch])]
                        with db:
                            rows = zip(batch, vectors, strict=True)
                            db.executemany("INSERT OR IGNORE INTO features VALUES (?, ?)", rows)
                        advance(len(batch))
                query = "SELECT vector FROM features WHERE name = ?"
                return np.array([np.frombuffer(db.execute(query, (n,)).fetchone()[0], "<f4") for n in names])
        except (OSError, sqlite3.Error) as error:
            raise DataError(f"Cannot keep features in {self.path}: {error}.") from error
