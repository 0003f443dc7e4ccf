"""Turn a decoded frame into the picture that a viewer sees: upright, in ordinary RGB."""

from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from reelmatch.arrays import Pixels
from reelmatch.media.film import Area


class Orientation(NamedTuple):
    """What makes a stored picture upright: swap its axes, then reverse them."""

    transposed: bool = False
    upside_down: bool = False
    mirrored: bool = False

    def upright(self, picture: Pixels) -> Pixels:
        """A view of `picture` [height, width, ...]."""
        turned = picture.swapaxes(0, 1) if self.transposed else picture
        return turned[:: -1 if self.upside_down else 1, :: -1 if self.mirrored else 1]


def orientation(frame: av.VideoFrame) -> Orientation:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    # The stored point (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return Orientation(True, b < 0, c < 0) if abs(b) > abs(a) else Orientation(False, d < 0, a < 0)


class Painter:
    """Makes RGB pictures of one size from one film's frames."""

    def __init__(self, size: tuple[int, int], area: Area) -> None:
        width, height = size
        self._whole = round(width / (area.right - area.left)), round(height / (area.bottom - area.top))
        left = min(round(area.left * self._whole[0]), self._whole[0] - width)
        top = min(round(area.top * self._whole[1]), self._whole[1] - height)
        self._crop = np.s_[top : top + height, left : left + width]
        self._scaler = VideoReformatter()
        self._orientation: Orientation | None = None

    def __call__(self, frame: av.VideoFrame) -> Pixels:
        self._orientation = turn = self._orientation or orientation(frame)
        width, height = self._whole[::-1] if turn.transposed else self._whole
        scaled = self._scaler.reformat(frame, width, height, "rgb24", interpolation="BILINEAR", threads=1)
        return np.ascontiguousarray(turn.upright(scaled.to_ndarray())[self._crop])
