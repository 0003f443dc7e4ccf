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
"""If the outermost lines of those do not stay put, the reach is widened."""
LEAST_ROOM = 1.0
"""Seconds between fixed lines."""
SQUEEZED_CHANCE = 0.4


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
        placed, reach = None, REACH
        while self._last and not placed and 4 * reach < len(self.order):
            placed, reach = self._near_changes(fixed, *self._last, reach), 3 * reach
        placed = placed or self._solve(fixed, room_for(len(self._ranks), fixed), 0, len(self._ranks))
        self._last = fixed, placed
        return self._unsqueezed(placed, fixed)[self._ranks]

    def _unsqueezed(self, placed: Placements, fixed: dict[int, Fixed]) -> Placements:
        """A line left out for want of room is in doubt. Between speeches it most likely plays under them."""
        room, placed = room_for(len(placed), fixed), placed[np.arange(len(placed))]
        squeezed = (room[:, 1] - room[:, 0] < LEAST_ROOM) & (placed.spans[:, 0] == placed.spans[:, 1])
        for line in set(np.flatnonzero(squeezed).tolist()) - fixed.keys():
            placed.chances[line] = SQUEEZED_CHANCE
            speeches = [self._anchors[each] for each in (line - 1, line + 1) if each in self._anchors]
            if speeches and all(each.start < each.end for each in speeches):
                placed.spans[line], placed.next_best[line] = room[line].min() + np.array([0, LEAST_ROOM]), 0
        return placed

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
            placed.chances[free] = SQUEEZED_CHANCE
            return placed
        clues = Clues(self._clues.lines[lines], clips, self._clues.pace)
        chances = posterior(learned_scores(clues, self._weights, limits=clip_limits(clips, room[lines])))
        spans = likeliest_spans(chances, clips) if proposed is None else proposed[lines]
        _assign(placed, free, judge(spans, chances, clips))
        return placed

    def _near_changes(
        self, fixed: dict[int, Fixed], was_fixed: dict[int, Fixed], last: Placements, reach: int
    ) -> Placements | None:
        """Place again only the lines within `reach` of what changed. None where that is not far enough."""
        num_lines = len(last)
        room, strays, was_stray = room_for(num_lines, fixed), out_of_order(fixed), out_of_order(was_fixed)
        starts, ends = last.spans.T
        shown = starts < ends
        shown[list(was_stray)] = False
        stirred = shown & ((starts < room[:, 0]) | (ends > room[:, 1]))
        stirred[list(fixed)] = False
        stirred[list(strays ^ was_stray)] = True
        for line, place in fixed.items() ^ was_fixed.items():
            stirred[line] = True
            if place.start < place.end and shown.any():  # And the lines whose clips it takes or gives back.
                distances = np.where(shown, np.maximum(starts - place.end, place.start - ends), np.inf)
                stirred |= distances <= max(distances.min(), 0)

        placed, lines = last[np.arange(num_lines)], np.flatnonzero(stirred)
        walls = shown & ~stirred
        for group in np.split(lines, 1 + np.flatnonzero(np.diff(lines) > 2 * reach)) if len(lines) else []:
            first, end = max(group[0] - reach, 0), min(group[-1] + 1 + reach, num_lines)
            within = np.clip(
                room,
                ends[:first][walls[:first]].max(initial=0),
                starts[end:][walls[end:]].min(initial=np.inf),
            )
            near = self._solve(fixed, within, first, end)
            # The outermost lines keep their old confidence: the window's walls would flatter them.
            inner = slice(CALM if first else 0, end - first - (CALM if end < num_lines else 0))
            moved = (near.spans != last.spans[first:end]).any(axis=1)
            if moved.sum() > moved[inner].sum():
                return None
            _assign(placed, slice(first + inner.start, first + inner.stop), near[inner])
        return placed


def _spans(fixed: dict[int, Fixed]) -> Floats:
    return np.array([place[:2] for place in fixed.values()]).reshape(-1, 2)


def _assign(placed: Placements, rows: np.ndarray | slice, values: Placements) -> None:
    for field in fields(Placements):
        getattr(placed, field.name)[rows] = getattr(values, field.name)
