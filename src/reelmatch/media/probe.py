"""Learn a film's size, rate and the time of every frame, decoding only its first picture."""

import logging
import re
from array import array
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from reelmatch.arrays import Ints
from reelmatch.errors import FilmError
from reelmatch.files import PathLike
from reelmatch.media.container import MAX_PIXELS, Packets, exact, opened, picture_stream, sound_stream
from reelmatch.media.decoder import decoded, new_decoder
from reelmatch.media.film import Film
from reelmatch.media.pictures import orientation_of
from reelmatch.time import Clock, format_time

log = logging.getLogger("reelmatch")

MAX_SIDE = 16384
MAX_HOURS = 48
FALLBACK_RATE = Fraction(25)
STANDARD_RATES = [Fraction(rate) for rate in (24, 25, 30, 48, 50, 60, 100, 120)] + [
    Fraction(rate * 1000, 1001) for rate in (24, 30, 48, 60, 120)
]


def open_film(path: PathLike) -> Film:
    """Read a video file's facts. Raises `FilmError` where it has no picture that can be decoded."""
    file = Path(path).expanduser().absolute()
    if file.exists() and not file.is_file():
        raise FilmError(f"{file} is not a file; give one video file.")
    with opened(file) as container:
        stream = picture_stream(container, file)
        codec, time_base = stream.codec_context, exact(stream.time_base)
        _check_size(file, codec.width, codec.height)
        stated_rate = exact(stream.guessed_rate) or exact(stream.average_rate) or FALLBACK_RATE
        packets = Packets(container, stream, max(round(1 / (stated_rate * time_base)), 1))
        stamps, last_ticks, first = _survey(packets, stream, file)
        stamped = not (codec.has_b_frames and bool(np.all(np.diff(stamps) >= 0)))
        first_tick = int(first.pts if stamped and first.pts is not None else stamps[0])
        ticks = np.sort(np.append(stamps[stamps > first_tick], first_tick)) - first_tick
        ticks = ticks[np.diff(ticks, prepend=-1) > 0]  # np.unique is slow to import
        rate = _nominal_rate(ticks, time_base, stated_rate)
        last_ticks = last_ticks or max(round(1 / (rate * time_base)), 1)
        clock = Clock(np.append(ticks, ticks[-1] + last_ticks), time_base)
        if clock.duration > MAX_HOURS * 3600:
            raise FilmError(f"{file} claims to last over {MAX_HOURS} hours, which is the limit.")
        _report_missing_end(file, container, stream, clock)
        width, height = _display_size(first, exact(stream.sample_aspect_ratio))
        _check_size(file, width, height)
        sound = sound_stream(container)
        return Film(
            file,
            clock,
            rate,
            width,
            height,
            codec=codec.codec.canonical_name,
            start_timecode=_start_timecode(container, stream),
            sound_channels=sound.codec_context.layout.nb_channels if sound else 0,
            sound_rate=sound.codec_context.sample_rate if sound else 0,
            first_tick=first_tick,
            seekable=not packets.mended,
            stamped=stamped,
            orientation=orientation_of(first),
        )


def _survey(packets: Packets, stream: av.VideoStream, file: Path) -> tuple[Ints, int, av.VideoFrame]:
    """The timestamps of the frames to show, as stored; the last one's length; the first that decodes."""
    decoder = new_decoder(stream, threads=1)
    stamps = array("q")
    first: list[av.VideoFrame] = []
    last = (-(2**63), 0)
    for packet in packets:
        if not packet.is_discard:  # an edit list hides these
            stamps.append(packet.pts)
            last = max(last, (packet.pts, packet.duration or 0))
        first = first or decoded(decoder, packet)
    first = first or decoded(decoder, None)
    if not first or not stamps:
        # FFmpeg may give no size for a picture past `max_pixels`, so that cause cannot be told apart.
        raise FilmError(
            f"No picture in {file} can be decoded; the file is damaged or empty, "
            f"or its pictures are past the limit of {MAX_PIXELS // 10**6} million pixels."
        )
    return np.array(stamps), max(last[1], 0), first[0]


def _check_size(file: Path, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise FilmError(
            f"{file} has pictures of {width} × {height}; the limit is {MAX_SIDE} a side "
            f"and {MAX_PIXELS // 10**6} million pixels."
        )


def _display_size(frame: av.VideoFrame, pixel_shape: Fraction) -> tuple[int, int]:
    width, height = max(round(frame.width * (pixel_shape or 1)), 1), frame.height
    return (height, width) if orientation_of(frame)[0] else (width, height)


def _nominal_rate(ticks: Ints, time_base: Fraction, stated: Fraction) -> Fraction:
    """The stated rate if the frames keep to it; else the usual one, as a standard rate if that is near."""
    steps = np.diff(ticks)
    if not len(steps):
        return stated if stated <= max(STANDARD_RATES) else FALLBACK_RATE
    middle = np.sort(steps)[(len(steps) - 1) // 2]
    usual = steps[np.abs(steps - middle) <= max(0.25 * middle, 1 if middle > 2 else 0)]
    measured = len(usual) / (int(usual.sum()) * time_base)
    nearest = min(STANDARD_RATES, key=lambda rate: abs(rate - measured))
    if stated in STANDARD_RATES and abs(stated / measured - 1) < 0.02:
        return stated
    if abs(nearest / measured - 1) < 0.02:
        return nearest
    return stated if abs(stated / measured - 1) < 0.02 else Fraction(max(round(measured), 1))


def _start_timecode(container: InputContainer, stream: av.VideoStream) -> str | None:
    for metadata in (
        stream.metadata,
        container.metadata,
        *(track.metadata for track in container.streams.data),
    ):
        tags = {key.lower(): value for key, value in metadata.items()}
        if found := re.fullmatch(r"(\d\d:[0-5]\d:[0-5]\d)([:;.])(\d{2,3})", tags.get("timecode", "")):
            return f"{found[1]}{':' if found[2] == ':' else ';'}{found[3]}"
    return None


def _report_missing_end(file: Path, container: InputContainer, stream: av.VideoStream, clock: Clock) -> None:
    stated = float((stream.duration or 0) * clock.time_base)
    if tagged := re.fullmatch(r"(\d+):(\d+):(\d+(?:\.\d+)?)", stream.metadata.get("DURATION", "")):
        stated = int(tagged[1]) * 3600 + int(tagged[2]) * 60 + float(tagged[3])
        stated -= float((stream.start_time or 0) * clock.time_base)
    if stated - clock.duration > 0.5 and not container.format.flags & av.format.Flags.ts_discont.value:
        log.warning(
            f"{file.name} is cut short: it has {format_time(clock.duration)} of {format_time(stated)}, "
            f"so the last {stated - clock.duration:.1f} s are lost."
        )
