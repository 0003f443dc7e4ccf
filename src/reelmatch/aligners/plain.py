"""The lattice's plain scores: similarity, length and cuts, with five constants and nothing learned."""

import numpy as np

from reelmatch.aligners.lattice import Scores, at_run_ends, best_path
from reelmatch.aligners.sequences import Sequences
from reelmatch.arrays import Floats, Ints

UNMATCHED_CLIP = 0.3
SKIPPED_LINE = -2.0
EDGE_INSIDE_SHOT = -1.0
PACE = 3.0
DESCRIBED_SHARE = 0.65


def standard_similarity(sequences: Sequences) -> Floats:
    """[num_lines, num_clips]: cosines less each line's mean, in units of their overall spread."""
    similarity = sequences.lines @ (sequences.clips - sequences.clips.mean(axis=0)).T
    return similarity / max(float(similarity.std()), 1e-6)


def running_total(values: Floats) -> Floats:
    """Sums along the last axis, from 0: one longer than `values`."""
    return np.cumulative_sum(values, axis=-1, include_initial=True)


def over_runs(values: Floats, longest: int) -> Floats:
    """From [..., width], each run's sum: [..., longest, width]."""
    totals = running_total(values)
    return at_run_ends(totals, longest) - totals[..., None, :-1]


def plain_scores(sequences: Sequences) -> Scores:
    """Every line may take any clip, so memory grows with lines times clips."""
    num_lines, num_clips = len(sequences.lines), len(sequences.clips)
    shares = DESCRIBED_SHARE * sequences.line_lengths / sequences.line_lengths.sum()
    longest = min(num_clips, int(4 * shares.max() * num_clips) + 8)

    runs = over_runs((standard_similarity(sequences) - UNMATCHED_CLIP).astype(np.float32), longest)
    log_seconds = np.log(over_runs(sequences.clip_seconds, longest)).astype(np.float32)
    for line, share in enumerate(shares):
        runs[line] -= PACE * (log_seconds - np.log(share * sequences.clip_seconds.sum())) ** 2

    # Each end of a run pays half, and so does each end of a gap: an edge always pays once in all.
    edges = np.where(np.append(sequences.starts_shot, True), 0, EDGE_INSIDE_SHOT / 2)
    runs += edges[:-1] + at_run_ends(edges, longest) - SKIPPED_LINE
    return Scores(runs, np.zeros(num_lines, np.int64), np.stack([edges, edges]))


def plain_lattice(sequences: Sequences) -> Ints:
    return best_path(plain_scores(sequences))
