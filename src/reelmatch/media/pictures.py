"""Turn a decoded frame into the picture that a viewer sees: upright, in ordinary RGB."""

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from reelmatch.arrays import Pixels
from reelmatch.media.film import Area, Film
from reelmatch.media.tone import HLG, PQ, tone_mapped

UNTAGGED = 2
HD_HEIGHT = 720


def orientation_of(frame: av.VideoFrame) -> tuple[bool, bool, bool]:
    """`Film.orientation`, from the frame's display matrix."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, False, False
    # The stored point (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return (True, b < 0, c < 0) if abs(b) > abs(a) else (False, d < 0, a < 0)


def _upright(picture: np.ndarray, film: Film) -> np.ndarray:
    """A view of a stored `picture` [height, width, ...]."""
    transposed, upside_down, mirrored = film.orientation
    turned = picture.swapaxes(0, 1) if transposed else picture
    return turned[:: -1 if upside_down else 1, :: -1 if mirrored else 1]


class Painter:
    """Makes RGB pictures of one size from one film's frames, whatever their size and format. One a thread."""

    def __init__(self, film: Film, size: tuple[int, int], area: Area) -> None:
        width, height = size
        whole = round(width / (area.right - area.left)), round(height / (area.bottom - area.top))
        left = min(round(area.left * whole[0]), whole[0] - width)
        top = min(round(area.top * whole[1]), whole[1] - height)
        self._film = film
        self._stored_size = (whole[1], whole[0]) if film.orientation[0] else whole
        self._crop = np.s_[top : top + height, left : left + width]
        self._scaler, self._field_scaler = VideoReformatter(), VideoReformatter()

    def __call__(self, frame: av.VideoFrame) -> Pixels:
        transfer = int(frame.color_trc)
        form = "rgb48le" if transfer in (PQ, HLG) else "rgb24"
        # Players take untagged high-definition video as BT.709; FFmpeg would take it as BT.601.
        untagged_hd = frame.colorspace == UNTAGGED and min(self._film.width, self._film.height) >= HD_HEIGHT
        matrix = "ITU709" if untagged_hd and not frame.format.is_rgb else None
        width, height = self._stored_size
        if frame.interlaced_frame and frame.height > 1:
            # The two fields are different moments: together they show combs, or ghosts once shrunk.
            fields = self._field_scaler.reformat(frame, width, frame.height, form, matrix, threads=1)
            field = fields.to_ndarray()[::2].copy()
            frame, matrix = av.VideoFrame.from_ndarray(field, form), None
        scaled = self._scaler.reformat(
            frame, width, height, form, matrix, interpolation="BILINEAR", threads=1
        )
        picture = _upright(scaled.to_ndarray(), self._film)[self._crop].copy()
        return tone_mapped(picture, transfer) if transfer in (PQ, HLG) else picture
