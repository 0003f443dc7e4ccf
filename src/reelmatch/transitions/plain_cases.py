"""What can be told from thumbnails without the network, and more surely."""

import numpy as np

from reelmatch.arrays import Bools, Floats, Pixels
from reelmatch.media.film import Area
from reelmatch.transitions.thumbnails import shrunk

BLANK_CONTRAST = 2.5
GROUND_NOISE, NEW_GROUND = 4, 24
"""In levels of 255."""
STEADY_SECONDS = 0.25
SAME_PATTERN = 0.5


def blank(thumbnails: Pixels) -> Bools:
    """Plain black or plain white in the middle, away from bars, logos and tickers."""
    middles = thumbnails[:, 8:-8:2, 12:-12:2].astype(np.float32)
    extreme = (middles.max(axis=(1, 2, 3)) < 48) | (middles.min(axis=(1, 2, 3)) > 207)
    return extreme & (middles[..., 1].std(axis=(1, 2)) < BLANK_CONTRAST)


def changes_ground(thumbnails: Pixels, seconds: Floats) -> Bools:
    """The steps at which one plain ground gives way to another for good, as between slides or title cards.

    Such pictures have no detail to compare, so the network takes the step for a change of light.
    """
    middles = thumbnails[:, 6:-6:3, 10:-10:4].reshape(len(thumbnails), -1, 3).astype(np.int16)
    grounds = np.sort(middles, axis=1)[:, middles.shape[1] // 2]
    plain = (np.abs(middles - grounds[:, None]).max(axis=2) <= GROUND_NOISE).mean(axis=1) > 0.5
    change = np.abs(np.diff(grounds, axis=0, prepend=grounds[:1])).max(axis=1)
    found = np.zeros(len(thumbnails), bool)
    for step in np.flatnonzero(change > NEW_GROUND):
        first, end = np.searchsorted(
            seconds, [seconds[step - 1] - STEADY_SECONDS, seconds[step] + STEADY_SECONDS]
        )
        found[step] = plain[first:end].all() and (change[first : end + 1] > GROUND_NOISE).sum() == 1
    return found


def keeps_its_view(thumbnails: Pixels, area: Area) -> bool:
    """Whether most regions keep their pattern throughout: then something moved, and the shot goes on."""
    green = shrunk(thumbnails, area, (32, 18), np.eye(3))[:, 1]
    regions = green.reshape(-1, 3, 6, 4, 8).swapaxes(2, 3).reshape(-1, 12, 48)
    regions = regions - regions.mean(axis=2, keepdims=True)
    own = np.vecdot(regions, regions)
    likeness = 2 * np.vecdot(regions, regions[0]) / (own + own[0] + 200)  # plain regions count as unlike
    return bool(((likeness > SAME_PATTERN).sum(axis=1) > 6).all())
