"""Embeddings in Netflix's format: `ENCODER-FILM.json`, an object from shot number to a list of numbers."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from reelmatch.arrays import Floats
from reelmatch.errors import DataError
from reelmatch.progress import task
from reelmatch.research.matchcut.netflix import WIDTHS
from reelmatch.research.matchcut.pairs import Shot
from reelmatch.research.matchcut.reading import read_json

LARGEST = 1e15
"""Past this, sums of squares overflow float32."""


class EmbeddingFiles:
    """A folder of embedding files for these films."""

    def __init__(self, folder: Path, films: set[str]) -> None:
        if not folder.is_dir():
            raise DataError(f"There is no folder of embeddings at {folder}.")
        self.folder, self.films = folder, films
        self._names = {path.stem for path in folder.glob("*.json") if not path.name.startswith(".")}

    def default_encoders(self) -> list[str]:
        """Those that have a file for every film."""
        endings = [f"-{film}" for film in self.films]
        found = [{name.removesuffix(end) for name in self._names if name.endswith(end)} for end in endings]
        if complete := set.intersection(*found):
            return sorted(complete)
        self.check(min(set.union(*found), default="ENCODER"))
        return []

    def check(self, encoder: str) -> None:
        for part in self._parts(encoder):
            for film in sorted(self.films):
                if f"{part}-{film}" not in self._names:
                    raise DataError(f"{self.folder} has no {part}-{film}.json.")

    def name_in_scorer(self, encoder: str) -> str:
        """Marked, so that it is never taken for one of the library's encoders."""
        return f"{encoder} (from files)"

    def read(self, encoder: str, shots: Sequence[Shot]) -> Floats:
        """[len(shots), width]. A shot given as a list of vectors, as from a video model, is their mean."""
        return np.hstack([self._read_part(part, shots) for part in self._parts(encoder)])

    def _parts(self, encoder: str) -> list[str]:
        """`yamnet-clip` is read from its own files, and failing those is `yamnet` joined to `clip`."""
        whole = any(f"{encoder}-{film}" in self._names for film in self.films)
        return [encoder] if whole else encoder.split("-")

    def _read_part(self, encoder: str, shots: Sequence[Shot]) -> Floats:
        parts = encoder.split("-")
        width = sum(WIDTHS[part] for part in parts) if WIDTHS.keys() >= set(parts) else None
        vectors = []
        with task(f"Reading {encoder} embeddings", len(shots)) as advance:
            for film, its_shots in groupby(shots, lambda shot: shot.film):
                path = self.folder / f"{encoder}-{film}.json"
                if not isinstance(stored := read_json(path), dict):
                    raise DataError(f"{path} must hold a JSON object from shot number to a list of numbers.")
                for shot in its_shots:
                    if str(shot.number) not in stored:
                        raise DataError(f"{path} has no shot {shot.number}, which has a label.")
                    vectors.append(_vector(stored[str(shot.number)], width, f"{path}, shot {shot.number}"))
                    width = len(vectors[-1])
                    advance(1)
        return np.array(vectors)


def _vector(value: object, width: int | None, source: str) -> Floats:
    try:
        with np.errstate(over="ignore"):
            steps = np.array(value, np.float32)
    except (TypeError, ValueError, OverflowError):
        steps = np.empty(0, np.float32)
    if steps.ndim not in (1, 2) or not steps.size or not (np.abs(steps) < LARGEST).all():
        raise DataError(f"{source}: give a list of finite numbers, or a list of such lists of one length.")
    if width not in (None, steps.shape[-1]):
        raise DataError(f"{source}: it has {steps.shape[-1]} numbers, and should have {width}.")
    return np.atleast_2d(steps).mean(axis=0)
