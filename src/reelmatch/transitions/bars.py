"""Find letterbox and pillarbox bars."""

import numpy as np

from reelmatch.arrays import Floats, Pixels
from reelmatch.media.film import Area

DARK = 20
"""A bar is no brighter than this, out of 255."""
MARKED = 0.02
"""A bar may be lit by this share of what the picture's most lit line is: by noise, or by a stray caption."""
MIN_KEPT = 0.28
"""An upright phone picture fills 0.32 of a wide frame. Anything narrower is a title or a lamp."""
MAX_LOPSIDED = 0.04


def lit_lines(pictures: Pixels) -> Floats:
    """[height + width]: each row's and then each column's lit share, summed over grey [n, height, width]."""
    lit = pictures > DARK
    by_pixel = lit.sum(axis=0, dtype=np.float32)
    return np.concatenate([by_pixel.mean(axis=1), by_pixel.mean(axis=0)])


def area_within_bars(lit: Floats, height: int) -> Area:
    """From `lit_lines` of pictures that are `height` rows high."""
    (top, bottom), (left, right) = _between_bars(lit[:height]), _between_bars(lit[height:])
    return Area(left, top, right, bottom)


def _between_bars(lit: Floats) -> tuple[float, float]:
    """Bars come in a pair of one size, and end at a sharp edge. A night sky or a vignette does neither."""
    size = len(lit)
    inside = np.flatnonzero(lit > MARKED * lit.max())
    if not len(inside):
        return 0.0, 1.0
    bar = int(min(inside[0], size - 1 - inside[-1]))
    before, after = int(inside[0]), int(size - 1 - inside[-1])
    if abs(before - after) > MAX_LOPSIDED * size:
        # Subtitles or a logo in one bar: it is a bar still if the picture has its sharp edge there too.
        bar = max(before, after)
        before = after = bar
    if bar == 0 or size - before - after < MIN_KEPT * size:
        return 0.0, 1.0
    for line, first in ((lit, before), (lit[::-1], after)):
        if line[first : first + 2].max() < 0.2 * lit.max() + 2 * line[max(first - 2, 0)]:
            return 0.0, 1.0
    return before / size, 1 - after / size
