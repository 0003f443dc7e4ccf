"""Write an H.264 MP4 that browsers and players open."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, count
from pathlib import Path

import av
import numpy as np

from reelmatch.arrays import Floats, Pixels
from reelmatch.errors import OutputError
from reelmatch.threads import chosen_threads
from reelmatch.time import Clock

BT709 = 1


def write_video(
    path: Path,
    pictures: Iterable[Pixels],
    *,
    rate: Fraction | int,
    clock: Clock | None = None,
    sound: Iterable[Floats] | None = None,
    sound_rate: int = 48000,
    quality: int = 23,
    preset: str = "veryfast",
) -> None:
    """Encode RGB `pictures` [height, width, 3] of one size, streaming. An odd last row or column is dropped.

    Pictures follow one another at `rate`, or at the times of `clock` if there is one. `sound` is consecutive
    float blocks, all [samples] or all [samples, 2]. `quality` is x264's CRF: lower is better. The file is
    written in place; use `files.replacing` to keep an old one whole.
    """
    pictures = iter(pictures)
    first = next(pictures, None)
    if first is None:
        raise OutputError(f"There are no pictures to write to {path}.")
    height, width = (max(side // 2 * 2, 2) for side in first.shape[:2])
    time_base = clock.time_base if clock else 1 / Fraction(rate)
    try:
        with av.open(f"file:{path.absolute()}", "w", "mp4", options={"movflags": "+faststart"}) as output:
            options = {"crf": str(quality), "preset": preset, "g": str(max(round(2 * rate), 1))}
            video = output.add_stream("libx264", rate=Fraction(rate), options=options)
            codec = video.codec_context
            codec.width, codec.height, codec.pix_fmt, codec.time_base = width, height, "yuv420p", time_base
            codec.colorspace = codec.color_primaries = codec.color_trc = BT709
            codec.thread_type, codec.thread_count = "AUTO", chosen_threads()
            track = _SoundTrack(output, sound or (), sound_rate)
            ticks = clock.ticks.tolist() if clock else count()
            for tick, picture in zip(ticks, chain([first], pictures), strict=False):
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture[:height, :width]), "rgb24")
                frame = frame.reformat(
                    width, height, "yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
                )
                frame.pts, frame.time_base = tick, time_base
                output.mux(video.encode(frame))
                track.write_until(tick * time_base)
            output.mux(video.encode(None))
            track.finish()
    except (OSError, av.FFmpegError) as error:
        raise OutputError(f"Cannot write {path}: {error.strerror}.") from error


class _SoundTrack:
    """Sound that is encoded a little at a time, so that it lies beside its pictures in the file."""

    def __init__(self, output: av.container.OutputContainer, blocks: Iterable[Floats], rate: int) -> None:
        self._output, self._rate, self._samples = output, rate, 0
        pieces = (block[at : at + rate] for block in blocks for at in range(0, len(block), rate))
        first = next(pieces, None)
        self._layout = "stereo" if first is not None and first.ndim == 2 else "mono"
        self._pieces: Iterator[Floats] = pieces if first is None else chain([first], pieces)
        self._stream = None if first is None else output.add_stream("aac", rate=rate, layout=self._layout)

    def write_until(self, seconds: Fraction | float) -> None:
        while self._stream and self._samples <= seconds * self._rate:
            if (piece := next(self._pieces, None)) is None:
                return
            planes = np.ascontiguousarray(piece.reshape(len(piece), -1).T, np.float32)
            frame = av.AudioFrame.from_ndarray(planes, "fltp", self._layout)
            frame.sample_rate, frame.pts, frame.time_base = self._rate, self._samples, Fraction(1, self._rate)
            self._samples += len(piece)
            self._output.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self.write_until(float("inf"))
        if self._stream:
            self._output.mux(self._stream.encode(None))
