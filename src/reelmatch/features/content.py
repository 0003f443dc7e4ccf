"""What sort of picture an embedding shows, by its nearness to a few phrases that were embedded beforehand."""

from functools import cache
from pathlib import Path

import numpy as np

from reelmatch.arrays import Arrays, Bools, Floats, Pixels

PHRASES_FILE = Path(__file__).parent / "weights" / "phrases.npz"
TITLE_MARGIN = 0.008
"""Or a street sign would pass for a title."""
ANIMATION_MARGIN = 0.02
"""Or live action with visual effects would pass for animation."""
SHOWN_MARGIN, SHOWN_BETWEEN = 0.025, (0.05, 0.085)
LEAST_CONTRAST, LEAST_LIGHT = 3.0, 28
"""Of a glance, out of 255."""


@cache
def _phrases() -> Arrays:
    with np.load(PHRASES_FILE) as stored:
        return {sort: stored[sort].astype(np.float32) for sort in stored}


def nearness(embeddings: Floats, sort: str) -> Floats:
    """The cosine to the nearest phrase of a sort: "title", "scene", "animation" or "live action"."""
    return (embeddings @ _phrases()[sort].T).max(-1)


def is_title(embeddings: Floats) -> Bools:
    """Titles, credits, logos, slates and test cards."""
    return nearness(embeddings, "title") > nearness(embeddings, "scene") + TITLE_MARGIN


def is_animated(embeddings: Floats) -> Bools:
    return nearness(embeddings, "animation") > nearness(embeddings, "live action") + ANIMATION_MARGIN


def shows(embeddings: Floats, text: Floats) -> Bools:
    """Whether a text suits each picture nearly as well as the best of many everyday phrases."""
    cosines = embeddings @ text
    return cosines > np.clip(nearness(embeddings, "scene") - SHOWN_MARGIN, *SHOWN_BETWEEN)


def is_blank(glances: Pixels) -> Bools:
    """Black, or one flat colour. `glances` is [n, 9, 16, 3]."""
    cells = glances.reshape(len(glances), 9 * 16, 3)
    return (cells.std(1).max(-1) < LEAST_CONTRAST) | (cells.max((1, 2)) < LEAST_LIGHT)
