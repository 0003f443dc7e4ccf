"""Cues: what the kinds of match read about a moment. Each is an array with one row a moment."""

import numpy as np

from reelmatch.arrays import Arrays, Bools, Floats, Ints, Pixels
from reelmatch.features import silhouettes
from reelmatch.features.sound import HOPS_A_SECOND, decibels
from reelmatch.matchcut.kinds.motion import speeds_of
from reelmatch.matchcut.kinds.sound import HEARD_HOPS

MOVE_SECONDS = 0.3
"""How much of a move counts, on the near side of the cut."""


def rows_of(cues: Arrays, rows: Ints | Bools | slice | int) -> Arrays:
    return {name: cue[rows] for name, cue in cues.items()}


def outline_cues(figures: Arrays, animated: Bools) -> Arrays:
    """In animation an animal is a character; in live action it is only a subject."""
    masks, rows = silhouettes.masks_of(figures), np.arange(len(animated))
    layer = np.where(animated, silhouettes.CREATURES, silhouettes.FIGURES)
    return {
        "figure": masks[rows, layer],
        "figure_certainty": figures["certainty"][rows, layer].astype(np.float32),
        "subject": masks[:, silhouettes.SUBJECT],
        "subject_certainty": figures["certainty"][:, silhouettes.SUBJECT].astype(np.float32),
        "parts": figures["parts"] * np.float32(silhouettes.PART_STEP),
    }


def motion_cues(series: Arrays, frames: Ints, bounds: Ints, rate: float, *, leaving: bool) -> Arrays:
    """The mean move up to each of `frames` if `leaving`, else from it on.

    `series` is from `features.motion`, and only its samples within each moment's `bounds` ([n, 2]) count.
    `action_at_cut` and `pace` are the action and the speed at the frame itself. `steadiness` is 1 for a move
    that holds its course through it; `surge` is 0 at the height of a move, and 1 where it starts or stops.
    """
    reach = round(MOVE_SECONDS * rate)

    def samples(before: int, after: int) -> tuple[Floats, Floats, Floats]:
        """Each moment's samples of the camera and the action, and the weights that average them."""
        low = np.searchsorted(series["frames"], np.maximum(frames - before, bounds[:, 0]))
        high = np.searchsorted(series["frames"], np.minimum(frames + after + 1, bounds[:, 1]))
        rows = low[:, None] + np.arange((high - low).max(initial=0))
        inside = rows < high[:, None]
        weights = (inside / inside.sum(1, keepdims=True).clip(1)).astype(np.float32)
        return series["camera"][rows * inside], series["action"][rows * inside].astype(np.float32), weights

    def move(camera: Floats, action: Floats, weights: Floats) -> tuple[Floats, Floats]:
        return np.einsum("ns,nsc->nc", weights, camera), np.einsum("ns,nsrcw->nrcw", weights, action)

    def speed(camera: Floats, action: Floats, weights: Floats) -> Floats:
        return (np.hypot(*speeds_of(camera, action)) * weights).sum(1)

    before, after, through = samples(reach, 0), samples(0, reach), samples(reach, reach)
    at = samples(reach // 2, reach // 2)
    camera, action = move(*before if leaving else after)
    speeds = speed(*before), speed(*after)
    return {
        "camera": camera,
        "action": action,
        "action_at_cut": move(*at)[1],
        "pace": speed(*at),
        "surge": np.abs(speeds[1] - speeds[0]) / (speeds[1] + speeds[0] + 1e-9),
        "steadiness": np.hypot(*speeds_of(*move(*through))) / (speed(*through) + 1e-9),
    }


def sound_cues(bands: Pixels, seconds: Floats, *, leaving: bool) -> Arrays:
    """The sound up to each time if `leaving`, else from it on, in decibels."""
    steps = np.arange(-HEARD_HOPS, 0) if leaving else np.arange(1, HEARD_HOPS + 1)
    hops = np.round(seconds * HOPS_A_SECOND).astype(int)[:, None] + steps
    return {"sound": decibels(bands[hops.clip(0, len(bands) - 1)])}
