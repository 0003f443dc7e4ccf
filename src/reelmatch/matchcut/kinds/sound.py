"""`sound`: the sound that ends one shot is like the sound that opens the next."""

import numpy as np

from reelmatch.arrays import Arrays, Floats, Ints, unit
from reelmatch.features.sound import BAND_HERTZ, NUM_BANDS
from reelmatch.matchcut.kinds.kind import Kind, flat, pooling, ramp

HEARD_HOPS = 12
"""About half a second on the near side of the cut."""
QUIETEST = -55.0
RANGE = 40.0
"""Decibels below the loudest band that still count."""
SLOPE = np.linspace(0, 18, NUM_BANDS)
GOES_ON = 0.75


def _spectrum(sound: Floats) -> Floats:
    """[..., bands], in decibels: the power over all hops."""
    return 10 * np.log10(np.mean(10 ** (sound / 10), axis=-2))


def describe(cues: Arrays) -> Floats:
    sound = cues["sound"]
    spectrum = _spectrum(sound)
    loudest = spectrum.max(1, keepdims=True)
    # Nearly all sound falls towards the treble; what is left without that slope tells sounds apart.
    timbre = np.maximum(spectrum - loudest + SLOPE, -RANGE)
    broad = timbre @ pooling(NUM_BANDS, NUM_BANDS, 4).T
    levels = np.maximum(sound, loudest[:, None] - RANGE) @ pooling(NUM_BANDS, 4, 0.5).T
    beats = np.abs(np.fft.rfft(levels, axis=1))[:, 1:] / HEARD_HOPS
    angles = np.hstack([np.log(flat(beats) + 0.5), np.repeat(loudest / 12, 8, axis=1)])
    blocks = [
        timbre - broad,
        broad - broad.mean(1, keepdims=True),
        np.hstack([np.cos(angles), np.sin(angles)]),
    ]
    vectors = unit(np.hstack([unit(block) for block in blocks]))
    return vectors * ((loudest > QUIETEST) * (0.8 + 0.2 * ramp(loudest, QUIETEST, -30))).astype(np.float32)


def passages(vectors: Floats) -> Ints:
    """Number the stretches of consecutive moments through which one sound simply goes on."""
    directions = unit(vectors)
    breaks = np.einsum("ij,ij->i", directions[1:], directions[:-1]) < GOES_ON
    return np.cumsum([0, *breaks])[: len(vectors)]


def explain(outgoing: Arrays, incoming: Arrays) -> str:
    first, second = _spectrum(outgoing["sound"]), _spectrum(incoming["sound"])
    hertz = BAND_HERTZ[(first + second + 2 * SLOPE).argmax()]
    return f"Both sounds stand out near {hertz:,.0f} Hz, at {first.max():.0f} and {second.max():.0f} dB."


SOUND = Kind("sound", "sound", describe, explain, 0.7, "sound")
