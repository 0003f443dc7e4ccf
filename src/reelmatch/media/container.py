"""Open a media file safely, choose its streams, and read its packets with timestamps that can be trusted."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from reelmatch.errors import FilmError

# Only containers that hold their own media. Playlists (HLS, DASH, concat, SDP, IMF) and numbered picture
# sequences name other files or addresses, and FFmpeg would open those whatever the file's suffix says.
VIDEO_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,mxf,flv,asf,ogg,dv,gif,apng,nut,rm,wtv,gxf,ivf,yuv4mpegpipe,"
    "h264,hevc,mpegvideo,m4v,obu,dnxhd"
)
SOUND_FORMATS = "wav,w64,aiff,caf,mp3,aac,ac3,eac3,flac"  # opened so as to say that they have no picture
MAX_PIXELS = 8192 * 8192
MAX_JUMP_SECONDS = 60
SLACK_SECONDS = 0.5
"""Timestamps that FFmpeg had to guess may step back this far without the clock having started again."""
STILL_CODECS = ("mjpeg", "png", "bmp", "webp")
MAX_FAILURES_IN_A_ROW = 100
# PyAV 18 raises on a tag that is not UTF-8 unless told otherwise; PyAV 19 neither raises nor has the option.
LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}

Packet = Any
"""An `av.Packet` whose `pts` is set, which PyAV's own type cannot say."""


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    """The file's container. Any failure of FFmpeg inside the block becomes a `FilmError`."""
    options = {
        "protocol_whitelist": "file",
        "format_whitelist": f"{VIDEO_FORMATS},{SOUND_FORMATS}",
        "max_pixels": str(MAX_PIXELS),
    }
    try:
        with av.open(f"file:{path.absolute()}", options=options, **LENIENT_TAGS) as container:
            yield container
    except OSError as error:
        raise FilmError(f"Cannot read the film {path}: {error.strerror}.") from error
    except av.FFmpegError as error:
        raise FilmError(
            f"Cannot read {path} as video: it is damaged, a playlist, or not a video file."
        ) from error


def picture_stream(container: InputContainer, path: Path) -> av.VideoStream:
    """The largest moving picture: never cover art or a thumbnail track."""
    stills = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if not stream.disposition & stills]
    if not streams:
        holds = "sound only" if container.streams.audio else "no picture"
        raise FilmError(f"{path} has {holds}; give a file with moving pictures.")
    readable = [stream for stream in streams if stream.codec_context is not None]
    if not readable:
        raise FilmError(f"{path} uses a video codec that FFmpeg cannot decode; convert it to H.264 first.")
    return max(readable, key=_prominence)


def _prominence(stream: av.VideoStream) -> tuple[bool, bool, int]:
    codec = stream.codec_context
    return stream.frames != 1, codec.name not in STILL_CODECS, codec.width * codec.height


def sound_stream(container: InputContainer) -> av.AudioStream | None:
    """The sound that a player would choose, if there is any that can be decoded."""
    streams = [s for s in container.streams.audio if s.codec_context and s.codec_context.sample_rate]
    return max(streams, key=lambda stream: bool(stream.disposition & Disposition.default), default=None)


def exact(ratio: Any) -> Fraction:
    """A ratio from PyAV, whose type differs between versions. An unknown one is 0."""
    return Fraction(ratio.numerator, ratio.denominator) if ratio and ratio.denominator else Fraction(0)


class Packets:
    """One stream's packets from where the container stands, each with a timestamp on one unbroken line.

    Files joined end to end start their clock again, and bare streams have none: both are mended here.
    """

    def __init__(self, container: InputContainer, stream: Any, usual_ticks: int) -> None:
        self._container = container
        self._stream = stream
        self._usual_ticks = usual_ticks
        self.mended = False
        """Whether any timestamp so far depended on the packets before it."""

    def __iter__(self) -> Iterator[Packet]:
        may_jump = bool(self._container.format.flags & av.format.Flags.ts_discont.value)
        max_jump = int(MAX_JUMP_SECONDS / exact(self._stream.time_base))
        slack = SLACK_SECONDS / exact(self._stream.time_base)
        shift, last_stored, end = 0, None, 0
        for packet in self._stored():
            stamp = packet.dts if packet.pts is None else packet.pts
            if stamp is None:
                self.mended = True
                stamp = end - shift
            elif may_jump and packet.dts is not None:
                if last_stored is not None and not -slack <= packet.dts - last_stored <= max_jump:
                    self.mended = True
                    shift = end - stamp
                last_stored = packet.dts
            packet.pts = stamp = stamp + shift
            end = max(end, stamp + (packet.duration or self._usual_ticks))
            yield packet

    def _stored(self) -> Iterator[Packet]:
        for other in self._container.streams:
            if other.index != self._stream.index:
                other.discard = av.stream.Discard.all
        failures = 0
        while failures < MAX_FAILURES_IN_A_ROW:
            try:
                for packet in self._container.demux(self._stream):
                    if packet.size:
                        failures = 0
                        yield packet
                return
            except (
                av.FFmpegError,
                IndexError,
            ):  # PyAV 18 raises IndexError on a stream that appears part-way
                failures += 1
