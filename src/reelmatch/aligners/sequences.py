"""The two sequences that every aligner takes, and the form of its answer."""

from collections.abc import Callable
from dataclasses import dataclass

from reelmatch.arrays import Bools, Floats, Ints

UNMATCHED = -1


@dataclass(frozen=True, eq=False)
class Sequences:
    """Lines and clips in one embedding space. They need not come from a film."""

    lines: Floats
    """[num_lines, dim], unit vectors."""
    clips: Floats
    """[num_clips, dim], unit vectors."""
    line_lengths: Floats
    """[num_lines], positive, in any unit; characters will do."""
    clip_seconds: Floats
    """[num_clips], positive."""
    starts_shot: Bools
    """[num_clips]: whether the clip is the first of its shot."""


Aligner = Callable[[Sequences], Ints]
"""Gives [num_clips]: each clip's line, or `UNMATCHED`."""
