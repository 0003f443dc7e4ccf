"""Follow a silhouette through the frames around the one where it was read, without the encoder."""

import cv2
import numpy as np

from reelmatch.arrays import Bools, Floats, Pixels
from reelmatch.features.silhouettes import SIDE

MOST_POINTS, FEWEST_POINTS, LEAST_CELLS = 40, 4, 12
LEAST_SHARE = 0.1
"""Of the largest blob. A smaller one is left behind: it is soon lost, and would take the figure with it."""


def follow(greys: list[Pixels], start: int, mask: Bools, layers: Floats) -> tuple[Bools, Floats]:
    """Carry `mask` ([56, 56]) and `layers` ([14, 14, c]) from square picture `start` to each of `greys`.

    Each separate blob slides and scales on its own. From the frame where one is lost the mask is empty.
    """
    masks = np.zeros((len(greys), SIDE, SIDE), bool)
    carried = np.zeros((len(greys), *layers.shape), np.float32)
    masks[start], carried[start] = mask, layers
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    sizes = np.bincount(labels[mask], minlength=count)
    least = max(LEAST_CELLS, LEAST_SHARE * sizes.max())
    blobs = [labels == label for label in np.flatnonzero(sizes >= least)]
    for frames in (range(start, len(greys)), range(start, -1, -1)):
        paths = [_path([greys[frame] for frame in frames], blob) for blob in blobs]
        for frame, *moves in zip(frames[1:], *paths, strict=False):
            for blob, move in zip(blobs, moves, strict=True):
                there = _moved(blob.astype(np.float32), move)
                near = there.reshape(14, 4, 14, 4).max((1, 3)) > 0.5
                masks[frame] |= there > 0.5
                carried[frame][near] = _moved(layers, move)[near]
    return masks, carried


def _path(greys: list[Pixels], blob: Bools) -> list[Floats]:
    """For each picture after the first, until the blob is lost: its scale, and its shift in picture sides."""
    side = len(greys[0])
    core = cv2.erode(blob.astype(np.uint8), np.ones((3, 3), np.uint8))
    inside = cv2.resize(core if core.any() else blob.astype(np.uint8), (side, side))
    origins = cv2.goodFeaturesToTrack(greys[0], MOST_POINTS, 0.01, 3, mask=inside)
    path: list[Floats] = []
    points = origins
    for before, after in zip(greys, greys[1:] if origins is not None else [], strict=False):
        points, found, _ = cv2.calcOpticalFlowPyrLK(before, after, points, None, winSize=(9, 9), maxLevel=2)
        origins, points = origins[found[:, 0] == 1], points[found[:, 0] == 1]
        if len(points) < FEWEST_POINTS:
            break
        old, new = (origins[:, 0] + 0.5) / side, (points[:, 0] + 0.5) / side
        spans = [np.linalg.norm(each - np.roll(each, len(each) // 2, 0), axis=1) for each in (old, new)]
        scale = np.median(spans[1] / spans[0])
        if not 0.5 < scale < 2:
            break
        path.append(np.array([scale, *np.median(new - scale * old, axis=0)]))
    return path


def _moved(image: Floats, move: Floats) -> Floats:
    scale, side = move[0], len(image)
    right, down = move[1:] * side + (scale - 1) / 2
    matrix = np.array([[scale, 0, right], [0, scale, down]])
    return cv2.warpAffine(image, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
