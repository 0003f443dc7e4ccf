"""A film's clips: encoded once, in parts, so that work that was stopped goes on where it was."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from reelmatch.arrays import Arrays, Ints, unit
from reelmatch.features import silhouettes
from reelmatch.features.clips import Clips
from reelmatch.features.sampling import Sampling, sample_clips
from reelmatch.library.films import Entry, save_decoded
from reelmatch.library.plans import Plan, Stage, Step, run_here
from reelmatch.library.recipes import named
from reelmatch.library.shots import detection_of
from reelmatch.media.film import Area, Film
from reelmatch.models import ENCODER
from reelmatch.transitions.detection import Detection

PICTURES_IN_PART = 128
FULL_HD = 1920 * 1080 * 30
"""Pixels a second. Past this, decoding is most of the work, and parts are smaller so as to stay short."""


@dataclass(frozen=True, eq=False)
class Part:
    """Frames to pass to `encode_frames`, and the name to store its result under."""

    feature: str
    name: str
    area: Area
    frames: Ints


def plan_clips(entry: Entry, found: Detection | None = None) -> tuple[Sampling, list[Part]]:
    """The film's clips, and the work of encoding them. A part's name covers all that its result rests on."""
    found = found or detection_of(entry)
    sampling = sample_clips(entry.film.clock, found.edges, found.glance_frames, found.glances)
    return sampling, parts_of("pictures", entry.film, Area(*found.area.tolist()), np.unique(sampling.frames))


def part_size(film: Film) -> int:
    load = film.width * film.height * film.rate
    return min(max(PICTURES_IN_PART * FULL_HD // load, 8), PICTURES_IN_PART)


def parts_of(feature: str, film: Film, area: Area, frames: Ints) -> list[Part]:
    count = part_size(film)
    pieces = (frames[start : start + count] for start in range(0, len(frames), count))
    return [
        Part(feature, named(feature, ENCODER, silhouettes.VERSION, tuple(area), some.tolist()), area, some)
        for some in pieces
    ]


def clips_of(entry: Entry) -> Clips:
    return run_here(encoding(entry))


def encoding(entry: Entry, found: Detection | None = None) -> Plan[Clips]:
    """`clips_of` as work that may be done elsewhere. `found` saves reading the film's shots again."""
    sampling, parts = plan_clips(entry, found)
    pictures = yield from encoding_parts(entry, parts, f"Watching {entry.film.path.name}")
    rows = np.unique(sampling.frames, return_inverse=True)[1]
    columns = {name: column[rows] for name, column in pictures.items()}
    return Clips(*sampling, embeddings=unit(columns.pop("embeddings")), figures=columns)


def encoding_parts(entry: Entry, parts: list[Part], label: str) -> Plan[Arrays]:
    """A row for each frame of the parts. They replace any other parts of their feature."""
    stored = {part.name: arrays for part in parts if (arrays := entry.library.load(entry.id, part.name))}
    if missing := [part for part in parts if part.name not in stored]:
        from reelmatch.features.encode import encode_frames
        from reelmatch.models.pictures import picture_encoder

        def keep(name: str, arrays: Arrays) -> None:
            save_decoded(entry, name, arrays)
            stored[name] = arrays

        steps = [
            Step(
                encode_frames,
                (entry.film, each.area, each.frames),
                partial(keep, each.name),
                len(each.frames),
            )
            for each in missing
        ]
        yield Stage(label, steps, warm_up=picture_encoder)
        entry.library.discard(entry.id, f"{parts[0].feature}-", but=stored)

    names = stored[parts[0].name]
    return {name: np.concatenate([stored[part.name][name] for part in parts]) for name in names}
