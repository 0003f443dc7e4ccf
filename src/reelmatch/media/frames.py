"""Read chosen frames exactly, decoding as few others as can be."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import av

from reelmatch.arrays import Pixels
from reelmatch.errors import FilmError
from reelmatch.media.container import Packet
from reelmatch.media.decoder import HIDDEN, Decoder, Numbered, decoding
from reelmatch.media.film import Area, Film
from reelmatch.media.pictures import Painter

WHOLE = Area()
SEEK_FRAMES = 250
"""Over fewer frames than this, reading packets and dropping them is as cheap as seeking."""
INTRA_SEEK_FRAMES = 12
"""The same where every frame is stored whole, and so is large."""
MAX_HELD_BYTES = 64 << 20
MAX_REORDERING = 16
"""How many packets after its place in the display a frame may be stored."""


def read_frames(
    film: Film,
    frames: Iterable[int],
    *,
    size: tuple[int, int] | None = None,
    area: Area = WHOLE,
    draft: bool = False,
) -> Iterator[Pixels]:
    """One upright RGB picture [height, width, 3] for each of `frames`, which must not fall.

    The picture is cropped to `area` and squashed to `size` (width, height), by default its size as
    displayed. A frame that is too damaged to decode is given as a neighbour that does decode.
    A `draft` is the same frame without deblocking: quicker, and as good once shrunk several times.
    """
    area = Area(*map(float, area))
    width, height = film.width * (area.right - area.left), film.height * (area.bottom - area.top)
    paint = Painter(film, size or (max(round(width), 1), max(round(height), 1)), area)
    return map(paint, decode_frames(film, frames, draft=draft))


def decode_frames(film: Film, frames: Iterable[int], *, draft: bool = False) -> Iterator[av.VideoFrame]:
    """`read_frames`, before the frames are made into pictures."""
    numbers = [int(frame) for frame in frames]
    if not numbers:
        return
    if any(a > b for a, b in pairwise([0, *numbers, film.clock.num_frames - 1])):
        raise ValueError(f"frames must rise, within 0 to {film.clock.num_frames - 1}")
    reach = range(1 if film.stamped else MAX_REORDERING + 1)
    wanted = sorted({min(number + step, film.clock.num_frames - 1) for number in numbers for step in reach})
    done, last = 0, None
    with decoding(film, draft=draft) as decoder:
        for number, frame in _decode_toward(decoder, film, wanted):
            while done < len(numbers) and numbers[done] <= number:
                done += 1
                yield frame
            if done == len(numbers):
                return
            last = frame
    if last is None and numbers[0] == 0:
        raise FilmError(f"No picture in {film.path} can be decoded; it may have changed since it was opened.")
    last = last or next(decode_frames(film, [max(numbers[0] - SEEK_FRAMES, 0)], draft=draft))
    yield from [last] * (len(numbers) - done)


def _decode_toward(decoder: Decoder, film: Film, wanted: list[int]) -> Iterator[Numbered]:
    """Decode the `wanted` frames and those that they are built on.

    Packets are held back until one of them is wanted, and dropped when a later key frame makes them needless.
    """
    to_come = set(wanted)
    held: list[Packet] = []
    held_bytes, newest, seeks = 0, HIDDEN, film.seekable
    packets = decoder.packets()
    for target in wanted:
        if seeks and target - newest > (INTRA_SEEK_FRAMES if decoder.intra_only else SEEK_FRAMES):
            yield from decoder.drain()
            packets = decoder.packets_from_key(target)
            if (key := next(packets, None)) is None:
                return
            seeks = (
                key.pts > newest or newest == HIDDEN
            )  # where key frames are rare, seeking only loses ground
            packets, held, held_bytes = chain([key], packets), [], 0
        while target in to_come and (packet := next(packets, None)) is not None:
            newest = max(newest, packet.pts)
            if held and packet.is_keyframe and HIDDEN < packet.pts <= target:
                if not decoder.intra_only:
                    yield from decoder.drain()
                held, held_bytes = [], 0
            held.append(packet)
            held_bytes += packet.size
            if packet.pts in to_come or held_bytes > MAX_HELD_BYTES:
                for each in held:
                    yield from decoder.decode(each, needed=each.pts in to_come)
                to_come.discard(packet.pts)
                held, held_bytes = [], 0
    yield from decoder.drain()
