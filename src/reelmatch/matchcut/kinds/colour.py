"""`colour`: the same colours in the same parts of the picture."""

import colorsys

import numpy as np

from reelmatch.arrays import Arrays, Floats, Pixels, unit
from reelmatch.matchcut.kinds.kind import Kind, flat, pooled, ramp

LEAST_CHROMA = 0.035
"""Of 1, as a root mean square: below this a picture is grey."""
_HUES = {
    15: "red",
    45: "orange",
    70: "yellow",
    160: "green",
    195: "cyan",
    255: "blue",
    300: "purple",
    340: "pink",
}


def opponents(glances: Pixels) -> Floats:
    """[n, 3, 9, 16]: lightness from 0 to 1, red against green, and yellow against blue."""
    red, green, blue = np.moveaxis(glances.astype(np.float32) / 255, -1, 0)
    return np.stack([0.3 * red + 0.6 * green + 0.1 * blue, red - green, (red + green) / 2 - blue], 1)


def describe(cues: Arrays) -> Floats:
    planes = pooled(opponents(cues["glance"]), 6, 10, 0.5)
    chroma = np.sqrt(np.square(planes[:, 1:]).sum(1).mean((1, 2)))
    # A value as a point on a circle: the inner product of two is the cosine of their difference.
    angles = flat(planes * np.array([4, 8, 8], np.float32)[:, None, None])
    closeness = unit(np.hstack([np.cos(angles), np.sin(angles)]))
    layout = unit(flat(planes - planes.mean((2, 3), keepdims=True)))
    vectors = unit(np.hstack([closeness, unit(flat(planes[:, 1:])), 0.9 * layout]))
    return vectors * ((chroma > LEAST_CHROMA) * (0.8 + 0.2 * ramp(chroma, LEAST_CHROMA, 0.2)))[:, None]


def explain(outgoing: Arrays, incoming: Arrays) -> str:
    both = outgoing["glance"] / 510 + incoming["glance"] / 510
    top, bottom = (_name(half.mean((0, 1))) for half in (both[:4], both[5:]))
    left, right = (_name(half.mean((0, 1))) for half in (both[:, :7], both[:, 9:]))
    if top != bottom:
        return f"Both are {top} above and {bottom} below."
    if left != right:
        return f"Both are {left} on the left and {right} on the right."
    return f"Both are mostly {top}, with light and shade in the same places."


def _name(colour: Floats) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*colour)
    if saturation < 0.12:
        return "black" if value < 0.15 else "white" if value > 0.85 else "grey"
    name = next((name for end, name in _HUES.items() if hue * 360 < end), "red")
    return f"dark {name}" if value < 0.35 else name


COLOUR = Kind("colour", "colour", describe, explain, 0.68, "colour")
