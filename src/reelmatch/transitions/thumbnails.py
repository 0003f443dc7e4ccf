"""The tiny pictures that shots are found from."""

from functools import lru_cache

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from reelmatch.arrays import Floats, Pixels
from reelmatch.media.film import Area, Film
from reelmatch.media.pictures import Painter

WIDTH, HEIGHT = 64, 36
GRID_WIDTH, GRID_HEIGHT = 3 * WIDTH, 3 * HEIGHT


class Thumbnailer:
    """Averages a grid of single pixels, which costs the same for a frame of any size. One a thread."""

    def __init__(self, film: Film) -> None:
        self._size = (GRID_HEIGHT, GRID_WIDTH) if film.orientation[0] else (GRID_WIDTH, GRID_HEIGHT)
        self._sampler = VideoReformatter()
        self._paint = Painter(film, (WIDTH, HEIGHT), Area())
        self._paint_grid = Painter(film, (GRID_WIDTH, GRID_HEIGHT), Area())

    def grid(self, frame: av.VideoFrame) -> av.VideoFrame:
        return self._sampler.reformat(frame, *self._size, interpolation="POINT", threads=1)

    def thumbnail(self, grid: av.VideoFrame) -> Pixels:
        """RGB [HEIGHT, WIDTH, 3]."""
        return self._paint(grid)

    def brightness(self, grid: av.VideoFrame) -> Pixels:
        """[GRID_HEIGHT, GRID_WIDTH]: the green channel, which is fine enough to find bars in."""
        return self._paint_grid(grid)[:, :, 1]


def shrunk(thumbnails: Pixels, area: Area, size: tuple[int, int], colours: Floats) -> Floats:
    """`area` of each thumbnail, averaged down to `size` (width, height): float32 [n, 3, height, width].

    Each new channel is a row of `colours` [3, 3] times RGB. The height is a multiple of 9.
    """
    width, height = size
    rows = _averaging(HEIGHT, area.top, area.bottom, height)
    columns = _averaging(WIDTH, area.left, area.right, width)
    mixing = np.einsum("wx,kc->xckw", columns, colours).astype(np.float32)
    # Products of small matrices stay on one thread; one large product would wake BLAS's, which spin.
    low = rows @ thumbnails.reshape(-1, HEIGHT, WIDTH * 3).astype(np.float32)
    mixed = low.reshape(-1, 9, WIDTH * 3) @ mixing.reshape(WIDTH * 3, 3 * width)
    return np.ascontiguousarray(mixed.reshape(-1, height, 3, width).swapaxes(1, 2))


@lru_cache(maxsize=16)
def _averaging(length: int, start: float, end: float, parts: int) -> Floats:
    """[parts, length]: each part's share of the pixels that lie wholly between two fractions of `length`."""
    edges = np.linspace(np.ceil(start * length - 1e-6), np.floor(end * length + 1e-6), parts + 1)[:, None]
    pixels = np.arange(length)
    overlap = (np.minimum(edges[1:], pixels + 1) - np.maximum(edges[:-1], pixels)).clip(0)
    return (overlap / overlap.sum(axis=1, keepdims=True)).astype(np.float32)
