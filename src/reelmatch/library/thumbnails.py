"""Single frames as JPEG. The small ones, which a filmstrip asks for again and again, are kept."""

import io
from contextlib import suppress

from PIL import Image

from reelmatch.files import replacing
from reelmatch.library.films import Entry
from reelmatch.media.film import Film
from reelmatch.media.frames import read_frames

THUMBNAIL_SIDE = 320
STILL_SIDE = 960


def thumbnail(entry: Entry, frame: int) -> bytes:
    path = entry.library.folder(entry.id) / f"thumb-{frame}.jpg"
    with suppress(FileNotFoundError):
        return path.read_bytes()
    picture = _jpeg(entry.film, frame, THUMBNAIL_SIDE)
    with suppress(OSError), replacing(path) as partial:  # A full disk need not blank the page.
        partial.write_bytes(picture)
    return picture


def still(entry: Entry, frame: int) -> bytes:
    return _jpeg(entry.film, frame, STILL_SIDE)


def _jpeg(film: Film, frame: int, longer_side: int) -> bytes:
    scale = min(longer_side / max(film.width, film.height), 1)
    size = max(round(film.width * scale), 1), max(round(film.height * scale), 1)
    file = io.BytesIO()
    Image.fromarray(next(read_frames(film, [frame], size=size, draft=scale < 0.4))).save(
        file, "JPEG", quality=85
    )
    return file.getvalue()
