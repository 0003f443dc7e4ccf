"""Measure how each thumbnail differs from those around it, in ways that tell a transition from motion.

Thumbnails need not be evenly spaced in time. Row i of every measure is about the step from i - 1 to i.
"""

import numpy as np

from reelmatch.arrays import Floats, Pixels, unit
from reelmatch.media.film import Area
from reelmatch.transitions.thumbnails import shrunk

WIDTH, HEIGHT = 32, 18
LUMA_AND_CHROMA = np.array([[0.3, 0.59, 0.11], [-0.17, -0.33, 0.5], [0.5, -0.42, -0.08]])
PAIRS = ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (5, 1), (1, 5), (2, 2), (3, 3), (5, 5), (8, 8), (13, 13))
"""Which thumbnails are compared: the a-th before the step and the b-th after it."""
REACHES = (1, 2, 4, 7)


def _blocks(width: int, height: int, across: int, down: int) -> Floats:
    """[height * width, down * across]: multiplying flat pictures by it averages each block."""
    block = (np.arange(height) * down // height)[:, None] * across + np.arange(width) * across // width
    member = block.reshape(-1, 1) == np.arange(across * down)
    return (member / member.sum(axis=0)).astype(np.float32)


REGIONS = _blocks(WIDTH, HEIGHT, 4, 3)
PALETTE_REGIONS = _blocks(WIDTH // 2, HEIGHT // 2, 3, 2)
# Waves through colour space, in scattered directions. Their mean over a picture is a smooth histogram.
WAVES = (np.sin(np.outer(np.arange(1, 25) ** 2, [1.0, 2.3, 3.7])) * [7, 30, 30]).astype(np.float32)
WAVES[16:, 0] = 0  # the last eight ignore brightness, as a flash should be ignored
WINDOW = (np.outer(np.hanning(HEIGHT + 2)[1:-1], np.hanning(WIDTH + 2)[1:-1]) ** 0.5).astype(np.float32)


def measure(thumbnails: Pixels, seconds: Floats, area: Area) -> Floats:
    """float32 [n, measures], from n thumbnails and the time of each."""
    count = len(thumbnails)
    pictures = shrunk(thumbnails, area, (WIDTH, HEIGHT), LUMA_AND_CHROMA)
    half = _halved(pictures)
    brightness = pictures[:, 0].mean(axis=(1, 2))
    luma = pictures[:, 0] - brightness[:, None, None]
    flat = luma.reshape(count, -1)
    contrast = _size(flat) + 1
    slopes = _slopes(luma)
    steepness = np.sqrt(slopes[:, 0] ** 2 + slopes[:, 1] ** 2)
    centred = half - half.mean(axis=(2, 3), keepdims=True)
    layout = np.concatenate([flat, 3 * centred[:, 1:].reshape(count, -1)], axis=1)
    edges = slopes / (steepness + 0.1 * contrast[:, None, None] + 0.5)[:, None]
    coarse = _halved(centred[:, :, :8] + centred[:, :, 1:])
    green = thumbnails[:, 5:-5, :, 1].astype(np.int16)
    detail = np.abs(green[:, :, 2:] + green[:, :, :-2] - 2 * green[:, :, 1:-1]).reshape(count, -1)
    levels = [
        brightness + 4,
        contrast,
        steepness.mean(axis=(1, 2)) + 0.3,
        _size(detail.astype(np.float32)) + 0.5,
    ]
    columns = [
        *_timing(seconds),
        *(column for level in levels for column in _trend(np.log(level))),
        *(column for look in (layout, edges, coarse, *_palettes(half)) for column in _distances(look)),
        *_blending(layout),
        *_spread(flat, contrast),
        *_between(flat),
        *_motion(luma, contrast),
        *_matching(centred[:, 0], contrast),
    ]
    return np.column_stack(columns).astype(np.float32)


def _at(values: np.ndarray, offset: int) -> np.ndarray:
    """Row i is row i + offset, or the nearest that there is."""
    return values[(np.arange(len(values)) + offset).clip(0, len(values) - 1)]


def _size(vectors: Floats) -> Floats:
    return np.sqrt(np.vecdot(vectors, vectors) / vectors.shape[-1])


def _halved(pictures: Floats) -> Floats:
    rows = pictures[..., ::2, :] + pictures[..., 1::2, :]
    return (rows[..., ::2] + rows[..., 1::2]) / 4


def _slopes(luma: Floats) -> Floats:
    """[n, 2, HEIGHT, WIDTH]: across and down."""
    slopes = np.zeros((len(luma), 2, HEIGHT, WIDTH), np.float32)
    slopes[:, 0, :, 1:-1] = luma[:, :, 2:] - luma[:, :, :-2]
    slopes[:, 1, 1:-1] = luma[:, 2:] - luma[:, :-2]
    return slopes


def _by_region(values: Floats) -> Floats:
    """[n, regions] from [n, ...] of one value a pixel; a row at a time, which keeps BLAS on one thread."""
    return (values.reshape(len(values), 1, -1) @ REGIONS)[:, 0]


def _ranked(by_region: Floats) -> Floats:
    """The least, the quartiles and the greatest."""
    return np.sort(by_region, axis=1)[:, [0, 3, 6, 9, 11]]


def _products(vectors: Floats, lag: int) -> Floats:
    """Row i is the inner product of rows i and i - lag, or the first row where that is before the start."""
    return np.concatenate([np.vecdot(vectors[:lag], vectors[0]), np.vecdot(vectors[lag:], vectors[:-lag])])


def _timing(seconds: Floats) -> list[Floats]:
    return [np.log(_at(seconds, reach - 1) - _at(seconds, -reach) + 0.01) for reach in (1, 2, 5)]


def _trend(level: Floats) -> list[Floats]:
    """A level, its step, and how far it dips below its surroundings: contrast dips in a dissolve."""
    dips = [level - (_at(level, -reach) + _at(level, reach)) / 2 for reach in REACHES]
    return [level, *(np.arcsinh(20 * change) for change in (level - _at(level, -1), *dips))]


def _palettes(half: Floats) -> tuple[Floats, Floats, Floats]:
    """Smooth histograms, which motion hardly changes: of colours by region, of colours, and of hues."""
    colours = half.reshape(len(half), 3, -1)
    light = colours[:, :1] + 24
    phases = WAVES @ np.concatenate([np.log(light), colours[:, 1:] / light], axis=1)
    by_region = np.stack([np.cos(phases) @ PALETTE_REGIONS, np.sin(phases) @ PALETTE_REGIONS], axis=1)
    whole = by_region.mean(axis=3)
    return by_region, whole[:, :, :16], whole[:, :, 16:]


def _distances(looks: Floats) -> list[Floats]:
    """The log cosine distance of each of `PAIRS`. Two blank pictures are alike."""
    vectors = looks.reshape(len(looks), -1)
    own = np.vecdot(vectors, vectors) + 0.5
    by_lag = {
        lag: np.log(
            np.maximum(1 - (_products(vectors, lag) + 0.5) / np.sqrt(own * _at(own, -lag)), 0) + 0.002
        )
        for lag in {a + b - 1 for a, b in PAIRS}
    }
    return [_at(by_lag[a + b - 1], b - 1) for a, b in PAIRS]


def _blending(layout: Floats) -> list[Floats]:
    """How nearly each picture is a mix of one before it and one after it, as in a dissolve."""
    own = np.vecdot(layout, layout)
    lags = {lag for reach in REACHES for lag in (reach, 2 * reach)}
    apart = {lag: (own + _at(own, -lag) - 2 * _products(layout, lag)).clip(0) + 200 for lag in lags}
    columns = []
    for reach in REACHES:
        before, after, across = apart[reach], _at(apart[reach], reach), _at(apart[2 * reach], reach)
        share = (before + across - after) / (2 * across)
        off_line = (before - share**2 * across).clip(0) / across
        straight = (across - before - after) / (2 * np.sqrt(before * after))
        columns += [np.log(off_line + 0.003), share.clip(-1, 2), straight.clip(-1, 1), np.log(across)]
    return columns


def _spread(flat: Floats, contrast: Floats) -> list[Floats]:
    """Where the picture changes: a transition reaches every region, and a wipe reaches them in turn."""
    columns = []
    for reach in (1, 3, 8):
        change = _by_region(np.abs(_at(flat, reach - 1) - _at(flat, -reach)))
        scale = _at(contrast, reach - 1) + _at(contrast, -reach)
        columns.append(np.log(_ranked(change) / scale[:, None] + 0.003))
    step = flat - _at(flat, -1)
    step_size = _by_region(step * step) + 0.2
    for reach in (2, 5):
        trend = _at(flat, reach - 1) - _at(flat, -reach)
        agreement = _by_region(step * trend) / np.sqrt(step_size * (_by_region(trend * trend) + 0.2))
        columns.append(_ranked(agreement))
    return columns


def _between(flat: Floats) -> list[Floats]:
    """Whether each pixel is that of the picture before or after, as in a wipe, or lies between the two."""
    columns = []
    for reach in REACHES[1:]:
        before, after = flat - _at(flat, -reach), _at(flat, reach) - flat
        across = _by_region(np.abs(before + after)) + 0.5
        before, after = np.abs(before), np.abs(after)
        for misfit in (
            _by_region(np.minimum(before, after)) + 0.2,
            _by_region(before + after) - across + 0.7,
        ):
            columns += [
                np.log(misfit.sum(axis=1) / across.sum(axis=1)),
                np.log(_ranked(misfit / across)[:, 1:4:2]),
            ]
    return columns


def _matching(small: Floats, contrast: Floats) -> list[Floats]:
    """How well each block of a half-size picture is found nearby in an earlier one: things move, but last."""
    count, height, width = small.shape
    # With time as the last axis, each shifted picture is a few long rows, which NumPy is quick on.
    now = np.ascontiguousarray(small.transpose(1, 2, 0))
    columns = []
    for before, after, search in ((1, 1, 2), (2, 2, 3)):
        new = now[:, :, _at(np.arange(count), after - 1)]
        old = np.pad(
            now[:, :, _at(np.arange(count), -before)], ((2, 2), (search, search), (0, 0)), mode="edge"
        )
        errors = np.empty((5, 2 * search + 1, 12, count), np.float32)
        for down, across in np.ndindex(errors.shape[:2]):
            gaps = np.abs(new - old[down : down + height, across : across + width])
            errors[down, across] = gaps.reshape(3, 3, 4, 4, count).sum(axis=1).sum(axis=2).reshape(12, count)
        best, unmoved = errors.min(axis=(0, 1)).T / 12 + 0.3, errors[2, search].T / 12 + 0.3
        scale = _at(contrast, after - 1) + _at(contrast, -before)
        columns += [np.log(_ranked(best) / scale[:, None]), np.log(_ranked(best / unmoved)[:, :4])]
        columns.append(np.log(best.sum(axis=1) / unmoved.sum(axis=1)))
    return columns


def _motion(luma: Floats, contrast: Floats) -> list[Floats]:
    """What is left of each step once the camera's move, and then each region's own, is taken out."""
    count = len(luma)
    moved, peak, shift = _follow_camera(luma)
    change = luma - moved
    across, down = _slopes(luma + moved).swapaxes(0, 1)
    xx, yy, xy = _by_region(across * across) + 4, _by_region(down * down) + 4, _by_region(across * down)
    xt, yt = _by_region(across * change), _by_region(down * change)
    # Lucas and Kanade's least squares, for each region.
    u, v = (yy * xt - xy * yt) / (xx * yy - xy**2), (xx * yt - xy * xt) / (xx * yy - xy**2)
    region = REGIONS.argmax(axis=1)
    left = change.reshape(count, -1) - across.reshape(count, -1) * u[:, region]
    left -= down.reshape(count, -1) * v[:, region]
    left_size = _by_region(left * left) + 0.2
    scale = (contrast + _at(contrast, -1))[:, None]
    # What is left of a dissolve is the same from one step to the next; what is left of motion is not.
    repeats = _by_region(left * _at(left, -1)) / np.sqrt(left_size * _at(left_size, -1))
    match = np.vecdot(unit(luma.reshape(count, -1)), unit(moved.reshape(count, -1)))
    return [
        peak,
        np.log1p(np.abs(shift).sum(axis=1)),
        np.log1p(np.abs(shift - _at(shift, -1)).sum(axis=1)),
        np.log(1.003 - match),
        np.log(_ranked(np.sqrt(left_size)) / scale + 0.003),
        np.log(_ranked(left_size / (_by_region(change * change) + 0.2))),
        _ranked(repeats),
    ]


def _follow_camera(luma: Floats) -> tuple[Floats, Floats, Floats]:
    """By phase correlation: the picture before each, shifted to fit; how sure that is; the shift [n, 2]."""
    count = len(luma)
    spectra: np.ndarray = np.fft.rfft2(luma * WINDOW)
    spectra /= np.abs(spectra) ** 0.75 + 1
    spectra = unit(spectra.view(np.float32).reshape(count, -1)).view(np.complex64).reshape(spectra.shape)
    surface = np.fft.irfft2(spectra * _at(spectra, -1).conj(), (HEIGHT, WIDTH)).reshape(count, -1)
    size = np.array([HEIGHT, WIDTH])
    shift = (np.column_stack(np.divmod(surface.argmax(axis=1), WIDTH)) + size // 2) % size - size // 2
    moved = _at(luma, -1)
    for index in np.flatnonzero(shift.any(axis=1)):
        rows = (np.arange(HEIGHT) - shift[index, 0]).clip(0, HEIGHT - 1)
        moved[index] = moved[index][rows][:, (np.arange(WIDTH) - shift[index, 1]).clip(0, WIDTH - 1)]
    return moved, surface.max(axis=1) * HEIGHT * WIDTH, shift
