"""Find a film's shots."""

import numpy as np

from reelmatch.media.decoder import decoding
from reelmatch.media.film import Area, Film
from reelmatch.media.pictures import Painter
from reelmatch.progress import task
from reelmatch.transitions.detection import Detection


def detect_shots(film: Film) -> Detection:
    paint = Painter(film, (64, 36), Area())
    numbers, pictures = [], []
    with decoding(film, draft=True) as decoder, task("Finding shots", film.clock.num_frames) as advance:
        for packet in [*decoder.packets(), None]:
            for number, frame in decoder.decode(packet, needed=False) if packet else decoder.drain():
                numbers.append(number)
                pictures.append(paint(frame))
            advance(1)
    frames, whole = np.array(numbers), np.stack(pictures)
    lit = whole.max(axis=3).mean(axis=0) > 8
    rows, columns = np.flatnonzero(lit.any(axis=1)), np.flatnonzero(lit.any(axis=0))
    top, bottom, left, right = (
        (rows[0], rows[-1] + 1, columns[0], columns[-1] + 1) if lit.any() else (0, 36, 0, 64)
    )
    ys, xs = np.linspace(top, bottom - 1, 18).astype(int), np.linspace(left, right - 1, 32).astype(int)
    small = whole[:, ys][:, :, xs].reshape(-1, 9, 2, 16, 2, 3).mean(axis=(2, 4), dtype=np.float32)
    change = np.pad(np.abs(np.diff(small, axis=0)).mean(axis=(1, 2, 3)), 2)
    around = (change[:-4] + change[1:-3] + change[3:-1] + change[4:]) / 4
    cuts = frames[1:][change[2:-2] > 2.2 * around + 6]
    glance = np.unique(np.floor(film.clock.seconds(frames) * 4), return_index=True)[1]
    return Detection(
        edges=np.unique([0, *cuts, film.clock.num_frames]),
        gradual=np.zeros((0, 2), np.int64),
        area=np.array([left / 64, top / 36, right / 64, bottom / 36]),
        glance_frames=frames[glance],
        glances=small[glance].round().astype(np.uint8),
    )
