"""What one look through a whole film finds."""

from dataclasses import dataclass

from reelmatch.arrays import Floats, Ints, Pixels

VERSION = "3"
"""Part of the key under which the library keeps a detection: change it whenever the detector changes."""


@dataclass(frozen=True, eq=False)
class Detection:
    """Every field is an array, so that the library stores it as it is."""

    edges: Ints
    """[num_shots + 1], rising from 0 to the film's number of frames. Shots tile the film."""
    gradual: Ints
    """[num_gradual, 2]: the first and the end frame of each dissolve, fade or wipe."""
    area: Floats
    """[4]: the `Area` inside any letterbox or pillarbox bars."""
    glance_frames: Ints
    """[num_glances], rising: about four frames a second, all of them cheap to decode."""
    glances: Pixels
    """[num_glances, 9, 16, 3]: those frames as tiny RGB pictures, without the bars of their stretch."""
