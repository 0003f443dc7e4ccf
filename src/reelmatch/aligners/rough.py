"""A rough path: one clip for each line, cheap enough to try anywhere. It places the band and finds jumps."""

import numpy as np

from reelmatch.aligners.clues import ClipClues, LineClues
from reelmatch.arrays import Floats, Ints

LEAST_SIMILARITY = 0.5
"""In standard deviations: below this a line is better left out of the path."""
DISTANCE = 0.5
"""The cost of passing as many clips as a line has on average. It keeps the path compact."""
LEFT_OUT = -1


class Rough:
    """Long scripts and films are pooled, so that time and memory stay bounded."""

    def __init__(self, lines: LineClues, clips: ClipClues, *, most_cells: int = 4_000_000) -> None:
        self._num_lines, self._num_clips = len(lines), len(clips)
        self._pool = int(np.ceil(np.sqrt(len(lines) * len(clips) / most_cells)))
        if self._pool == 1:
            self.similarity = lines.whole @ clips.distinct.T
        else:
            self.similarity = self._pooled(lines.whole) @ self._pooled(clips.distinct).T
            self.similarity /= np.maximum(self.similarity.std(axis=1, keepdims=True), 1e-6)

    def _pooled(self, vectors: Floats) -> Floats:
        return np.add.reduceat(vectors, np.arange(0, len(vectors), self._pool))

    def clips(self, *, jump: float = np.inf) -> Ints:
        """[num_lines]: each line's clip, or `LEFT_OUT`. For `jump` the path may go on from anywhere."""
        picks = rough_path(self.similarity, jump=jump)[0]
        lines = np.arange(self._num_lines)
        clips = np.minimum(picks[lines // self._pool] * self._pool + lines % self._pool, self._num_clips - 1)
        return np.where(picks[lines // self._pool] == LEFT_OUT, LEFT_OUT, clips)

    def centres(self) -> Floats:
        """[num_lines], never falling: about where each line is, in clips."""
        clips = self.clips()
        placed = np.flatnonzero(clips != LEFT_OUT)
        if not len(placed):
            return np.linspace(0, self._num_clips, self._num_lines)
        return np.interp(np.arange(self._num_lines), placed, clips[placed])


def rough_path(similarity: Floats, *, jump: float = np.inf, share: float = 1.0) -> tuple[Ints, float]:
    """Each row's column, rising but for jumps, or `LEFT_OUT`; and the path's score.

    The path is expected to cross `share` of the columns.
    """
    num_lines, num_clips = similarity.shape
    ramp = (np.arange(num_clips) * DISTANCE * min(num_lines / (share * num_clips), 1)).astype(np.float32)
    best = np.full((num_lines + 1, num_clips), -np.inf, np.float32)  # By the last clip taken.
    before = np.empty(num_clips, np.float32)
    for line in range(num_lines):
        before[0], before[1:] = 0, np.maximum.accumulate(best[line] + ramp)[:-1] - ramp[1:]
        np.maximum(before, max(best[line].max() - jump, 0), out=before)
        np.maximum(before + (similarity[line] - LEAST_SIMILARITY), best[line], out=best[line + 1])

    picks, clip = np.full(num_lines, LEFT_OUT), int(best[-1].argmax())
    score = float(best[-1, clip])
    for line in reversed(range(num_lines)):
        if best[line + 1, clip] > best[line, clip]:
            picks[line] = clip
            options = best[line] - jump
            options[:clip] = np.maximum(options[:clip], best[line, :clip] + ramp[:clip] - ramp[clip])
            clip = int(options.argmax())
            if options[clip] <= 0:
                break
    return picks, score


def shuffled_scores(similarity: Floats, count: int, *, share: float = 1.0) -> list[float]:
    """What chance alone gives: the rough path's score with the lines in `count` random orders."""
    rng = np.random.default_rng(0)
    return [rough_path(rng.permutation(similarity), share=share)[1] for _ in range(count)]
