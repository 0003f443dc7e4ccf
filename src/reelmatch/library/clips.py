"""A film's clips: encoded once, in parts, so that work that was stopped goes on where it was."""

from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Ints, unit
from reelmatch.features import silhouettes
from reelmatch.features.clips import Clips
from reelmatch.features.sampling import Sampling, sample_clips
from reelmatch.library.films import Entry
from reelmatch.library.recipes import named
from reelmatch.library.shots import detection_of
from reelmatch.media.film import Area
from reelmatch.models import ENCODER
from reelmatch.progress import task

PICTURES_IN_PART = 128


@dataclass(frozen=True, eq=False)
class Part:
    """Frames to pass to `encode_frames`, and the name to store its result under."""

    name: str
    area: Area
    frames: Ints


def plan_clips(entry: Entry) -> tuple[Sampling, list[Part]]:
    """The film's clips, and the work of encoding them. A part's name covers all that its result rests on."""
    found = detection_of(entry)
    sampling = sample_clips(entry.film.clock, found.edges, found.glance_frames, found.glances)
    frames, area = np.unique(sampling.frames), Area(*found.area.tolist())
    parts = []
    for start in range(0, len(frames), PICTURES_IN_PART):
        some = frames[start : start + PICTURES_IN_PART]
        parts.append(
            Part(named("pictures", ENCODER, silhouettes.VERSION, tuple(area), some.tolist()), area, some)
        )
    return sampling, parts


def clips_of(entry: Entry) -> Clips:
    sampling, parts = plan_clips(entry)
    stored = {part.name: arrays for part in parts if (arrays := entry.library.load(entry.id, part.name))}
    if missing := [part for part in parts if part.name not in stored]:
        from reelmatch.features.encode import encode_frames
        from reelmatch.models.pictures import picture_encoder

        picture_encoder()  # A first download is not part of the time left.
        with task(f"Watching {entry.film.path.name}", sum(len(part.frames) for part in missing)) as advance:
            for part in missing:
                stored[part.name] = encode_frames(entry.film, part.area, part.frames, advance)
                entry.library.save(entry.id, part.name, stored[part.name])
        entry.library.discard(entry.id, "pictures-", but=stored)

    rows = np.unique(sampling.frames, return_inverse=True)[1]
    names = stored[parts[0].name]
    columns = {name: np.concatenate([stored[part.name][name] for part in parts])[rows] for name in names}
    return Clips(*sampling, embeddings=unit(columns.pop("embeddings")), figures=columns)
