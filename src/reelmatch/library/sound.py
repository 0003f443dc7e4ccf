"""A film's sound in bands: measured when first asked for, and kept."""

from reelmatch.arrays import Pixels
from reelmatch.features import sound
from reelmatch.library.films import Entry


def bands_of(entry: Entry) -> Pixels:
    """See `features.sound.film_bands`; `features.sound.decibels` unpacks it."""
    stored = entry.library.feature(
        entry.id, f"bands-{sound.VERSION}", lambda: {"bands": sound.film_bands(entry.film)}
    )
    return stored["bands"]
