"""What a user searches for: words or a picture."""

import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from reelmatch.arrays import Floats, Pixels
from reelmatch.errors import ReelmatchError
from reelmatch.media.folders import VIDEO_NAME
from reelmatch.script.prompts import unpunctuated

if TYPE_CHECKING:
    from PIL.Image import Image

log = logging.getLogger("reelmatch")

LONGEST_QUERY = 2000
PICTURE_NAME = re.compile(r".*\.(avif|bmp|gif|jfif|jpe?g|png|tiff?|webp)", re.IGNORECASE | re.DOTALL)
PICTURE_FORMATS = ("AVIF", "BMP", "GIF", "JPEG", "PNG", "TIFF", "WEBP")
BAR_LIGHT = 16
"""Out of 255: nothing in a letterbox bar is brighter."""


@dataclass(frozen=True)
class Words:
    """A query that is text, even if a picture has that name."""

    text: str

    def __post_init__(self) -> None:
        if len(self.text) > LONGEST_QUERY:
            raise ReelmatchError(
                f"The query has {len(self.text):,} characters; the limit is {LONGEST_QUERY:,}."
            )
        if not unpunctuated(self.text):
            raise ReelmatchError("The query is empty; give a few words, such as 'a red door', or a picture.")

    @property
    def name(self) -> str:
        return self.text

    def embedding(self) -> Floats:
        from reelmatch.models.texts import encode_texts

        return encode_texts([unpunctuated(self.text.encode(errors="replace").decode())])[0]


@dataclass(frozen=True, eq=False)
class Picture:
    name: str
    pixels: Pixels

    def embedding(self) -> Floats:
        from reelmatch.models.pictures import picture_encoder

        return picture_encoder().embed([self.pixels])[0]


Query: TypeAlias = "str | os.PathLike[str] | Words | Image"


def query_of(query: Query) -> Words | Picture:
    """A string is text unless it names a picture file that exists."""
    if isinstance(query, Words):
        return query
    if isinstance(query, os.PathLike):
        return _read_picture(Path(query).expanduser())
    if not isinstance(query, str):
        return Picture("a picture", _as_indexed(query))
    file = os.path.expanduser(query)  # noqa: PTH111  (Path's own calls raise on some texts)
    exists = os.path.isfile(file)  # noqa: PTH113
    if PICTURE_NAME.fullmatch(query) and exists:
        return _read_picture(Path(file))
    words = Words(query)
    if PICTURE_NAME.fullmatch(query):
        log.warning(f"There is no picture {query}, so that is searched for as words.")
    elif exists and VIDEO_NAME.fullmatch(Path(file).name):
        log.warning(f"{query} is searched for as words: the query comes first, and then the footage.")
    return words


def _read_picture(file: Path) -> Picture:
    from PIL import Image, ImageOps

    Image.init()
    try:
        with Image.open(file, formats=[name for name in PICTURE_FORMATS if name in Image.OPEN]) as picture:
            return Picture(str(file), _as_indexed(ImageOps.exif_transpose(picture)))
    except Image.DecompressionBombError as error:
        most = round(2 * (Image.MAX_IMAGE_PIXELS or 0) / 1e6)
        raise ReelmatchError(
            f"Cannot read the picture {file}: the limit is {most} million pixels."
        ) from error
    except (OSError, ValueError, SyntaxError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or not a picture"
        raise ReelmatchError(f"Cannot read the picture {file}: {cause}.") from error


def _as_indexed(picture: "Image") -> Pixels:
    """As a film's frames are encoded: opaque, without the bars that a screenshot has, and squashed."""
    from PIL import Image

    from reelmatch.models.pictures import SIZE

    if picture.mode.startswith("I;16"):
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    opaque = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    width, height = opaque.size
    lit = opaque.convert("L").point(lambda light: 255 * (light > BAR_LIGHT)).getbbox() or (
        0,
        0,
        width,
        height,
    )
    side, top = min(lit[0], width - lit[2]), min(lit[1], height - lit[3])
    inside = opaque.convert("RGB").crop((side, top, width - side, height - top))
    return np.asarray(inside.resize(SIZE, Image.Resampling.BILINEAR))
