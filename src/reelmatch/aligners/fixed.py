"""Lines whose place is known, from a pin or from the dialogue, and the room that they leave the rest."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reelmatch.aligners.clues import ClipClues
from reelmatch.arrays import Floats, Ints

SHORTEST_PIECE = 0.25
"""Seconds. What a fixed span leaves of a clip is dropped if it is shorter."""


class Fixed(NamedTuple):
    start: float
    end: float
    """Equal to `start` where the line is known not to be shown."""
    chance: float = 1.0


def in_order(fixed: dict[int, Fixed]) -> list[int]:
    """The shown lines that agree on their order, outvoting the rest. A pin outvotes any number of guesses."""
    lines = sorted(line for line, place in fixed.items() if place.start < place.end)
    starts = np.array([fixed[line].start for line in lines])
    if (np.diff(starts) >= 0).all():
        return lines
    totals = np.array([fixed[line].chance + len(lines) * (fixed[line].chance == 1) for line in lines])
    previous = np.full(len(lines), -1)
    for index in range(1, len(lines)):
        options = np.where(starts[:index] <= starts[index], totals[:index], 0)
        if options.any():
            previous[index] = options.argmax()
            totals[index] += options.max()
    chain = [int(totals.argmax())]
    while previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return [lines[index] for index in reversed(chain)]


def out_of_order(fixed: dict[int, Fixed]) -> set[int]:
    """The other shown lines. They take their clips, and set no bounds on their neighbours."""
    return {line for line, place in fixed.items() if place.start < place.end} - set(in_order(fixed))


def room_for(num_lines: int, fixed: dict[int, Fixed]) -> Floats:
    """[num_lines, 2]: the seconds between the fixed lines on either side of each line."""
    room = np.tile([0, np.inf], (num_lines, 1))
    for line in in_order(fixed):
        room[line] = fixed[line].end, fixed[line].start
    return np.stack([np.maximum.accumulate(room[:, 0]), np.minimum.accumulate(room[::-1, 1])[::-1]], axis=1)


def without(clips: ClipClues, spans: Floats) -> ClipClues:
    """What is left of the clips outside `spans` ([num_spans, 2]). A new edge counts as a cut."""
    spans = spans[spans[:, 0] < spans[:, 1]]
    if not len(spans) or not len(clips):
        return clips
    edges = np.unique(np.concatenate([clips.starts, clips.ends, spans.ravel()]))
    starts, ends = edges[:-1], edges[1:]
    sources = np.maximum(np.searchsorted(clips.starts, starts, side="right") - 1, 0)
    opened, closed = (np.searchsorted(np.sort(side), starts, side="right") for side in spans.T)
    inside = (starts >= clips.starts[sources]) & (ends <= clips.ends[sources])
    whole = (starts == clips.starts[sources]) & (ends == clips.ends[sources])
    kept = inside & (opened == closed) & (whole | (ends - starts >= SHORTEST_PIECE))
    left, after_hole = clips[sources[kept]], ~np.append(True, kept[:-1])[kept]
    change, scene = (np.where(after_hole, each.clip(0.7), each) for each in (left.change, left.scene))
    cut = np.where(after_hole, 1, left.cut)
    return replace(left, starts=starts[kept], ends=ends[kept], cut=cut, change=change, scene=scene)


def clip_limits(clips: ClipClues, room: Floats) -> Ints:
    """[num_lines, 2]: the first clip and the end clip inside each line's room."""
    firsts = np.searchsorted(clips.starts, room[:, 0])
    return np.stack(
        [firsts, np.maximum(np.searchsorted(clips.ends, room[:, 1], side="right"), firsts)], axis=1
    )
