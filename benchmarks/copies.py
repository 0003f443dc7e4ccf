"""Larger, longer and shorter films, made from the shared ones."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from reelmatch.files import replacing
from reelmatch.media.frames import decode_frames
from reelmatch.media.probe import open_film

COPIES = {  # suffix, codec, pixel format, options, frames encoded, times they are repeated
    "1080p H.264, veryfast": ("mp4", "libx264", "yuv420p", {"preset": "veryfast"}, 480, 3),
    "1080p H.264, medium": ("mp4", "libx264", "yuv420p", {"preset": "medium"}, 480, 3),
    "1080p H.264, no B-frames": ("mp4", "libx264", "yuv420p", {"preset": "superfast", "bf": "0"}, 480, 2),
    "1080p HEVC": (
        "mp4",
        "libx265",
        "yuv420p",
        {"preset": "ultrafast", "x265-params": "log-level=0"},
        480,
        2,
    ),
    "1080p ProRes 422": ("mov", "prores", "yuv422p10le", {"profile": "2"}, 240, 2),
}
FIRST_FRAME = 900


def enlarged(source: Path, frames: range) -> Iterator[av.VideoFrame]:
    grain = np.random.default_rng(0).integers(-2, 3, (7, 1080, 1920), dtype=np.int16)
    for number, frame in enumerate(decode_frames(open_film(source), frames)):
        planes = frame.reformat(1920, 1080, "yuv420p").to_ndarray()
        planes[:1080] = (planes[:1080] + grain[number % len(grain)]).clip(0, 255)
        yield av.VideoFrame.from_ndarray(planes, "yuv420p")


def _encoded(stream: av.VideoStream, pixel_format: str, source: Path, frames: range) -> Iterator[av.Packet]:
    encoder = stream.codec_context
    encoder.width, encoder.height, encoder.pix_fmt, encoder.thread_type = 1920, 1080, pixel_format, "AUTO"
    for frame in enlarged(source, frames):
        yield from stream.encode(frame)
    yield from stream.encode(None)


def copy_of(source: Path, name: str, folder: Path) -> Path:
    suffix, codec, pixel_format, options, count, repeats = COPIES[name]
    path = folder / f"{name}.{suffix}"
    if path.exists():
        return path
    with replacing(path) as partial, av.open(partial, "w") as output:
        stream = output.add_stream(codec, rate=24, options=options)
        packets = list(_encoded(stream, pixel_format, source, range(FIRST_FRAME, FIRST_FRAME + count)))
        for repeat in range(repeats):
            for packet in packets:
                again = av.Packet(bytes(packet))
                again.stream, again.time_base, again.is_keyframe = (
                    stream,
                    packet.time_base,
                    packet.is_keyframe,
                )
                again.pts, again.dts = packet.pts + repeat * count, packet.dts + repeat * count
                output.mux(again)
    return path


def in_full_hd(source: Path, folder: Path) -> Path:
    path, film = folder / f"{source.stem} 1080p.mp4", open_film(source)
    if not path.exists():
        with replacing(path) as partial, av.open(partial, "w") as output:
            stream = output.add_stream("libx264", rate=film.rate, options={"preset": "veryfast"})
            for packet in _encoded(stream, "yuv420p", source, range(film.clock.num_frames)):
                output.mux(packet)
    return path


def played_for(source: Path, seconds: float, target: Path, *, start: float = 0) -> Path:
    """The picture from the key frame before `start`, repeated if need be, without encoding it again."""
    with av.open(target, "w") as output:
        output.metadata["title"] = target.stem  # No two files have the same content.
        stream, played = None, 0
        while True:
            with av.open(source) as container:
                picture = container.streams.video[0]
                stream, shift = stream or output.add_stream_from_template(picture), None
                container.seek(0 if played else round(start / picture.time_base), stream=picture)
                for packet in (packet for packet in container.demux(picture) if packet.size):
                    shift = played - packet.pts if shift is None else shift
                    if (packet.dts + shift) * picture.time_base >= seconds:
                        return target
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                    played = max(played, packet.pts + packet.duration)
                    output.mux(packet)
