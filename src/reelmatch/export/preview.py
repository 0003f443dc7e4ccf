"""An edit rendered as a small MP4, with its sound, and its captions in the picture."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import repeat
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from reelmatch import progress
from reelmatch.arrays import Floats, Pixels
from reelmatch.export.edit import Cue, Edit, Piece, Result, edit_of
from reelmatch.export.lettering import font_for, wrapped
from reelmatch.export.listing import listing_of
from reelmatch.export.stills import fitted
from reelmatch.media.encode import write_video
from reelmatch.media.frames import read_frames
from reelmatch.media.sound import stream_sound
from reelmatch.time import Clock, Span

LONGER_SIDE = 960
SMALLEST_SIDE = 320
"""A tiny film is enlarged to this, so that captions can be read."""
SOUND_RATE = 48_000
EMPTY_SECONDS = Fraction(2)
MAX_CAPTION_LINES = 4


def save(result: Result, path: Path) -> None:
    edit = edit_of(result)
    captions, duration = edit.captions, edit.duration
    if not duration:
        listing, duration = listing_of(result), EMPTY_SECONDS
        words = " ".join([f"{listing.title}: {listing.summary}.", *listing.notices])
        captions = (Cue(Span(Fraction(0), duration), words),)

    side = min(max(edit.width, edit.height, SMALLEST_SIDE), LONGER_SIDE)
    width, height = fitted(edit.width / edit.height, (side, side))
    size = (width // 2 * 2, height // 2 * 2)
    if film := edit.whole_film:
        clock, whole = film.clock, Span(Fraction(0), duration)
        pieces: tuple[Piece, ...] = (Piece(film, whole, whole),)
        pictures = read_frames(film, range(clock.num_frames), size=size)
    else:
        clock, pieces = Clock.steady(max(round(duration * edit.rate), 1), edit.rate), edit.pieces
        pictures = _pictures(edit, clock.num_frames, size)
    sound = _sound(pieces, clock.duration) if any(piece.film.sound_channels for piece in pieces) else None
    pictures = _captioned(pictures, captions, clock, size)
    write_video(path, pictures, rate=edit.rate, clock=clock, sound=sound, sound_rate=SOUND_RATE)


def _pictures(edit: Edit, num_frames: int, size: tuple[int, int]) -> Iterator[Pixels]:
    black = np.zeros((size[1], size[0], 3), np.uint8)
    reached = 0
    for piece in edit.pieces:
        start, end = round(piece.record.start * edit.rate), round(piece.record.end * edit.rate)
        yield from repeat(black, start - reached)
        same_shape = piece.film.width * edit.height == piece.film.height * edit.width
        width, height = size if same_shape else fitted(piece.film.width / piece.film.height, size)
        left, top = (size[0] - width) // 2, (size[1] - height) // 2
        for picture in read_frames(
            piece.film, _frames_of(piece, end - start, edit.rate), size=(width, height)
        ):
            framed = black.copy()
            framed[top : top + height, left : left + width] = picture
            yield framed
        reached = end
    yield from repeat(black, num_frames - reached)


def _frames_of(piece: Piece, count: int, rate: Fraction) -> list[int]:
    """Which frames fill `count` places at `rate`. Whatever the film's rate, they end on the piece's last."""
    clock = piece.film.clock
    first = clock.frame_at(piece.source.start)
    last = max(clock.nearest_edge(piece.source.end) - 1, first)
    # Looking a little into each frame keeps rounded timestamps from choosing the one before.
    start = piece.source.start + 1 / (2 * max(rate, piece.film.rate))
    between = [min(clock.frame_at(start + place / rate), last) for place in range(1, count - 1)]
    return [first, *between, last][:count]


def _sound(pieces: tuple[Piece, ...], duration: Fraction) -> Iterator[Floats]:
    done = 0
    for piece in pieces:
        start, end = round(piece.record.start * SOUND_RATE), round(piece.record.end * SOUND_RATE)
        yield from _silence(start - done)
        span = Span(piece.source.start, piece.source.start + Fraction(end - start, SOUND_RATE))
        yield from stream_sound(piece.film, span, rate=SOUND_RATE, channels=2)
        done = end
    yield from _silence(round(duration * SOUND_RATE) - done)


def _silence(num_samples: int) -> Iterator[Floats]:
    for start in range(0, num_samples, SOUND_RATE):
        yield np.zeros((min(num_samples - start, SOUND_RATE), 2), np.float32)


def _captioned(
    pictures: Iterator[Pixels], captions: tuple[Cue, ...], clock: Clock, size: tuple[int, int]
) -> Iterator[Pixels]:
    width, height = size
    font = font_for((cue.text for cue in captions), max(max(size) // 44, 11))
    pitch, margin = round(font.size * 1.35), round(font.size / 2)
    showing: list[tuple[Cue, ...]] = [()] * clock.num_frames
    for cue in captions:
        for frame in range(clock.nearest_edge(cue.span.start), clock.nearest_edge(cue.span.end)):
            showing[frame] += (cue,)

    @lru_cache(maxsize=1)
    def strip_of(cues: tuple[Cue, ...]) -> Image.Image:
        lines = [
            (line, "#ffb347" if cue.doubtful else "white")
            for cue in cues
            for line in wrapped(cue.text, font, width - 4 * margin, max_lines=MAX_CAPTION_LINES)
        ]
        strip = Image.new("RGBA", (width, len(lines) * pitch + margin))
        pen = ImageDraw.Draw(strip)
        for row, (line, colour) in enumerate(lines):
            reach = font.getlength(line) / 2 + margin
            pen.rectangle(
                (width / 2 - reach, row * pitch, width / 2 + reach, (row + 1) * pitch - 1), "#000000b0"
            )
            pen.text((width / 2, (row + 0.5) * pitch), line, colour, font, anchor="mm")
        return strip

    with progress.task("Rendering the preview", clock.num_frames) as advance:
        for picture, cues in zip(pictures, showing, strict=True):
            if cues:
                strip = strip_of(cues)
                top = max(height - strip.height, 0)
                bottom = Image.fromarray(picture[top:])
                bottom.paste(strip, mask=strip)
                picture = np.concatenate([picture[:top], np.asarray(bottom)])
            yield picture
            advance(1)
