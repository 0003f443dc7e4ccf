"""A film's clips, with a picture of its own for each clip in which something small has moved.

Indexing lets clips that look alike share a picture. That suits search and alignment, but a figure can walk
across a still shot without changing its look, and a silhouette must be read where it is.
"""

import dataclasses

import numpy as np

from reelmatch.arrays import Ints, unit
from reelmatch.features.clips import Clips
from reelmatch.library.clips import encoding, encoding_parts, parts_of
from reelmatch.library.films import Entry
from reelmatch.library.plans import Plan
from reelmatch.media.film import Area
from reelmatch.transitions.detection import Detection

MOVED_CELLS, MOVED_BY = 3, 12
"""Something has moved if this many cells of a glance have changed by this much, out of 255."""


def nearest_glances(detection: Detection, frames: Ints) -> Ints:
    glanced = detection.glance_frames
    return np.interp(frames, glanced, np.arange(len(glanced))).round().astype(int)


def encoding_closely(entry: Entry, detection: Detection) -> Plan[Clips]:
    clips = yield from encoding(entry, detection)
    glanced = detection.glance_frames
    starts, ends = clips.edges[:-1], clips.edges[1:]
    own, shown = (nearest_glances(detection, frames) for frames in ((starts + ends) // 2, clips.frames))
    changes = np.abs(detection.glances[own].astype(np.int16) - detection.glances[shown]).max(-1)
    borrowed = (clips.frames < starts) | (ends <= clips.frames)
    moved = borrowed & ((changes > MOVED_BY).sum((1, 2)) >= MOVED_CELLS)
    if not moved.any():
        return clips
    frames, area = clips.frames.copy(), Area(*detection.area.tolist())
    frames[moved] = glanced[own].clip(starts, ends - 1)[moved]
    parts = parts_of("close", entry.film, area, frames[moved])
    pictures = yield from encoding_parts(entry, parts, f"Watching {entry.film.path.name} closely")
    columns = {"embeddings": clips.embeddings.copy()} | {
        key: each.copy() for key, each in clips.figures.items()
    }
    for key, rows in pictures.items():
        columns[key][moved] = rows
    return dataclasses.replace(
        clips, frames=frames, embeddings=unit(columns.pop("embeddings")), figures=columns
    )
