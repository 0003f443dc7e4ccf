"""`frame` and `shape`: two silhouettes of one size, in one place, in one pose."""

from dataclasses import replace
from functools import partial

import numpy as np

from reelmatch.arrays import Arrays, Bools, Floats, unit
from reelmatch.matchcut.heuristics import mask_iou
from reelmatch.matchcut.kinds.kind import Kind, flat, outer, pooled, ramp, ratio_code

AREA, OUTLINE, POSE, FACES = 0.2, 0.35, 0.25, 0.2
"""Shares of the score. Overlap alone would pair any two large blobs; the outline tells them apart, and
the eye goes to the faces."""
LINES = 0.15
FACE_ABOVE, FACELESS = 0.2, 0.03
"""Less is noise in the face measure; and a face that weighs less than the second is as good as none."""
SMALLEST, LARGEST = 0.012, 0.9
"""Shares of the picture."""
AREAS, AREA_TOLERANCE = np.geomspace(SMALLEST, LARGEST, 10), 0.35
LEAST_CERTAINTY, CERTAIN = 0.84, 0.95


def describe(cues: Arrays, *, of: str) -> Floats:
    masks = cues[of].astype(np.float32)[:, None]
    cover = pooled(masks, 14, 14, 0.55)
    edges = np.hstack([flat(np.diff(cover, axis=2)), flat(np.diff(cover, axis=3))])
    areas = masks.mean((1, 2, 3))
    sized = outer(flat(pooled(masks, 5, 5, 0.45)), ratio_code(areas, AREAS, AREA_TOLERANCE))
    blocks = [(AREA, sized), (OUTLINE, edges)]
    fitness = _fitness(areas, cues[f"{of}_certainty"])
    if of == "figure":
        parts = np.moveaxis(cues["parts"], -1, 1)
        faces = flat(pooled((parts[:, :1] - FACE_ABOVE).clip(0) * cover, 11, 11, 0.55))
        blocks.append((POSE, pooled(parts[:, 1:] * cover, 7, 7, 0.5)))
        blocks.append((FACES, np.pad(faces, ((0, 0), (0, 1)), constant_values=FACELESS)))
        # Legs, a hand or a shoulder make a silhouette, but seldom a character.
        fitness *= 0.9 + 0.1 * ramp(faces.max(1, initial=0), 0, 2 * FACELESS)
    vectors = unit(np.hstack([np.sqrt(share) * unit(flat(block)) for share, block in blocks]))
    return vectors * fitness[:, None]


def _fitness(area: Floats, certainty: Floats) -> Floats:
    """A speck, a blob that fills the picture and a doubtful mask all make poor matches."""
    usable = (area > SMALLEST) & (area < LARGEST) & (certainty > LEAST_CERTAINTY)
    size = ramp(area, 0, 0.05) * ramp(area, LARGEST, 0.55)
    return usable * (0.8 + 0.2 * size) * (0.85 + 0.15 * ramp(certainty, LEAST_CERTAINTY, CERTAIN))


def scrutinise(outgoing: Arrays, incoming: Arrays, *, of: str) -> Floats:
    """Exact overlap; and whether the pictures' own lines meet, which is finer than any mask."""
    first, second = (unit(flat(side["lines"] * side[of][..., None])) for side in (outgoing, incoming))
    return np.sqrt(mask_iou(outgoing[of], incoming[of])) * (1 - LINES + LINES * (first @ second.T).clip(0))


def explain(outgoing: Arrays, incoming: Arrays, *, of: str) -> str:
    first, second = outgoing[of], incoming[of]
    overlap = (first & second).sum() / max((first | second).sum(), 1)
    what = "Figures" if of == "figure" else "Shapes"
    sizes = f"fill {first.mean():.0%} and {second.mean():.0%} of the picture"
    return f"{what} {_place(first | second)} {sizes}, and overlap by {overlap:.0%}."


def _place(mask: Bools) -> str:
    left, middle, right = (third.sum() for third in np.array_split(mask, 3, axis=1))
    if min(left, right) > middle:
        return "on both sides"
    if middle >= max(left, right):
        return "in the centre"
    return "on the left" if left > right else "on the right"


def _kind(name: str, of: str, floor: float, lack: str) -> Kind:
    return Kind(
        name,
        "outline",
        partial(describe, of=of),
        partial(explain, of=of),
        floor,
        lack,
        partial(scrutinise, of=of),
    )


FRAME = replace(_kind("frame", "figure", 0.55, "people or characters"), loose_floor=0.35)
SHAPE = _kind("shape", "subject", 0.62, "object that stands out")
