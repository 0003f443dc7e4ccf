"""Bring slow footage to the tempo that the weights were learned at: a held shot says little."""

from dataclasses import replace

import numpy as np

from reelmatch.aligners.clues import Pace
from reelmatch.aligners.sequences import Sequences
from reelmatch.aligners.terms import USUAL_SECONDS
from reelmatch.arrays import Floats, Ints, unit

USUAL_SHOT_SECONDS = 3.2
"""The median, in the slowest of the films that the weights were learned on."""
HELD_SECONDS = 10.0
"""A shot in which nothing changes counts as this long at most."""
CHANGE, LIVELY = 0.04, 0.25
"""The picture has changed if its cosine to the last is this far from 1; a lively shot does so this often."""
FEWEST_CLIPS_A_LINE = 2.5
RECAP_SECONDS, RECAP_WORDINESS = 20.0, 0.4
"""The recaps that the weights were learned on have about this much film for each line, and are wordier."""


def at_usual_tempo(sequences: Sequences, credits: Floats) -> tuple[Sequences, Floats, Floats]:
    """Both with the clips of slow shots pooled, and what a second of each new clip counts for, up to 1."""
    shots = np.cumsum(sequences.starts_shot) - int(sequences.starts_shot[0])
    counts, seconds = np.bincount(shots), np.bincount(shots, sequences.clip_seconds).astype(np.float64)
    line_seconds = seconds.sum() / len(sequences.lines)
    tempo = _tempo_of_shots(_liveliness(sequences.clips, shots), seconds, line_seconds)

    wanted = np.maximum(counts * tempo, FEWEST_CLIPS_A_LINE * seconds / line_seconds).round().clip(1, counts)
    places = np.arange(len(shots)) - (np.cumsum(counts) - counts)[shots]
    pools = places * wanted[shots] // counts[shots]
    firsts = np.flatnonzero((places == 0) | (np.diff(pools, prepend=0) != 0))
    if len(firsts) < len(shots):
        sequences = replace(
            sequences,
            clips=unit(np.add.reduceat(sequences.clips, firsts)),
            clip_seconds=np.add.reduceat(sequences.clip_seconds, firsts),
            starts_shot=sequences.starts_shot[firsts],
        )
        credits = np.add.reduceat(credits, firsts) / np.diff(firsts, append=len(shots))
    return sequences, credits, tempo[shots[firsts]].astype(np.float32)


def recap_tempo(pace: Pace) -> float:
    """A recap tells its whole film, however long. A few short lines more likely name a few moments."""
    return min(RECAP_SECONDS / pace.seconds, 1) ** min(max(pace.wordiness / RECAP_WORDINESS, 0), 1)


def _liveliness(clips: Floats, shots: Ints) -> Floats:
    """[num_shots]: the share of each shot's clips at which the picture changes."""
    steps, counts = 1 - np.vecdot(clips[1:], clips[:-1]), np.bincount(shots)
    return np.bincount(shots[1:], np.minimum(steps / CHANGE, 1) * (np.diff(shots) == 0), len(counts)) / counts


def _tempo_of_shots(liveliness: Floats, seconds: Floats, line_seconds: float) -> Floats:
    """Long shots slow the whole film, unless its script is dense. A held shot is slower still."""
    overall = 1 / max(min(float(np.median(seconds)) / USUAL_SHOT_SECONDS, line_seconds / USUAL_SECONDS), 1)
    return np.minimum(np.maximum(HELD_SECONDS / seconds, liveliness / LIVELY), overall)
