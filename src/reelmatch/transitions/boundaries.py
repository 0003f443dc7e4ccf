"""From the chance of a transition at each step to one boundary for each transition."""

from typing import NamedTuple

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints
from reelmatch.transitions.network import CUT, GRADUAL

LIKELY = 0.5
GRADUAL_EXTENT = 0.5
GRADUAL_PEAK = 0.9
"""Well over a half, since the network learned from reels with ten times a real film's gradual transitions."""
MAX_BLANK_SECONDS = 4
"""A blank screen between fades is part of the transition; if it lasts longer, it is a shot."""


class Steps(NamedTuple):
    """Row i is about the step from `frames[i - 1]` to `frames[i]`."""

    frames: Ints
    chances: Floats
    """[n, 2], from the network."""
    blank: Bools
    """Whether the frame is plain black or plain white."""


class _Transition(NamedTuple):
    first: int
    """Its steps are the rows from `first` to `last`, both included."""
    last: int
    frame: int
    gradual: bool
    exact: bool
    """Whether `frame` is that of a cut."""


def boundaries(steps: Steps, num_frames: int, rate: float) -> tuple[Ints, Ints]:
    """`Detection.edges` and `Detection.gradual`."""
    frames = steps.frames

    def blank_between(after: int, before: int) -> bool:
        """Whether these rows are a brief blank screen, give or take a fade's faint ends."""
        blank = steps.blank[after : before + 1]
        brief = frames[before] - frames[after] <= MAX_BLANK_SECONDS * rate
        return bool(brief and blank.any() and (~blank).sum() <= 3)

    joined: list[_Transition] = []
    for each in _transitions(steps):
        last = joined[-1] if joined else None
        if last and (last.gradual or each.gradual) and blank_between(last.last, each.first - 1):
            blank = frames[last.last : each.first][steps.blank[last.last : each.first]]
            middle = int(blank[len(blank) // 2])
            frame = last.frame if last.exact else each.frame if each.exact else middle
            joined[-1] = _Transition(last.first, each.last, frame, True, last.exact or each.exact)
        else:
            joined.append(each)
    # The fade that opens or closes a film has a shot on one side only.
    if joined and joined[0].gradual and blank_between(0, joined[0].first - 1):
        del joined[0]
    if joined and joined[-1].gradual and blank_between(joined[-1].last, len(frames) - 1):
        del joined[-1]
    gradual = [(frames[each.first - 1], frames[each.last]) for each in joined if each.gradual]
    edges = np.array(sorted({0, *(each.frame for each in joined), int(num_frames)}))
    return edges, np.array(gradual, np.int64).reshape(-1, 2)


def runs_of(marks: Bools) -> list[list[int]]:
    """The first and the end row of each run of True."""
    return np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2).tolist()


def _transitions(steps: Steps) -> list[_Transition]:
    """In order. Each run of likely gradual steps is one, and so is each likely cut outside such a run."""
    frames, cut, gradual = steps.frames, steps.chances[:, CUT], steps.chances[:, GRADUAL]
    # A very short dissolve shares its chance between the two kinds.
    either = cut + gradual
    is_cut = (either > LIKELY) & (cut > gradual)
    within = (either > GRADUAL_EXTENT) & (cut <= gradual)
    is_cut[0] = within[0] = False
    found = []
    for first, end in runs_of(within):
        if either[first:end].max() < GRADUAL_PEAK:
            continue
        # A cut that touches the run is the same transition: a cut to black, say, and then a fade in.
        touching = [row for row in (first - 1, end) if row < len(frames) and is_cut[row]]
        is_cut[touching] = False
        lengths = frames[first:end] - frames[first - 1 : end - 1]
        middle = np.average(frames[first:end] - (lengths - 1) / 2, weights=lengths * gradual[first:end])
        frame = frames[max(touching, key=lambda row: cut[row])] if touching else round(middle)
        found.append(
            _Transition(min([first, *touching]), max([end - 1, *touching]), int(frame), True, bool(touching))
        )
    for row in np.flatnonzero(is_cut).tolist():
        # One frame is not a shot: it is a blend of two, as when an interlaced film cuts between fields.
        rivals = [other for other in (row - 1, row + 1) if other < len(frames) and is_cut[other]]
        if not any(
            abs(frames[other] - frames[row]) == 1 and (cut[other], other) > (cut[row], row)
            for other in rivals
        ):
            found.append(_Transition(row, row, int(frames[row]), False, True))
    return sorted(found)
