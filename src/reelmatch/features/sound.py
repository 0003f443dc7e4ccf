"""A film's sound as loudness in bands of pitch."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reelmatch.arrays import Floats, Pixels
from reelmatch.media.film import Film
from reelmatch.progress import task

VERSION = "1"
RATE, WINDOW, HOP, NUM_BANDS = 16000, 1024, 640, 64
HOPS_A_SECOND = RATE // HOP
SILENCE = -100.0
"""Decibels from full scale."""

_MELS = np.linspace(np.log1p(50 / 700), np.log1p(7600 / 700), NUM_BANDS + 2)
_CORNERS = 700 * np.expm1(_MELS)
BAND_HERTZ = _CORNERS[1:-1]


def film_bands(film: Film) -> Pixels:
    """A log-mel spectrogram, [hops, 64], in half decibels above `SILENCE`. Row i is centred on i / 25 s."""
    from reelmatch.media.sound import stream_sound

    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)
    filters = np.array([np.interp(hertz, _CORNERS[band : band + 3], [0, 1, 0]) for band in range(NUM_BANDS)])
    taper = np.hanning(WINDOW) * 4 / WINDOW
    rows = []

    def consume(samples: Floats) -> Floats:
        windows = sliding_window_view(samples, WINDOW)[::HOP]
        power = np.abs(np.fft.rfft(windows * taper)) ** 2 @ filters.T
        rows.append(np.round(2 * (10 * np.log10(power + 1e-12) - SILENCE)).clip(0, 255).astype(np.uint8))
        return samples[len(windows) * HOP :]

    waiting: Floats = np.zeros(WINDOW // 2)
    with task(f"Listening to {film.path.name}", float(film.clock.duration) * RATE) as advance:
        for block in stream_sound(film, rate=RATE):
            waiting = np.concatenate([waiting, block])
            if len(waiting) > RATE:
                waiting = consume(waiting)
            advance(len(block))
    consume(np.pad(waiting, (0, WINDOW)))
    return np.concatenate(rows)


def decibels(bands: Pixels) -> Floats:
    return bands.astype(np.float32) / 2 + SILENCE
