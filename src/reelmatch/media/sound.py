"""Read a film's sound in step with its picture."""

import math
from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np

from reelmatch.arrays import Floats
from reelmatch.media.container import Packets, exact, opened, sound_stream
from reelmatch.media.decoder import decoded
from reelmatch.media.film import Film
from reelmatch.time import Span

LEAD_IN_SECONDS = 1
"""Decoding starts this early: seeking is rough, and a codec's first packet is incomplete."""
MAX_DRIFT_SECONDS = 0.02
"""Timestamps are rounded, so only a larger step between blocks of sound is a real gap or overlap."""


def read_sound(film: Film, span: Span | None = None, *, rate: int = 16000, channels: int = 1) -> Floats:
    """The sound of `span`, or of the whole film, as float32 [samples], or [samples, 2] for two channels.

    There are exactly `round(duration * rate)` samples. Where the film has no sound they are zero.
    """
    blocks = stream_sound(film, span, rate=rate, channels=channels)
    return np.concatenate([_silence(0, channels), *blocks])


def stream_sound(
    film: Film, span: Span | None = None, *, rate: int = 16000, channels: int = 1
) -> Iterator[Floats]:
    """`read_sound` in consecutive blocks of any length, so that memory does not grow with the span."""
    span = span or Span(Fraction(0), film.clock.duration)
    total, done = round(span.duration * rate), 0
    for start, block in _placed_blocks(film, span.start, rate, channels) if film.sound_channels else ():
        yield from _silent_blocks(min(start, total) - done, rate, channels)
        done = max(done, min(start, total))
        block = block[max(done - start, 0) :][: total - done]
        if len(block):
            done += len(block)
            yield block
        if done == total:
            return
    yield from _silent_blocks(total - done, rate, channels)


def _placed_blocks(film: Film, start: Fraction, rate: int, channels: int) -> Iterator[tuple[int, Floats]]:
    """Blocks of sound, each with the sample at which it begins, counted from `start`."""
    origin = film.first_tick * film.clock.time_base + start
    with opened(film.path) as container:
        if (stream := sound_stream(container)) is None:
            return
        time_base = exact(stream.time_base)
        if film.seekable and start > LEAD_IN_SECONDS:
            container.seek(math.floor((origin - LEAD_IN_SECONDS) / time_base), stream=stream)
        shape, resampler, position = None, None, 0
        expected = -math.inf
        for packet in Packets(container, stream, 1):
            for frame in decoded(stream.codec_context, packet):
                time = expected if frame.pts is None else float(frame.pts * time_base - origin)
                now = (frame.format.name, frame.layout.name, frame.sample_rate)
                if resampler is None or now != shape or abs(time - expected) > MAX_DRIFT_SECONDS:
                    if resampler is not None:
                        yield position, _resampled(resampler, None, channels)
                    shape, expected, position = now, time, round(time * rate)
                    resampler = av.AudioResampler("fltp", "mono" if channels == 1 else "stereo", rate)
                expected += frame.samples / frame.sample_rate
                frame.pts = None
                block = _resampled(resampler, frame, channels)
                yield position, block
                position += len(block)
        if resampler is not None:
            yield position, _resampled(resampler, None, channels)


def _resampled(resampler: av.AudioResampler, frame: av.AudioFrame | None, channels: int) -> Floats:
    blocks = [each.to_ndarray().T for each in resampler.resample(frame)]
    samples = np.concatenate([np.zeros((0, channels), np.float32), *blocks])
    return np.nan_to_num(samples[:, 0] if channels == 1 else samples).clip(-1, 1)


def _silence(samples: int, channels: int) -> Floats:
    return np.zeros(samples if channels == 1 else (samples, channels), np.float32)


def _silent_blocks(samples: int, rate: int, channels: int) -> Iterator[Floats]:
    for start in range(0, samples, rate):
        yield _silence(min(rate, samples - start), channels)
