"""Fit the clues to the script in hand: how much of the film it tells, and how finely."""

from dataclasses import replace

import numpy as np

from reelmatch.aligners.clues import Clauses, ClipClues, Clues, gather_clues, pace_of
from reelmatch.aligners.rough import LEFT_OUT, Rough, rough_path, shuffled_scores
from reelmatch.aligners.sequences import Sequences
from reelmatch.aligners.tempo import at_usual_tempo, recap_tempo
from reelmatch.arrays import Floats

MOST_CLIPS_A_LINE = 16
"""Past this, clips are merged: a recap of a feature is placed by scenes, not by seconds."""
FEWEST_MERGED = 200

PART_SHARE = 0.55
"""The rough path of a whole script crosses about 0.8 of its film: titles and credits are left over."""
LEAST_GAIN = 3.0
"""Over shuffled lines, before the rough path is believed that the script tells only a part.

A recap must gain up to twice this: it seldom tells a part, and its lines match the pictures loosely.
"""


def focused_clues(
    sequences: Sequences, clauses: Clauses | None = None, credits: Floats | None = None, *, crop: bool = True
) -> Clues:
    """Like `gather_clues`, but with `crop` one scene's script gets only that part of the film."""
    credits = np.zeros(len(sequences.clips)) if credits is None else credits
    sequences, credits, tempo = at_usual_tempo(sequences, credits)
    clues = gather_clues(sequences, clauses, credits, tempo)
    if crop and (part := part_told(clues)):
        within = replace(
            sequences,
            clips=sequences.clips[part],
            clip_seconds=sequences.clip_seconds[part],
            starts_shot=sequences.starts_shot[part],
        )
        times = clues.clips[part]
        clues = gather_clues(within, clauses, credits[part], tempo[part])
        clues = replace(clues, clips=replace(clues.clips, starts=times.starts, ends=times.ends))
    most = max(MOST_CLIPS_A_LINE * len(clues.lines), FEWEST_MERGED)
    clips = clues.clips if len(clues.clips) <= most else _merged(clues.clips, most)
    clips = replace(clips, tempo=clips.tempo * recap_tempo(clues.pace))
    return Clues(clues.lines, clips, pace_of(clips, len(clues.lines), clues.pace.wordiness))


def part_told(clues: Clues) -> slice | None:
    """The clips that the script tells, with a margin, where those are clearly only a part of the film."""
    similarity = Rough(clues.lines, clues.clips, most_cells=300_000).similarity
    num_rows, num_columns = similarity.shape
    trials = []
    for share in 0.5 ** np.arange(max(np.log2(num_columns / num_rows) + 0.5, 1)):
        picks, score = rough_path(similarity, share=share)
        trials.append((score - np.mean(shuffled_scores(similarity, 4, share=share)), picks))
    gain, picks = max(trials, key=lambda trial: trial[0])
    placed = np.flatnonzero(picks != LEFT_OUT)
    if gain < LEAST_GAIN * (1 + max(clues.pace.wordiness, 0)) or len(placed) < 4:
        return None

    # A line of median slope through the picks, which a few strays do not move.
    a, b = (placed[side] for side in np.triu_indices(len(placed), 1))
    slope = np.median((picks[b] - picks[a]) / (b - a))
    if slope * num_rows >= PART_SHARE * num_columns:
        return None
    early, late = np.percentile(picks[placed] - slope * placed, [25, 75])
    margin = slope * (0.5 + num_rows / 40) + 1
    first, end = np.array([early - margin, late + slope * num_rows + margin]) * len(clues.clips) / num_columns
    cuts = np.append(np.flatnonzero(clues.clips.cut), len(clues.clips))
    return slice(cuts[cuts <= first].max(initial=0), cuts[cuts >= end].min(initial=cuts[-1]))


def _merged(clips: ClipClues, count: int) -> ClipClues:
    """Keep the strongest edge in each of `count` even cells."""
    strength = clips.change + clips.cut
    kept = np.array([cell[strength[cell].argmax()] for cell in np.array_split(np.arange(len(clips)), count)])
    kept[0] = 0
    sizes = np.diff(kept, append=len(clips)).astype(np.float32)

    def means(values: Floats) -> Floats:
        return (np.add.reduceat(values, kept).T / sizes).T

    return replace(
        clips[kept],
        ends=clips.ends[np.append(kept[1:], len(clips)) - 1],
        plain=means(clips.plain),
        distinct=means(clips.distinct),
        fresh=means(clips.fresh),
        tempo=means(clips.tempo),
        credits=means(clips.credits),
    )
