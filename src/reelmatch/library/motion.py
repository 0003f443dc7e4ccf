"""A film's motion: measured when first asked for, and kept."""

from reelmatch.arrays import Arrays
from reelmatch.features import motion
from reelmatch.features.flow import Flow
from reelmatch.library.films import Entry
from reelmatch.library.recipes import named
from reelmatch.media.film import Area


def motion_of(entry: Entry, area: Area, flow: Flow) -> Arrays:
    """See `features.motion.film_motion`."""
    name = named("motion", motion.VERSION, flow.name, tuple(area))
    return entry.library.feature(entry.id, name, lambda: motion.film_motion(entry.film, area, flow))
