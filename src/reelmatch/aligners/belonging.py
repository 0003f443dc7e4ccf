"""Tell a script of this film from a script of another."""

import numpy as np

from reelmatch.aligners.clues import COSINE_SCALE, Clues
from reelmatch.aligners.rough import Rough, rough_path, shuffled_scores

NUM_SHUFFLES = 20
NUM_SAMPLED_LINES = 200
BENEFIT_OF_DOUBT = 0.5
LIKELY_COSINE = 0.145
"""A line's best cosine is about 0.16 in its own film, and about 0.12 in another."""


def belonging(clues: Clues) -> float:
    """Above 0 where the script seems to be of this film. `clues` must not be cropped or reordered to fit.

    A script of the film fits it much better in its own order than shuffled; the longer it is, the more is
    asked of that. A short script has little order to go by, and rests on how well its lines match at all.
    """
    similarity = Rough(clues.lines, clues.clips, most_cells=100_000).similarity
    shuffled = shuffled_scores(similarity, NUM_SHUFFLES)
    ordered = rough_path(similarity)[1]
    orderliness = (ordered - np.mean(shuffled)) / max(float(np.std(shuffled)), 0.5)
    asked = min(np.sqrt(len(similarity) - 1) / 2, 4) - BENEFIT_OF_DOUBT

    sample = clues.lines.plain[:: -(-len(clues.lines) // NUM_SAMPLED_LINES)]
    best_cosine = (sample @ clues.clips.plain.T).max(axis=1).mean() / COSINE_SCALE
    return float(orderliness - asked + np.clip(100 * (best_cosine - LIKELY_COSINE), -2, 1.5))
