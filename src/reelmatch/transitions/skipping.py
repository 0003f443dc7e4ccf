"""Choose which packets to decode from their order and sizes alone.

An anchor is a frame that is stored in its turn; the B-frames stored after it lie between it and the anchor
before. A new picture cannot be predicted, so it costs bytes: only there are the B-frames worth decoding.
"""

import re
from enum import IntEnum

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reelmatch.arrays import Floats, Ints

MAX_GAP = 4
"""Frames from one decoded frame to the next, at most."""
NEARBY = 4
"""Anchors on either side whose sizes say what is usual."""
ANCHOR_SPIKE = 1.7
B_FRAME_SPIKE = 2.5
SLIGHT = 0.12


class Treatment(IntEnum):
    DROP = 0
    IF_REFERENCE = 1
    DECODE = 2


def droppable_share(codec: str, first_packet: bytes) -> float:
    """The size, as a share of a key frame's, under which a B-frame is dropped even if others may refer to it.

    H.264 decoders carry on without such a frame, and a third fewer frames are decoded. The pictures drift
    until the next key frame, by an amount that grows with what the frame held. x264 notes its settings in the
    first packet: with `ref=1`, as in its fast presets, no anchor refers to a B-frame and nothing drifts.
    """
    if codec != "h264":
        return 0.0
    return 1.0 if re.search(rb"x264 - core [ -~]* ref=1 ", first_packet[:4096]) else SLIGHT


def treatments(numbers: Ints, sizes: Ints, *, droppable: float) -> Ints:
    """A `Treatment` for each packet, given their frame numbers and bytes in the order of storage."""
    newest = np.maximum.accumulate(numbers)
    is_anchor = numbers == newest
    starts = np.flatnonzero(is_anchor)
    group = np.cumsum(is_anchor) - 1
    anchor_sizes = sizes[starts]
    b_sizes = np.maximum.reduceat(np.where(is_anchor, 0, sizes), starts)
    usual_anchor = _usual(anchor_sizes)
    eventful = anchor_sizes > ANCHOR_SPIKE * usual_anchor
    eventful |= b_sizes > np.maximum(B_FRAME_SPIKE * _usual(b_sizes), usual_anchor / 2)
    dropped = (np.bincount(group) <= MAX_GAP) & (b_sizes < droppable * sizes.max())
    wanted = eventful[group] | ((newest - numbers) % MAX_GAP == 0)
    passed = np.where(dropped[group], Treatment.DROP, Treatment.IF_REFERENCE)
    return np.where(wanted, Treatment.DECODE, passed)


def _usual(sizes: Ints) -> Floats:
    """The median of each size and those around it."""
    around = sliding_window_view(np.pad(sizes, NEARBY, mode="reflect"), 2 * NEARBY + 1)
    return np.sort(around, axis=1)[:, NEARBY].astype(float)
