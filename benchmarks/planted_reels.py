"""Reels with match cuts planted at known frames, among near misses, duplicates, black and a title."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from reelmatch.media.encode import write_video

WIDTH, HEIGHT, RATE, SHOT_FRAMES = 384, 216, 24, 72
Pose = Callable[[int], tuple[float, float, float]]
"""From a frame of the shot to a place, in picture widths from the centre, and a scale."""


def still(x: float = 0, y: float = 0, scale: float = 1) -> Pose:
    return lambda frame: (x, y, scale)


CENTRED = still()


def passing(peak: int, place: tuple[float, float, float], pace: tuple[float, float, float]) -> Pose:
    """A steady move, `pace` a second, that is at `place` on frame `peak`."""
    return lambda frame: tuple(np.add(place, np.multiply(pace, (frame - peak) / RATE)))


def burst(peak: int, pace: np.ndarray, place: tuple[float, float, float] = (0, 0, 1)) -> Pose:
    """A move that swells to `pace` a second on frame `peak`, and dies away."""
    return lambda frame: tuple(np.add(place, pace * 0.35 * np.tanh((frame - peak) / RATE / 0.35)))


@dataclass
class Take:
    backdrop: np.ndarray
    camera: Pose = CENTRED
    figure: np.ndarray | None = None
    """RGBA."""
    pose: Pose = CENTRED
    plant: int | None = None
    """Two takes share each number."""
    peak: int = 0
    """The frame at which the two match."""
    gain: float = 1

    def pictures(self) -> Iterator[np.ndarray]:
        for frame in range(SHOT_FRAMES):
            cover = 1.7 * max(WIDTH / self.backdrop.shape[1], HEIGHT / self.backdrop.shape[0])
            picture = _placed(self.backdrop, self.camera(frame), cover, cv2.BORDER_REFLECT)
            if self.figure is not None:
                layer = _placed(self.figure, self.pose(frame), HEIGHT / len(self.figure), cv2.BORDER_CONSTANT)
                alpha = layer[..., 3].astype(np.float32) / 255
                picture = cv2.blendLinear(np.ascontiguousarray(layer[..., :3]), picture, alpha, 1 - alpha)
            yield cv2.convertScaleAbs(picture, alpha=self.gain)


def _placed(image: np.ndarray, pose: tuple[float, float, float], size: float, border: int) -> np.ndarray:
    x, y, scale = pose
    scale *= size
    left = WIDTH * (0.5 + x) - scale * image.shape[1] / 2
    top = HEIGHT / 2 + WIDTH * y - scale * image.shape[0] / 2
    return cv2.warpAffine(
        image, np.array([[scale, 0, left], [0, scale, top]]), (WIDTH, HEIGHT), borderMode=border
    )


def framing_takes(backdrops: Iterator[np.ndarray], figures: Iterator[np.ndarray], rng) -> list[Take]:
    """Three plants: a figure walks through the place that its recoloured twin grows through."""
    takes = []
    for plant, x in enumerate(rng.permutation([-0.22, 0.0, 0.22])):
        figure, size, way = next(figures), rng.uniform(0.7, 0.9), rng.choice([-1, 1])
        twin = np.ascontiguousarray(figure[..., [0, 2, 1, 3]])
        for cut_out, pace in ((figure, (0.14 * way, 0, 0)), (twin, (0, 0.06, 0.15))):
            peak = int(rng.integers(20, 52))
            pose = passing(peak, (x, 0.02, size), pace)
            takes.append(Take(next(backdrops), still(), cut_out, pose, plant, peak))
        takes.append(Take(next(backdrops), still(), figure, still(x + 0.05, -0.05, size)))
        takes.append(Take(next(backdrops), still(), twin, still(x - 0.03, 0.02, size * 0.68)))
    for x in (-0.1, 0.12):
        backdrop, figure = next(backdrops), next(figures)
        takes += [Take(backdrop, still(), figure, still(x, 0.1, 1.2), gain=gain) for gain in (1, 0.9)]
    return takes


def motion_takes(backdrops: Iterator[np.ndarray], figures: Iterator[np.ndarray], rng) -> list[Take]:
    """Three plants: a pan, a push or pull, and a subject crossing a still picture."""
    angle, way = rng.uniform(0, 2 * np.pi), rng.choice([-1, 1])

    def towards(turn: float) -> np.ndarray:
        return np.array([np.cos(angle + turn), np.sin(angle + turn), 0])

    def take(pace: np.ndarray, *, subject: bool = False, plant: int | None = None) -> Take:
        peak = int(rng.integers(24, 48))
        if subject:
            return Take(next(backdrops), still(), next(figures), burst(peak, pace, (0, 0, 0.8)), plant, peak)
        return Take(next(backdrops), burst(peak, pace), plant=plant, peak=peak)

    pan, zoom, walk = 0.3 * towards(0), np.array([0, 0, 0.6 * way]), np.array([0.4 * way, 0, 0])
    takes = [
        take(pace, subject=pace is walk, plant=plant)
        for plant, pace in enumerate((pan, zoom, walk))
        for _ in "ab"
    ]
    takes += [take(pan / 3), take(0.3 * towards(0.7)), take(zoom / 3), take(-zoom), take(-walk, subject=True)]
    twice = take(0.3 * towards(np.pi))
    return [
        *takes,
        twice,
        Take(twice.backdrop, twice.camera, gain=0.9),
        Take(next(backdrops)),
        Take(next(backdrops)),
    ]


def write_reel(path: Path, takes: list[Take], rng) -> list[Take]:
    """Shuffle the takes, with a black shot and a title, into a film. Returns them in its order."""
    card = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    title = cv2.putText(card.copy(), "THE END", (140, 116), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255, 255, 255), 2)
    takes = [*takes, Take(card)]
    while True:
        order = [takes[index] for index in rng.permutation(len(takes))]
        if all(one.backdrop is not other.backdrop for one, other in pairwise(order)):
            break
    order.insert(
        0 if order[-1].backdrop is card else len(order), Take(title, burst(36, np.array([0, 0, 0.6])))
    )
    write_video(path, (picture for take in order for picture in take.pictures()), rate=RATE, quality=18)
    return order
