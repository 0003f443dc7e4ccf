"""The baselines of NeuMATCH's section 4.3, Drop-DTW, and sharing out time by text length.

Distances are [num_lines, num_clips]. An answer is [num_clips]: every clip's line, or `UNMATCHED`. The two
warpings give a path instead, which `along_path` turns into an answer.
"""

import numpy as np

from reelmatch.aligners.plain import running_total
from reelmatch.aligners.sequences import UNMATCHED
from reelmatch.arrays import Bools, Floats, Ints, unit

CTW_COMPONENTS = 8
CTW_RIDGE = 0.1
CTW_ROUNDS = 20


def minimum_distance(distances: Floats, *, threshold: float = np.inf) -> Ints:
    """MD: each clip takes its nearest line, unless that is farther than `threshold`."""
    return np.where(distances.min(axis=0) <= threshold, distances.argmin(axis=0), UNMATCHED)


def dynamic_time_warping(distances: Floats) -> Bools:
    """DTW: the cheapest path from corner to corner, by steps right, down or both."""
    num_lines, num_clips = distances.shape
    totals = np.full((num_lines + 1, num_clips + 1), np.inf)
    totals[0, 0] = 0
    for line, row in enumerate(distances):
        totals[line + 1, 1:] = _moving_right(np.minimum(totals[line, :-1], totals[line, 1:]) + row, row)

    path = np.zeros(distances.shape, bool)
    cell = (num_lines, num_clips)
    while cell != (0, 0):
        line, clip = cell
        path[line - 1, clip - 1] = True
        cell = min((line - 1, clip - 1), (line, clip - 1), (line - 1, clip), key=totals.__getitem__)
    return path


def _moving_right(entries: Floats, steps: Floats) -> Floats:
    """Solve `totals[i] = min(entries[i], totals[i - 1] + steps[i])` for a whole row at once."""
    walked = np.cumsum(steps, dtype=np.float64)
    return np.minimum.accumulate(entries - walked) + walked


def along_path(path: Bools, distances: Floats, *, threshold: float = np.inf) -> Ints:
    """Each clip takes the nearest of the lines that the path gives it, unless that is past `threshold`."""
    return minimum_distance(np.where(path, distances, np.inf), threshold=threshold)


def canonical_time_warping(lines: Floats, clips: Floats, distances: Floats) -> Bools:
    """CTW (Zhou and De la Torre): from DTW's path, alternate canonical correlation analysis and DTW."""
    lines, clips = _principal_components(lines), _principal_components(clips)
    path = dynamic_time_warping(distances)
    for _ in range(CTW_ROUNDS):
        paired_lines, paired_clips = np.nonzero(path)
        to_lines, to_clips = canonical_directions(lines[paired_lines], clips[paired_clips])
        a = (lines - lines[paired_lines].mean(axis=0)) @ to_lines
        b = (clips - clips[paired_clips].mean(axis=0)) @ to_clips
        path, before = (
            dynamic_time_warping((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T),
            path,
        )
        if np.array_equal(path, before):
            break
    return path


def _principal_components(vectors: Floats) -> Floats:
    """A sequence has fewer elements than dimensions, so without this any path would correlate perfectly."""
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return left[:, :CTW_COMPONENTS] * unit(sizes[:CTW_COMPONENTS]) * np.sqrt(len(vectors))


def canonical_directions(a: Floats, b: Floats, *, ridge: float = CTW_RIDGE) -> tuple[Floats, Floats]:
    """For paired rows, the two projections whose columns correlate most, strongest first."""
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    white_a, white_b = (
        np.linalg.inv(np.linalg.cholesky(x.T @ x / len(x) + ridge * np.eye(x.shape[1]))).T for x in (a, b)
    )
    left, _, right = np.linalg.svd((a @ white_a).T @ (b @ white_b), full_matrices=False)
    return white_a @ left, white_b @ right.T


def drop_dtw(distances: Floats, *, threshold: float, line_cost: float | None = None) -> Ints:
    """Drop-DTW (Dvornik et al. 2021): the cheapest alignment when either side may pay to drop an element.

    A clip takes one line at most, and costs `threshold` to drop. A line costs, by default, the worst match.
    """
    num_lines, num_clips = distances.shape
    line_cost = float(distances.max()) if line_cost is None else line_cost
    totals = np.empty((num_lines + 1, num_clips + 1))
    totals[0] = threshold * np.arange(num_clips + 1)

    def opening(line: int) -> Floats:
        return totals[line, :-1] + distances[line]

    def placed(line: int) -> Floats:
        """[num_clips]: the cost up to each clip, given that the line has a clip."""
        return _moving_right(opening(line), np.minimum(distances[line], threshold))

    for line in range(num_lines):
        totals[line + 1] = np.minimum(totals[line] + line_cost, np.insert(placed(line), 0, np.inf))

    owners, end = np.full(num_clips, UNMATCHED), num_clips
    for line in reversed(range(num_lines)):
        if end and placed(line)[end - 1] <= totals[line, end] + line_cost:
            walked = np.cumsum(np.minimum(distances[line, :end], threshold), dtype=np.float64)
            first = int((opening(line)[:end] - walked).argmin())
            owners[first:end] = np.where(distances[line, first:end] <= threshold, line, UNMATCHED)
            owners[first], end = line, first
    return owners


def by_length(line_lengths: Floats, clip_seconds: Floats, *, lead_in: float = 0, lead_out: float = 0) -> Ints:
    """No pictures: share the time out by text length, but for so many seconds at the start and the end."""
    story = clip_seconds.sum() - lead_in - lead_out
    if story <= 0:
        lead_in, story = 0, clip_seconds.sum()
    edges = lead_in + story * running_total(line_lengths) / line_lengths.sum()
    lines = np.searchsorted(edges, np.cumsum(clip_seconds) - clip_seconds / 2, side="right") - 1
    return np.where((lines >= 0) & (lines < len(line_lengths)), lines, UNMATCHED)
