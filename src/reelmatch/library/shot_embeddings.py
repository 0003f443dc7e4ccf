"""One vector for each shot of a film: what a trained scorer learns from, and ranks by."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from reelmatch.arrays import Floats, Ints, unit
from reelmatch.errors import DataError
from reelmatch.features import silhouettes, sound
from reelmatch.features.clips import Clips
from reelmatch.library.clips import clips_of
from reelmatch.library.films import Entry
from reelmatch.library.shots import detection_of
from reelmatch.library.sound import bands_of

SILHOUETTE_SIDE = 14


def _first_clips(clips: Clips) -> Ints:
    return np.flatnonzero(np.diff(clips.shots, prepend=-1))


def _middle_clips(clips: Clips) -> Ints:
    edges = np.append(clips.edges[_first_clips(clips)], clips.edges[-1])
    return np.searchsorted(clips.edges, (edges[:-1] + edges[1:]) // 2, side="right") - 1


def _image(entry: Entry) -> Floats:
    """The picture in the middle of the shot."""
    clips = clips_of(entry)
    return clips.embeddings[_middle_clips(clips)]


def _video(entry: Entry) -> Floats:
    """The mean of the shot's pictures, each counted for as long as it lasts."""
    clips = clips_of(entry)
    seconds = np.diff(entry.film.clock.seconds(clips.edges))
    return unit(np.add.reduceat(clips.embeddings * seconds[:, None], _first_clips(clips)))


def _silhouette(entry: Entry) -> Floats:
    """How much of each cell of a coarse grid the middle picture's characters cover."""
    clips = clips_of(entry)
    masks = silhouettes.masks_of(clips.figures)[_middle_clips(clips), silhouettes.FIGURES]
    cell = silhouettes.SIDE // SILHOUETTE_SIDE
    cells = masks.reshape(len(masks), SILHOUETTE_SIDE, cell, SILHOUETTE_SIDE, cell)
    return cells.mean(axis=(2, 4)).reshape(len(masks), -1)


def _audio(entry: Entry) -> Floats:
    """The mean and the spread, over the shot, of the loudness in each band of pitch."""
    bands = bands_of(entry)
    hops = np.rint(entry.film.clock.seconds(detection_of(entry).edges) * sound.HOPS_A_SECOND).astype(int)
    shots = (bands[start : max(end, start + 1)] for start, end in pairwise(hops.clip(max=len(bands) - 1)))
    return np.array([np.concatenate([shot.mean(axis=0), shot.std(axis=0)]) for shot in shots])


ENCODERS: dict[str, Callable[[Entry], Floats]] = {
    "image": _image,
    "video": _video,
    "silhouette": _silhouette,
    "audio": _audio,
}


def check_encoder(encoder: str) -> None:
    if not ENCODERS.keys() >= set(encoder.split("-")):
        raise DataError(
            f"Footage has no embeddings called {encoder!r}. A scorer for footage is trained on "
            f"{', '.join(ENCODERS)}, or on several joined, as in audio-image."
        )


def shot_embeddings(entry: Entry, encoder: str) -> Floats:
    """[num_shots, width], as float32. `encoder` is a name in `ENCODERS`, or several joined by hyphens.

    A row of zeros means that there is nothing to match: the shot is silent, or shows nobody.
    """
    check_encoder(encoder)
    return np.hstack([ENCODERS[part](entry) for part in encoder.split("-")], dtype=np.float32)
