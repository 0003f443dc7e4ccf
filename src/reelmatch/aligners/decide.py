"""From the lattice's probabilities to an answer: where each line goes, how sure that is, and where else."""

from dataclasses import dataclass

import numpy as np

from reelmatch.aligners.clues import ClipClues, Rows
from reelmatch.aligners.lattice import Posterior, Scores, best_runs, windows
from reelmatch.aligners.plain import over_runs, running_total
from reelmatch.aligners.sequences import UNMATCHED, Sequences
from reelmatch.arrays import Floats, Ints

SHOT_WORTH = 2.0
"""What a shot that is given to the right line is worth, beside a line that overlaps its truth in full."""
NOT_SHOWN = 1.25
LEAST_ALTERNATIVE = 0.01


@dataclass(frozen=True, eq=False)
class Placements(Rows):
    spans: Floats
    """[num_lines, 2], in seconds. Start and end are equal where the line is not shown."""
    chances: Floats
    """[num_lines]: the probability of an IoU of at least 0.5, or of being rightly not shown."""
    next_best: Floats
    """[num_lines, 2]: the likeliest placement that is another; NaN where there is none."""

    @classmethod
    def sure(cls, spans: Floats) -> "Placements":
        return cls(np.array(spans, np.float64), np.ones(len(spans)), np.full((len(spans), 2), np.nan))


def likeliest_spans(chances: Posterior, clips: ClipClues) -> Floats:
    """[num_lines, 2]: the path expected to get most lines and shots right. The best path need not."""
    _, longest, width = chances.runs.shape
    places, cover = windows(chances.firsts, width), chances.banded_cover()
    seconds = (clips.ends - clips.starts).astype(np.float32)[places]
    covered = cover * seconds
    skipped = chances.skipped[:, None, None]
    shared = over_runs(covered, longest)
    union = (covered.sum(axis=1)[:, None, None] - shared) / np.maximum(1 - skipped, 1e-3)
    union += over_runs(seconds, longest) + 1e-6
    # Taking a clip gains where it is the line's, and loses where it is no line's.
    unmatched = (1 - np.bincount(places.ravel(), cover.ravel(), len(clips))).astype(np.float32)
    shots = over_runs((cover - unmatched[places]) * clips.shares_of_shots()[places], longest)
    gains = shared / union + SHOT_WORTH * shots - NOT_SHOWN * skipped
    gains[chances.runs == 0] = -1
    first, end = best_runs(Scores(gains, chances.firsts, np.zeros_like(chances.gaps))).T
    shown = first < end
    return np.where(shown[:, None], np.stack([clips.starts[first * shown], clips.ends[end - 1]], axis=1), 0)


def spans_of_owners(owners: Ints, sequences: Sequences) -> Floats:
    """[num_lines, 2]: from each clip's line to each line's first start and last end."""
    edges, clips = running_total(sequences.clip_seconds), np.flatnonzero(owners != UNMATCHED)
    spans = np.zeros((len(sequences.lines), 2))
    spans[owners[clips[::-1]], 0] = edges[clips[::-1]]
    spans[owners[clips], 1] = edges[clips + 1]
    return spans


def judge(spans: Floats, chances: Posterior, clips: ClipClues) -> Placements:
    num_lines = len(spans)
    lines, extras, offsets = np.nonzero(chances.runs > 1e-4)
    weights, firsts = chances.runs[lines, extras, offsets], chances.firsts[lines] + offsets
    starts, ends = clips.starts[firsts], clips.ends[firsts + extras]
    shared = np.minimum(ends, spans[lines, 1]) - np.maximum(starts, spans[lines, 0])
    agrees = 2 * shared >= np.maximum(ends, spans[lines, 1]) - np.minimum(starts, spans[lines, 0])

    shown = spans[:, 0] < spans[:, 1]
    right = np.where(shown, np.bincount(lines, weights * agrees, num_lines), chances.skipped)
    rival = np.maximum(np.where(shown, chances.skipped, 0), LEAST_ALTERNATIVE)
    next_best = np.where((rival > LEAST_ALTERNATIVE)[:, None], np.zeros(2), np.nan)
    better = np.flatnonzero(~agrees & (weights > rival[lines]))
    better = better[np.argsort(weights[better])]  # The likeliest is written last.
    next_best[lines[better]] = np.stack([starts[better], ends[better]], axis=1)
    return Placements(spans, np.clip(right, 0, 1), next_best)
