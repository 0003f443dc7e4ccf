"""Where a clip's pictures come from: a crop of a still, or a stretch of a video file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from reelmatch.arrays import Ints, Pixels
from reelmatch.errors import DataError
from reelmatch.media.film import Area, Film
from reelmatch.media.frames import WHOLE, read_frames
from reelmatch.media.probe import open_film
from reelmatch.models.pictures import SIZE


@dataclass(frozen=True)
class Still:
    path: Path
    area: Area = WHOLE


@dataclass(frozen=True)
class Stretch:
    path: Path
    start: float = 0.0
    end: float | None = None
    """In seconds; None is the file's end."""
    part: int = 0
    parts: int = 1
    """The clip is this one of so many equal parts of the stretch."""


Clip = Still | Stretch


def pictures_of(clips: Sequence[Clip], *, frames_per_second: float) -> Iterator[tuple[int, Pixels]]:
    """Every picture of the clips, as RGB [224, 224, 3] beside its clip's number, in no set order."""
    stretches: dict[Path, dict[int, Stretch]] = {}
    for number, clip in enumerate(clips):
        if isinstance(clip, Still):
            yield number, _cropped(clip)
        else:
            stretches.setdefault(clip.path, {})[number] = clip
    for path, numbered in stretches.items():
        film = open_film(path)
        wanted = [(frame, n) for n in numbered for frame in _frames(numbered[n], film, frames_per_second)]
        frames, numbers = zip(*sorted(wanted), strict=True)
        yield from zip(numbers, read_frames(film, frames, size=SIZE), strict=True)


def _cropped(still: Still) -> Pixels:
    try:
        with Image.open(still.path) as stored:
            picture = ImageOps.exif_transpose(stored).convert("RGB")
    except (OSError, Image.DecompressionBombError) as error:
        raise DataError(f"{still.path} is not a picture that can be read.") from error
    (left, top, right, bottom), (width, height) = still.area, picture.size
    box = (left * width, top * height, right * width, bottom * height)
    return np.asarray(picture.resize(SIZE, Image.Resampling.BILINEAR, box=box))


def _frames(stretch: Stretch, film: Film, per_second: float) -> Ints:
    """Evenly spaced frames, one at least."""
    duration = float(film.clock.duration)
    if stretch.start >= duration:
        raise DataError(f"{film.path} ends at {duration:.2f} s, before its clip at {stretch.start:.2f} s.")
    seconds = ((stretch.end or duration) - stretch.start) / stretch.parts
    count = max(round(seconds * min(per_second, float(film.rate))), 1)
    times = stretch.start + seconds * (stretch.part + (np.arange(count) + 0.5) / count)
    return np.unique([film.clock.frame_at(Fraction(time)) for time in times])
