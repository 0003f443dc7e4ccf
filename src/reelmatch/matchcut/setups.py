"""Step 2: which shots are near-duplicates, taken from one camera position."""

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints, Pixels, unit
from reelmatch.matchcut.kinds.colour import opponents
from reelmatch.matchcut.kinds.kind import flat

VERSION = "2"
DUPLICATE_COSINE = 0.93
CERTAIN_SETUP, LIKELY_SETUP, SAME_SCENE = 0.86, 0.67, 0.55
"""Likenesses. Only certain links are chained into setups, but no likely pair is offered either."""
SAME_SCENE_COST = 0.12
BACKGROUND_SHARE = 0.35
SAME_CONTENT = 0.86
"""Below this cosine two pictures are never one setup, whatever their backgrounds."""
BLOCK = 1024
EMBEDDING, CELLS = 768, 9 * 16
EMBEDDING_STEP = 1 / 200


def duplicate_groups(embeddings: Floats, *, cosine: float = DUPLICATE_COSINE) -> Ints:
    """The paper's rule: for each shot, the earliest one that a chain of close embeddings joins it to."""
    vectors = unit(embeddings)
    blocks = (vectors[start : start + BLOCK] @ vectors.T for start in range(0, len(vectors), BLOCK))
    return chained(np.vstack([block >= cosine for block in blocks]))


def chained(links: Bools) -> Ints:
    """For each of n things, the earliest that a chain of `links` ([n, n], symmetric) leads to."""
    groups = np.arange(len(links))
    for row in np.flatnonzero(np.tril(links, -1).any(1)):
        joined = np.unique(groups[[row, *np.flatnonzero(links[row])]])
        groups[np.isin(groups, joined)] = joined[0]
    return groups


def looks_of(embeddings: Floats, glances: Pixels, figures: Bools) -> Pixels:
    """All that `likeness` needs of each picture, as a row of bytes. `figures` is [n, 56, 56]."""
    rows, columns = (np.arange(cells) * 56 // cells for cells in (9, 16))
    cover = np.add.reduceat(np.add.reduceat(figures, rows, 1, np.uint8), columns, 2, np.uint8)
    cover = 255.0 * cover / np.outer(np.diff(rows, append=56), np.diff(columns, append=56))
    steps = np.round(embeddings / EMBEDDING_STEP + 128).clip(0, 255)
    return np.hstack([steps, flat(cover), glances.reshape(-1, 3 * CELLS)]).astype(np.uint8)


def likeness(looks: Pixels, others: Pixels, *, paired: bool = False) -> Floats:
    """Up to 1: [n, m], or [n] if `paired`. One setup shows the same things against the same background.

    Neither is enough alone: a match cut may keep the person and change the place, or keep only the colours.
    """
    return _likeness(_unpacked(looks), _unpacked(others), paired)


def shot_likeness(looks: Pixels, shots: Ints, showable: Bools) -> Floats:
    """[num_shots, num_shots]: the likeness of their most alike clips. `shots` is each clip's, and rises."""
    content, background = (part * showable[:, None] for part in _unpacked(looks))
    firsts = np.flatnonzero(np.diff(shots, prepend=-1))
    best = np.zeros((len(firsts), len(firsts)), np.float32)
    for start in range(0, len(looks), BLOCK):
        end = start + BLOCK
        block = _likeness(
            (content[start:end], background[start:end]), (content[:end], background[:end]), False
        )
        by_shot = np.maximum.reduceat(block, firsts[firsts < end], axis=1)
        np.maximum.at(best[:, : by_shot.shape[1]], shots[start:end], by_shot)
    return np.maximum(best, best.T)


def freshness(likenesses: Floats) -> Floats:
    """What a score is multiplied by: a match cut goes somewhere new, and never stays in one setup."""
    nearness = np.clip((likenesses - SAME_SCENE) / (LIKELY_SETUP - SAME_SCENE), 0, 1)
    return (likenesses < LIKELY_SETUP) * (1 - SAME_SCENE_COST * nearness)


def _unpacked(looks: Pixels) -> tuple[Floats, Floats]:
    """Unit vectors for the content and for the background: its pattern of light, and its colours."""
    steps, cover, glances = np.split(looks.astype(np.float32), [EMBEDDING, EMBEDDING + CELLS], axis=1)
    behind = 1 - 0.9 / 255 * cover.reshape(-1, 9, 16, 1)
    light = np.sqrt(glances.reshape(-1, 9, 16, 3))
    level = (light * behind).sum((1, 2), keepdims=True) / behind.sum((1, 2), keepdims=True)
    angles = np.moveaxis(opponents((16 * light).astype(np.uint8)), 1, -1) * np.array([8, 16, 16], np.float32)
    colours = np.concatenate([np.cos(angles), np.sin(angles)], axis=-1)
    background = np.hstack([unit(flat(behind * each)) for each in (light - level, colours)])
    return unit(steps - 128), unit(background)


def _likeness(first: tuple[Floats, Floats], second: tuple[Floats, Floats], paired: bool) -> Floats:
    content, background = (
        np.einsum("ij,ij->i", one, other) if paired else one @ other.T
        for one, other in zip(first, second, strict=True)
    )
    both = content + BACKGROUND_SHARE * (background - content)
    return np.minimum(both, LIKELY_SETUP + 2 * (content - SAME_CONTENT))
