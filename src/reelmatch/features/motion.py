"""How the picture moves, with the camera's move told apart from the subject's.

Speeds are in picture widths a second, and every picture counts as 16:9, so that films compare.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from reelmatch.arrays import Arrays, Floats, Ints, Pixels
from reelmatch.features.flow import Flow, grey
from reelmatch.media.film import Area, Film
from reelmatch.progress import task
from reelmatch.threads import side_by_side

VERSION = "2"
ROWS, COLUMNS = 9, 16
SAMPLES_A_SECOND = 4
STEP_SECONDS = 1 / 12
"""Flow spans this long, so that slow moves show and animation on twos does not stutter."""
NOISE = 0.002
"""The flow that compression alone can give a still picture."""

Step = tuple[Pixels, Pixels, float]
"""Two pictures, and the seconds between them."""


def camera_moves(rows: int = ROWS, columns: int = COLUMNS) -> Floats:
    """[4, rows, columns, 2]: the picture sliding right, sliding down, growing and turning clockwise.

    Each moves the picture's points at a root mean square speed of 1.
    """
    y, x = (np.indices((rows, columns)) + 0.5) / np.reshape([rows, columns], (2, 1, 1)) - 0.5
    y *= ROWS / COLUMNS
    radius, one = np.sqrt((x**2 + y**2).mean()), np.ones_like(x)
    moves = [(one, 0 * one), (0 * one, one), (x / radius, y / radius), (-y / radius, x / radius)]
    return np.moveaxis(np.array(moves, np.float32), 1, -1)


def reach_of(film: Film) -> int:
    """Flow at a frame is measured from this many frames before it to as many after."""
    return max(1, round(float(film.rate) * STEP_SECONDS / 2))


def sampled_frames(film: Film) -> Ints:
    reach = reach_of(film)
    stride = max(round(film.rate / SAMPLES_A_SECOND), 2 * reach)
    return np.arange(reach, film.clock.num_frames - reach, stride)


def steps_at(film: Film, area: Area, frames: Ints, size: tuple[int, int]) -> Iterator[Step]:
    """The pictures on either side of each of `frames`, which are some of `sampled_frames`."""
    from reelmatch.media.frames import read_frames

    ends = frames[:, None] + np.array([-1, 1]) * reach_of(film)
    pictures = read_frames(film, ends.ravel().tolist(), size=size, area=area)
    with task(f"Measuring motion in {film.path.name}", len(frames)) as advance:
        for start, end in film.clock.seconds(ends):
            yield next(pictures), next(pictures), end - start
            advance(1)


def film_motion(film: Film, area: Area, flow: Flow) -> Arrays:
    """`frames`, about four a second, with the `camera` and the `action` at each."""
    frames = sampled_frames(film)
    steps = steps_at(film, area, frames, flow.size)
    return motion_series(frames, side_by_side(Splitter(flow), steps))


def mean_flows(film: Film, area: Area, edges: Ints, flow: Flow) -> Floats:
    """[num_shots, 9, 16, 2]: each shot's plain flow, averaged over it, in widths and heights a second."""

    def velocity(step: Step) -> Floats:
        return _cells(np.nan_to_num(flow.between(*step[:2]))) / flow.size / step[2]

    frames = sampled_frames(film)
    first, last = (np.searchsorted(edges, frames + way * reach_of(film), "right") - 1 for way in (-1, 1))
    shots = first[first == last]
    totals = np.zeros((len(edges) - 1, ROWS, COLUMNS, 2))
    steps = steps_at(film, area, frames[first == last], flow.size)
    for shot, field in zip(shots, side_by_side(velocity, steps), strict=True):
        totals[shot] += field
    return (totals.T / np.bincount(shots, minlength=len(totals)).clip(1)).T.astype(np.float32)


def _cells(dense: Floats, fineness: int = 1) -> Floats:
    import cv2

    return cv2.resize(dense, (fineness * COLUMNS, fineness * ROWS), interpolation=cv2.INTER_AREA)


def motion_series(frames: Ints, moves: Iterable[tuple[Floats, Floats]]) -> Arrays:
    camera = np.zeros((len(frames), 4), np.float32)
    action = np.zeros((len(frames), ROWS, COLUMNS, 2), np.float16)
    for row, move in enumerate(moves):
        camera[row], action[row] = move
    return {"frames": frames, "camera": camera, "action": action}


class Splitter:
    """Splits a step's flow into the `camera` ([4], as in `camera_moves`) and the `action` left over."""

    def __init__(self, flow: Flow) -> None:
        width, height = flow.size
        self._flow = flow
        self._pixels = np.array([width, height * COLUMNS / ROWS], np.float32)
        self._places = np.indices((height, width), np.float32)[::-1].transpose(1, 2, 0).copy()
        self._dense_moves = (camera_moves(height, width) * self._pixels).reshape(4, -1)
        self._moves = camera_moves(2 * ROWS, 2 * COLUMNS).reshape(4, -1, 2)
        # The subject is seldom at the picture's edge, so the edge says most about the camera.
        self._edge = 0.3 + np.square(self._moves[2]).sum(-1)

    def __call__(self, step: Step) -> tuple[Floats, Floats]:
        import cv2

        first, second, seconds = step
        shift = np.nan_to_num(self._flow.between(first, second)).astype(np.float32)
        before, after = (
            cv2.GaussianBlur(grey(each).astype(np.float32), (3, 3), 0) for each in (first, second)
        )
        texture = _cells(np.abs(cv2.Laplacian(before, cv2.CV_32F)), 2).ravel()
        camera = self._camera(_cells(shift, 2).reshape(-1, 2) / self._pixels, texture / (texture + 1.5))
        by_camera = (camera @ self._dense_moves).reshape(shift.shape)

        def error(shift: Floats) -> Floats:
            back = cv2.remap(
                after, self._places + shift, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
            )
            return _cells(np.abs(back - before))

        # Flow is guesswork on flat walls and in smoke: believe it only where it explains the change.
        unmoved, rigid, free = _cells(np.abs(after - before)), error(by_camera), error(shift)
        real_action = np.clip(3 * (rigid - free - 0.25) / (rigid + 0.5), 0, 1)
        real_camera = np.clip(5 * (np.quantile((unmoved - rigid) / (unmoved + 0.2), 0.9) - 0.28), 0, 1)
        action = _cells(shift - by_camera) / self._pixels * real_action[..., None]
        return camera * real_camera / seconds, action / seconds

    def _camera(self, shifts: Floats, trust: Floats) -> Floats:
        """The move that most of the background agrees on, by reweighted least squares."""
        trust = (trust + 1e-3) * self._edge
        camera = np.zeros(4, np.float32)
        camera[:2] = np.quantile(shifts, 0.5, axis=0, weights=trust, method="inverted_cdf")
        moves = self._moves.reshape(4, -1)
        for _ in range(5):
            misses = np.square(shifts - (camera @ moves).reshape(-1, 2)).sum(1)
            weights = np.repeat(trust / (1 + misses / (misses @ trust / trust.sum() / 4 + 1e-7)) ** 2, 2)
            camera = np.linalg.solve((moves * weights) @ moves.T, (moves * weights) @ shifts.ravel())
        return camera.astype(np.float32)
