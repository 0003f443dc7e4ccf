"""Fit the clues to the script in hand: how much of the film it tells, and how finely."""

from dataclasses import replace

import numpy as np

from reelmatch.aligners.clues import ClipClues, Clues, pace_of
from reelmatch.aligners.rough import LEFT_OUT, Rough, rough_path, shuffled_scores
from reelmatch.arrays import Floats

MOST_CLIPS_A_LINE = 16
"""Past this, clips are merged: a recap of a feature is placed by scenes, not by seconds."""
FEWEST_MERGED = 200

WHOLE_SLOPE = 0.82
"""The share of a film that the rough path of a whole script crosses: titles and credits are left over."""
PART_SLOPE = 0.55
LEAST_GAIN = 3.0
"""Over shuffled lines, before the rough path is believed that the script tells only a part."""


def focused(clues: Clues) -> Clues:
    share, clips = story_share(clues), clues.clips
    most = max(round(MOST_CLIPS_A_LINE * len(clues.lines) / share), FEWEST_MERGED)
    if len(clips) > most:
        clips = _merged(clips, most)
    return Clues(clues.lines, clips, pace_of(clips, len(clues.lines), clues.pace.wordiness, share))


def story_share(clues: Clues) -> float:
    """1, unless the lines clearly fit a part of the film: one scene's script must not be stretched over all."""
    similarity = Rough(clues.lines, clues.clips, most_cells=300_000).similarity
    num_lines, num_clips = similarity.shape
    trials = []
    for share in 0.5 ** np.arange(max(np.log2(num_clips / num_lines) + 0.5, 1)):
        picks, score = rough_path(similarity, share=share)
        trials.append((score - np.mean(shuffled_scores(similarity, 4, share=share)), picks))
    gain, picks = max(trials, key=lambda trial: trial[0])
    placed = np.flatnonzero(picks != LEFT_OUT)
    if gain < LEAST_GAIN or len(placed) < 4:
        return 1.0
    a, b = (placed[side] for side in np.triu_indices(len(placed), 1))
    slope = float(np.median((picks[b] - picks[a]) / (b - a))) * num_lines / num_clips
    return slope / WHOLE_SLOPE if slope < PART_SLOPE else 1.0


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
        credits=means(clips.credits),
    )
