"""The pictures of a listing's stills, with what made a match cut drawn over them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from reelmatch import progress
from reelmatch.arrays import Floats
from reelmatch.export.listing import Still
from reelmatch.media.film import Area, Film
from reelmatch.media.frames import read_frames

SILHOUETTE_COLOUR = (64, 224, 208)
FLOW_COLOUR = (255, 214, 90)
ARROWS_ACROSS = 12
SLOWEST_ARROW = 0.02
"""Picture widths a second. Slower flow is noise."""
SMOOTHING = 3
"""Overlays are drawn this much larger and shrunk, since Pillow does not smooth edges."""


def pictures_of(stills: Sequence[Still], box: tuple[int, int]) -> Iterator[tuple[int, Image.Image]]:
    """Each still's index and its picture, as large as fits `box`, in the order that is quickest to decode."""
    wanted: dict[tuple[Film, Area], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, still in enumerate(stills):
        wanted[still.film, _area(still)][still.frame].append(index)
    with progress.task("Making thumbnails", len(stills)) as advance:
        for (film, area), indices in wanted.items():
            frames = sorted(indices)
            size = fitted(aspect_of(stills[indices[frames[0]][0]]), box)
            for frame, pixels in zip(frames, read_frames(film, frames, size=size, area=area), strict=True):
                for index in indices[frame]:
                    yield index, _overlaid(Image.fromarray(pixels), stills[index])
                    advance(1)


def aspect_of(still: Still) -> float:
    area = _area(still)
    return still.film.width * (area.right - area.left) / (still.film.height * (area.bottom - area.top))


def fitted(aspect: float, box: tuple[int, int]) -> tuple[int, int]:
    """The largest width and height of that aspect inside `box`."""
    width, height = box
    return max(min(width, round(height * aspect)), 2), max(min(height, round(width / aspect)), 2)


def _area(still: Still) -> Area:
    return still.side.area if still.side else Area()


def _overlaid(picture: Image.Image, still: Still) -> Image.Image:
    if still.side and still.side.silhouette is not None:
        _draw_silhouette(picture, still.side.silhouette)
    if still.side and still.side.flow is not None:
        _draw_flow(picture, still.side.flow)
    return picture


def _draw_silhouette(picture: Image.Image, silhouette: Floats) -> None:
    soft = Image.fromarray(np.uint8(255 * np.clip(silhouette, 0, 1)))
    soft = soft.resize((picture.width * SMOOTHING, picture.height * SMOOTHING), Image.Resampling.BICUBIC)
    half_a_cell = soft.width / silhouette.shape[1] / 2
    inside = soft.filter(ImageFilter.GaussianBlur(half_a_cell)).point(lambda level: 255 * (level > 127))
    # Blurring the hard mask leaves greys only along its edge: those are the outline.
    cover = inside.filter(ImageFilter.BoxBlur(SMOOTHING)).point(lambda level: {0: 0, 255: 40}.get(level, 255))
    picture.paste(SILHOUETTE_COLOUR, mask=cover.reduce(SMOOTHING))


def _draw_flow(picture: Image.Image, flow: Floats) -> None:
    width, height = picture.width * SMOOTHING, picture.height * SMOOTHING
    cell = max(width, height) / ARROWS_ACROSS
    grid = (max(round(width / cell), 1), max(round(height / cell), 1))
    planes = (Image.fromarray(np.float32(np.nan_to_num(flow[..., axis]))) for axis in (0, 1))
    across, down = (np.asarray(plane.resize(grid, Image.Resampling.BOX)) for plane in planes)
    velocities = across * width + 1j * down * height
    fast = max(float(np.percentile(np.abs(velocities), 90)), 4 * SLOWEST_ARROW * width)

    arrows = Image.new("L", (width, height))
    pen = ImageDraw.Draw(arrows)
    for (row, column), velocity in np.ndenumerate(velocities):
        if abs(velocity) >= SLOWEST_ARROW * width:
            centre = complex((column + 0.5) * width / grid[0], (row + 0.5) * height / grid[1])
            heading = velocity / abs(velocity)
            reach = heading * 0.4 * cell * min(abs(velocity) / fast, 1) ** 0.5
            tip, barb = centre + reach, heading * 0.2 * cell
            shaft, head = (
                (centre - reach, tip - barb),
                (tip, tip - barb * (1 + 0.55j), tip - barb * (1 - 0.55j)),
            )
            pen.line([(point.real, point.imag) for point in shaft], fill=255, width=round(1.6 * SMOOTHING))
            pen.polygon([(point.real, point.imag) for point in head], fill=255)
    arrows = arrows.reduce(SMOOTHING)
    picture.paste((0, 0, 0), mask=arrows.filter(ImageFilter.GaussianBlur(1.5)))
    picture.paste(FLOW_COLOUR, mask=arrows)
