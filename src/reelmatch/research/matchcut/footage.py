"""Labels on the user's own films: find the shots that they mean, and embed them."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import groupby

import numpy as np

from reelmatch.arrays import Floats, Ints
from reelmatch.errors import DataError, FilmError
from reelmatch.files import PathLike
from reelmatch.library.films import Entry, add_film
from reelmatch.library.shot_embeddings import check_encoder, shot_embeddings
from reelmatch.library.shots import detection_of
from reelmatch.library.store import Library
from reelmatch.research.matchcut.pairs import Shot
from reelmatch.time import format_time


class Footage:
    """The films that labels refer to, by their id in the library."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._by_path: dict[PathLike, Entry] = {}
        self._entries: dict[str, Entry | None] = {}
        self._edges: dict[str, Ints] = {}

    def open(self, path: PathLike, time: Fraction, *, source: str) -> Entry:
        """The film at `path`, which must last past `time`. Nothing is decoded yet."""
        if path not in self._by_path:
            try:
                self._by_path[path] = add_film(self.library, path)
            except FilmError as error:
                raise DataError(f"{source}: {error}") from error
        entry = self._entries[self._by_path[path].id] = self._by_path[path]
        if time >= (end := entry.film.clock.duration):
            raise DataError(f"{source}: {format_time(time)} is past the end of {path}, {format_time(end)}.")
        return entry

    def find(self, film_id: str) -> Entry | None:
        """The film where the library last saw it; None, with a warning, if it is no longer there."""
        if film_id not in self._entries:
            rows = self.library.query("SELECT path FROM files WHERE film = ?", film_id)
            paths = [os.fsdecode(path) for (path,) in rows]
            self._entries[film_id] = None
            for path in paths:
                with suppress(FilmError):
                    if (entry := add_film(self.library, path)).id == film_id:
                        self._entries[film_id] = entry
            if self._entries[film_id] is None:
                logging.getLogger("reelmatch").warning(
                    "Leaving out the labels on %s, which was moved or changed. Index it where it is now.",
                    paths[0] if paths else f"the film {film_id[:12]}",
                )
        return self._entries[film_id]

    def shot_at(self, entry: Entry, time: Fraction) -> Shot:
        if entry.id not in self._edges:
            self._edges[entry.id] = detection_of(entry).edges
        frame = entry.film.clock.frame_at(time)
        return Shot(entry.id, int(np.searchsorted(self._edges[entry.id], frame, side="right")) - 1)

    def default_encoders(self) -> list[str]:
        return ["image", "video", "silhouette"]

    def check(self, encoder: str) -> None:
        check_encoder(encoder)

    def name_in_scorer(self, encoder: str) -> str:
        return encoder

    def read(self, encoder: str, shots: Sequence[Shot]) -> Floats:
        """[len(shots), width]. Films that are not indexed yet are indexed now."""
        blocks = []
        for film_id, its_shots in groupby(shots, lambda shot: shot.film):
            entry = self._entries[film_id]
            assert entry, "shots come from shot_at"
            blocks.append(shot_embeddings(entry, encoder)[[shot.number for shot in its_shots]])
        return np.concatenate(blocks)
