"""`motion`: the move that ends one shot goes on in the next, in direction and in speed."""

import numpy as np

from reelmatch.arrays import Arrays, Floats, unit
from reelmatch.features.motion import COLUMNS, ROWS, camera_moves
from reelmatch.matchcut.kinds.kind import Kind, flat, outer, pooled, ramp, ratio_code

STILL, BLURRED = 0.015, 2.0
"""Picture widths a second. At the second, a film camera's shutter smears each point over 4% of the width."""
SPEEDS = np.geomspace(STILL, BLURRED, 8)
SPEED_TOLERANCE = 0.6
"""In natural logs: a move at twice the speed scores 0.72."""
ACTION_GAIN = 1.5
"""A subject covers only part of the picture, but the eye is on it."""

_WAYS = ("right", "down and right", "down", "down and left", "left", "up and left", "up", "up and right")


def speeds_of(camera: Floats, action: Floats) -> tuple[Floats, Floats]:
    """How much the camera moves the picture, and how much the subject does, over any leading axes."""
    subject = ACTION_GAIN * np.sqrt(np.square(action, dtype=np.float32).sum((-1, -2, -3)) / (ROWS * COLUMNS))
    return np.linalg.norm(camera, axis=-1), subject


def describe(cues: Arrays) -> Floats:
    camera_speed, action_speed = speeds_of(cues["camera"], cues["action"])
    way = unit(cues["camera"])
    # The cube of the cosine: moves 30 degrees apart score 0.65, not 0.87.
    camera = outer(outer(way, outer(way, way)), ratio_code(camera_speed, SPEEDS, SPEED_TOLERANCE))
    # A subject that carries on is in one place at the cut, but not in the moments before it and after it.
    shown, at_cut = (
        unit(flat(pooled(np.moveaxis(cues[name], -1, 1), 4, 7, 0.6))) for name in ("action", "action_at_cut")
    )
    # Half of what happens at the cut is cut away: it counts only where the frames that are shown agree.
    field = at_cut * ramp(np.vecdot(shown, at_cut), 0.3, 0.8)[:, None]
    action = outer(field, ratio_code(_subject_speed(cues["action"]), SPEEDS, SPEED_TOLERANCE))
    speed = np.hypot(camera_speed, action_speed)
    vectors = np.hstack([camera * camera_speed[:, None], action * action_speed[:, None]])
    vectors /= speed[:, None] + 1e-9

    pace = np.minimum(speed, cues["pace"])
    usable = (pace > STILL) & (speed < BLURRED) & (cues["steadiness"] > 0.5)
    vigour = np.sqrt(pace / (pace + 0.03)) * (0.7 + 0.3 * ramp(speed, BLURRED, BLURRED / 2))
    # Editors cut at the height of a move that holds its course: not as it starts, and not on a shake.
    poise = (1 - 0.2 * cues["surge"]) * (0.6 + 0.4 * ramp(cues["steadiness"], 0.4, 0.9))
    return vectors * (usable * vigour * poise)[:, None]


def _subject_speed(action: Floats) -> Floats:
    """The speed of what moves, however little of the picture it covers."""
    speeds = np.linalg.norm(action, axis=-1)
    return np.square(speeds).sum((-1, -2)) / (speeds.sum((-1, -2)) + 1e-9)


def flow_field(cues: Arrays) -> Floats:
    """One moment's whole flow, [9, 16, 2], in picture widths and heights a second."""
    return (np.tensordot(cues["camera"], camera_moves(), 1) + cues["action"]) * np.array(
        [1, COLUMNS / ROWS], np.float32
    )


def explain(outgoing: Arrays, incoming: Arrays) -> str:
    sides = (outgoing, incoming)
    cameras, actions = speeds_of(*(np.stack([side[name] for side in sides]) for name in ("camera", "action")))
    if cameras.prod() >= actions.prod():
        move = "camera " + _camera_words(unit(outgoing["camera"]) + unit(incoming["camera"]))
        speeds = cameras
    else:
        move = "subject " + _action_words(outgoing["action"] / actions[0] + incoming["action"] / actions[1])
        speeds = np.array([_subject_speed(side["action"]) for side in sides])
    return f"In both the {move}, at {speeds[0]:.0%} and {speeds[1]:.0%} of the picture's width a second."


def _camera_words(camera: Floats) -> str:
    right, down, growth, turn = camera.tolist()
    choices = {
        f"moves {_way(-right, -down)}": np.hypot(right, down),
        "pushes in" if growth > 0 else "pulls back": abs(growth),
        "rolls anticlockwise" if turn > 0 else "rolls clockwise": abs(turn),
    }
    return max(choices, key=choices.__getitem__)


def _action_words(action: Floats) -> str:
    drift = action.sum((0, 1))
    one_way = np.linalg.norm(drift) > 0.4 * np.linalg.norm(action, axis=-1).sum()
    return f"moves {_way(*drift)}" if one_way else "makes the same move"


def _way(right: float, down: float) -> str:
    return _WAYS[round(np.arctan2(down, right) / (np.pi / 4)) % 8]


MOTION = Kind("motion", "motion", describe, explain, 0.62, "movement")
