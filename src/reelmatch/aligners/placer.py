"""The default aligner: place every line round the fixed ones, and place them again as pins change."""

from dataclasses import fields, replace

import numpy as np

from reelmatch.aligners.clues import Clues, pace_of
from reelmatch.aligners.decide import Placements, judge, likeliest_spans
from reelmatch.aligners.fixed import Fixed, clip_limits, out_of_order, room_for, without
from reelmatch.aligners.lattice import posterior
from reelmatch.aligners.learned import Weights, learned_scores
from reelmatch.arrays import Floats, Ints

REACH = 32
"""A pin's effect dies away along the script. This many lines on either side are placed again."""
CALM = 8
"""If the outermost lines of those do not stay put, the whole script is placed again."""


class Placer:
    """`order` lists the lines as the film shows them. `anchors` are lines that the dialogue places."""

    def __init__(
        self,
        clues: Clues,
        *,
        order: Ints | None = None,
        anchors: dict[int, Fixed] | None = None,
        weights: Weights | None = None,
    ) -> None:
        self.order = order = np.arange(len(clues.lines)) if order is None else order
        self._ranks = np.argsort(order)
        self._anchors = self._ranked(anchors or {})
        self._weights = weights
        self._clues = replace(clues, lines=clues.lines[order])
        free = without(clues.clips, _spans(self._anchors))
        if self._anchors and len(free) and (num_free := len(order) - len(self._anchors)):
            self._clues = replace(self._clues, pace=pace_of(free, num_free, clues.pace.wordiness))
        self._last: tuple[dict[int, Fixed], Placements] | None = None

    def place(self, pins: dict[int, Fixed] | None = None) -> Placements:
        fixed = self._anchors | self._ranked(pins or {})
        placed = self._near_changes(fixed, *self._last) if self._last else None
        placed = placed or self._solve(fixed, room_for(len(self._ranks), fixed), 0, len(self._ranks))
        self._last = fixed, placed
        return placed[self._ranks]

    def judge(self, spans: Floats, pins: dict[int, Fixed] | None = None) -> Placements:
        """What the lattice thinks of another method's spans ([num_lines, 2]). Fixed lines keep their own."""
        fixed = self._anchors | self._ranked(pins or {})
        room = room_for(len(self._ranks), fixed)
        return self._solve(fixed, room, 0, len(self._ranks), spans[self.order])[self._ranks]

    def _ranked(self, fixed: dict[int, Fixed]) -> dict[int, Fixed]:
        return {int(self._ranks[line]): place for line, place in fixed.items()}

    def _solve(
        self, fixed: dict[int, Fixed], room: Floats, first: int, end: int, proposed: Floats | None = None
    ) -> Placements:
        """Lines `first` to `end`, each within its `room`."""
        placed = Placements.sure(np.zeros((end - first, 2)))
        free = np.ones(end - first, bool)
        for line, place in fixed.items():
            if first <= line < end:
                free[line - first] = False
                placed.spans[line - first], placed.chances[line - first] = place[:2], place.chance
        lines, clips = first + np.flatnonzero(free), self._clues.clips
        if not len(lines):
            return placed
        low = np.searchsorted(clips.ends, room[lines[0], 0], side="right")
        clips = without(clips[low : np.searchsorted(clips.starts, room[lines[-1], 1])], _spans(fixed))
        if not len(clips):
            placed.chances[free] = 0.5  # No room is left, which says little about whether they are shown.
            return placed
        clues = Clues(self._clues.lines[lines], clips, self._clues.pace)
        chances = posterior(learned_scores(clues, self._weights, limits=clip_limits(clips, room[lines])))
        spans = likeliest_spans(chances, clips) if proposed is None else proposed[lines]
        _assign(placed, free, judge(spans, chances, clips))
        return placed

    def _near_changes(
        self, fixed: dict[int, Fixed], was_fixed: dict[int, Fixed], last: Placements
    ) -> Placements | None:
        """Place again only the lines round what changed. None where that will not do."""
        num_lines = len(last)
        room = room_for(num_lines, fixed)
        starts, ends = last.spans.T
        strays = out_of_order(fixed) | out_of_order(was_fixed)
        shown = starts < ends
        shown[list(strays)] = False
        stirred = shown & ((starts < room[:, 0]) | (ends > room[:, 1]))
        stirred[list(fixed)] = False
        stirred[[line for line, _ in fixed.items() ^ was_fixed.items()]] = True
        if not stirred.any():
            return last
        lowest, highest = np.flatnonzero(stirred)[[0, -1]]
        first, end = max(lowest - REACH, 0), min(highest + 1 + REACH, num_lines)
        if 2 * (end - first) > num_lines or stirred[list(strays)].any():
            return None

        room[:, 0] = np.maximum(room[:, 0], ends[:first][shown[:first]].max(initial=0))
        room[:, 1] = np.minimum(room[:, 1], starts[end:][shown[end:]].min(initial=np.inf))
        near = self._solve(fixed, room, first, end)
        # The outermost lines keep their old confidence: the window's walls would flatter them.
        inner = slice(CALM if first else 0, end - first - (CALM if end < num_lines else 0))
        moved = (near.spans != last.spans[first:end]).any(axis=1)
        if moved.sum() > moved[inner].sum():
            return None
        placed = last[np.arange(num_lines)]
        _assign(placed, slice(first + inner.start, first + inner.stop), near[inner])
        return placed


def _spans(fixed: dict[int, Fixed]) -> Floats:
    return np.array([place[:2] for place in fixed.values()]).reshape(-1, 2)


def _assign(placed: Placements, rows: np.ndarray | slice, values: Placements) -> None:
    for field in fields(Placements):
        getattr(placed, field.name)[rows] = getattr(values, field.name)
