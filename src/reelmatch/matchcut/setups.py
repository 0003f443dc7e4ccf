"""Step 2: which shots are near-duplicates, taken from one camera position."""

import numpy as np

from reelmatch.arrays import Floats, Ints, Pixels, unit

DUPLICATE_COSINE = 0.9
BLOCK = 1024
LAYOUT_SHARE = 0.2
SAME_SETUP, SAME_SCENE = 0.85, 0.65
"""Likenesses."""
SAME_SCENE_COST = 0.15


def duplicate_groups(embeddings: Floats, *, cosine: float = DUPLICATE_COSINE) -> Ints:
    """The paper's rule: for each shot, the earliest one that a chain of close embeddings joins it to."""
    return _groups(unit(embeddings), np.arange(len(embeddings)), cosine)


def looks_of(embeddings: Floats, glances: Pixels) -> Floats:
    """Unit vectors whose inner product, the likeness, weighs what two pictures show and where they show it."""
    light = np.sqrt(glances.astype(np.float32))
    layout = unit((light - light.mean((1, 2), keepdims=True)).reshape(len(light), 9 * 16 * 3))
    return np.hstack([(1 - LAYOUT_SHARE) ** 0.5 * embeddings, LAYOUT_SHARE**0.5 * layout], dtype=np.float32)


def setups_of(looks: Floats, shots: Ints) -> Ints:
    """For each shot, the first shot of its setup. `shots` names the shot of each of `looks`, and rises."""
    return _groups(looks, shots, SAME_SETUP)


def freshness(likeness: Floats) -> Floats:
    """What a score is multiplied by: a match cut goes somewhere new, and never stays in one setup."""
    nearness = np.clip((likeness - SAME_SCENE) / (SAME_SETUP - SAME_SCENE), 0, 1)
    return (likeness < SAME_SETUP) * (1 - SAME_SCENE_COST * nearness)


def _groups(vectors: Floats, owners: Ints, threshold: float) -> Ints:
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    groups = np.arange(len(firsts))
    for start in range(0, len(vectors), BLOCK):
        end = min(start + BLOCK, len(vectors))
        close = vectors[start:end] @ vectors[:end].T >= threshold
        for row, links in enumerate(np.logical_or.reduceat(close, firsts[firsts < end], axis=1), start):
            joined = np.unique(groups[[owners[row], *np.flatnonzero(links)]])
            if len(joined) > 1:
                groups[np.isin(groups, joined)] = joined[0]
    return groups
