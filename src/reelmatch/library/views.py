"""What a search reads of a film: one row for each view, a run of a shot's clips that look alike.

The rows are a plain `.npy` file, 784 bytes each, since a search may read a thousand films' as it starts.
"""

import json
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reelmatch.arrays import Floats, unit
from reelmatch.features import silhouettes
from reelmatch.features.clips import Clips
from reelmatch.features.sampling import CLIP_SECONDS, LOOK_ALIKE
from reelmatch.files import replacing
from reelmatch.library.clips import clips_of
from reelmatch.library.films import Entry
from reelmatch.library.recipes import named
from reelmatch.library.shots import SHOT_LIST
from reelmatch.library.store import Library
from reelmatch.models import ENCODER
from reelmatch.time import Clock
from reelmatch.transitions.detection import VERSION

SAME_VIEW = 0.92
"""A clip joins the view before it if its cosine to that view's first clip is this or more."""
LONG_TAKE_SECONDS = 60
"""In a longer shot a hit is the view alone: the whole take would not say where to look."""

VIEW = np.dtype([("code", "i1", 768), ("scale", "<f4"), ("start", "<i4"), ("end", "<i4"), ("frame", "<i4")])
"""`code * scale` is the `turned` embedding. The rest are frames: a hit's first and end, and its best."""

Views = NDArray[np.void]


def turned(embeddings: Floats) -> Floats:
    """The Hartley transform: its own inverse, and it leaves cosines as they are.

    It spreads the encoder's few large coordinates over all, which makes 8 bits four times as exact.
    """
    spectrum = np.fft.fft(embeddings, norm="ortho")
    return (spectrum.real - spectrum.imag).astype(np.float32)


def quantised(embeddings: Floats) -> Views:
    """Rows for [n, 768] unit vectors, with their frames left at 0."""
    vectors = turned(embeddings)
    views = np.zeros(len(vectors), VIEW)
    views["scale"] = np.abs(vectors).max(axis=1).clip(1e-12) / 127
    views["code"] = np.rint(vectors / views["scale"][:, None])
    return views


def vectors_in(views: Views) -> Floats:
    """[n, 768]: the `turned` embeddings."""
    return views["code"] * views["scale"][:, None]


def views_from(clips: Clips, clock: Clock) -> Views:
    firsts = [0]
    for clip in range(1, len(clips.shots)):
        first = firsts[-1]
        alike = clips.embeddings[clip] @ clips.embeddings[first] >= SAME_VIEW
        if clips.shots[clip] != clips.shots[first] or not alike:
            firsts.append(clip)
    views = quantised(unit(np.add.reduceat(clips.embeddings, firsts)))
    runs = np.array(list(pairwise([*firsts, len(clips.shots)])))
    owners = clips.shots[firsts]
    shots = np.searchsorted(clips.shots, np.stack([owners, owners + 1], axis=1))
    long_take = np.diff(clock.seconds(clips.edges[shots])) > LONG_TAKE_SECONDS
    views["start"], views["end"] = clips.edges[np.where(long_take, runs, shots)].T
    views["frame"] = clips.frames[(runs.sum(axis=1) - 1) // 2]
    return views


def views_name(shot_list: Any) -> str:
    """The file's name, given the film's shot list as it is stored, or None.

    The file is written last, and its name covers all that indexing rests on: it marks the film as indexed.
    """
    clips = (ENCODER, VERSION, silhouettes.VERSION, CLIP_SECONDS, LOOK_ALIKE, shot_list)
    return named("views", *clips, SAME_VIEW, LONG_TAKE_SECONDS) + ".npy"


def shot_lists_in(library: Library) -> dict[str, Any]:
    rows = library.query("SELECT film, value FROM decisions WHERE kind = ? AND key = 'edges'", SHOT_LIST)
    return {film_id: json.loads(value) for film_id, value in rows}


def views_file(entry: Entry) -> Path:
    return entry.library.folder(entry.id) / views_name(
        entry.library.decisions(entry.id, SHOT_LIST).get("edges")
    )


def read_views(file: Path) -> Views | None:
    """None where the file is missing or damaged."""
    with suppress(Exception):  # A damaged header raises nearly anything.
        views = np.load(file)
        if views.dtype == VIEW and len(views):
            return views
    return None


def write_views(library: Library, file: Path, views: Views) -> None:
    with library.explaining():
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as partial:
            np.save(partial, views)
        for older in set(file.parent.glob("views-*.npy")) - {file}:
            older.unlink(missing_ok=True)


def views_of(entry: Entry) -> Views:
    """The film's views. It is indexed on the way, if need be."""
    file = views_file(entry)
    views = read_views(file)
    if views is None:
        views = views_from(clips_of(entry), entry.film.clock)
        write_views(entry.library, file, views)
    return views
