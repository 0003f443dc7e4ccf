"""A result on one picture."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from PIL import Image, ImageDraw

from reelmatch.export.edit import Result
from reelmatch.export.lettering import font_for, wrapped
from reelmatch.export.listing import Entry, Listing, listing_of
from reelmatch.export.stills import aspect_of, pictures_of

WIDTH = 1600
MAX_HEIGHT = 8000
MAX_NOTICES = 6
MARGIN, GUTTER, PADDING, SEAM = 32, 16, 14, 4
PAPER, CARD, WELL = "#111318", "#1d2027", "#0a0b0e"
INK, FAINT, TRACK, ACCENT, WARNING = "#eef0f4", "#98a0ae", "#343945", "#40e0d0", "#ffb347"
TITLE, BODY, SMALL = 30, 20, 15
LEADING = 1.35
LETTER_WIDTH = 0.5
"""A generous mean, in font sizes."""


@dataclass(frozen=True)
class _Grid:
    """Sizes in pixels. A card holds one entry: its stills, with its words beside or below them."""

    columns: int
    card: tuple[int, int]
    still: tuple[int, int]
    words_at: tuple[int, int]
    text_lines: int


def save_png(result: Result, path: Path) -> None:
    draw(result).save(path, "PNG", compress_level=3)


def save_jpeg(result: Result, path: Path) -> None:
    draw(result).save(path, "JPEG", quality=88, subsampling=0)


def draw(result: Result) -> Image.Image:
    """The sheet: `WIDTH` pixels wide, with as many entries as fit in `MAX_HEIGHT`."""
    listing = listing_of(result)
    grid = _grid_for(listing)
    notices = list(listing.notices)
    if len(notices) > MAX_NOTICES:
        notices[MAX_NOTICES - 1 :] = [f"And {len(notices) - MAX_NOTICES + 1} more."]
    top = MARGIN + _line_height(TITLE) + (1 + len(notices)) * _line_height(BODY) + GUTTER
    pitch = (grid.card[0] + GUTTER, grid.card[1] + GUTTER)
    entries = listing.entries[: (MAX_HEIGHT - top - MARGIN) // pitch[1] * grid.columns]
    summary = listing.summary
    if len(entries) < len(listing.entries):
        summary += f". The first {len(entries)} are here; an .html report has them all."

    num_rows = -(-len(entries) // grid.columns)
    texts = [
        listing.title,
        *notices,
        *(entry.text for entry in entries),
        *(cell for entry in entries for cell in entry.cells),
    ]
    sheet = _Sheet(top + num_rows * pitch[1] - GUTTER + MARGIN, texts)
    y = sheet.write((MARGIN, MARGIN), WIDTH - MARGIN, listing.title, TITLE, INK)
    for text, colour in [(summary, FAINT), *((notice, WARNING) for notice in notices)]:
        y = sheet.write((MARGIN, y), WIDTH - MARGIN, text, BODY, colour)

    corners = []
    for index, entry in enumerate(entries):
        row, column = divmod(index, grid.columns)
        x, y = MARGIN + column * pitch[0], top + row * pitch[1]
        sheet.card((x, y), grid, index + 1, entry)
        corners += [(x + place * (grid.still[0] + SEAM), y) for place in range(len(entry.stills))]
    stills = [still for entry in entries for still in entry.stills]
    for index, picture in pictures_of(stills, grid.still):
        sheet.still(corners[index], grid.still, picture, stills[index].caption)
    return sheet.image


def _grid_for(listing: Listing) -> _Grid:
    aspects = [aspect_of(still) for entry in listing.entries for still in entry.stills]
    aspect = min(max(median(aspects or [16 / 9]), 1), 2.4)
    across = listing.stills_across
    columns = {1: 5, 2: 2}.get(across, 1)
    width = (WIDTH - 2 * MARGIN - (columns - 1) * GUTTER) // columns
    if columns == 1:
        height = 4 * _line_height(BODY) + 2 * PADDING
        still = (round(height * aspect), height)
        return _Grid(columns, (width, height), still, (across * (still[0] + SEAM), 0), text_lines=2)
    still_width = (width - (across - 1) * SEAM) // across
    still = (still_width, round(still_width / aspect))
    longest = max((len(entry.text) for entry in listing.entries), default=0)
    text_lines = min(math.ceil(longest * LETTER_WIDTH * BODY / (width - 2 * PADDING)), 2)
    height = still[1] + text_lines * _line_height(BODY) + _line_height(SMALL) + 2 * PADDING
    return _Grid(columns, (width, height), still, (0, still[1]), text_lines)


def _line_height(size: int) -> int:
    return round(size * LEADING)


class _Sheet:
    def __init__(self, height: int, texts: list[str]) -> None:
        self.image = Image.new("RGB", (WIDTH, height), PAPER)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        font = font_for(texts, BODY)
        self.fonts = {size: font.font_variant(size=size) for size in (TITLE, BODY, SMALL)}

    def write(
        self, at: tuple[int, int], right: int, text: str, size: int, colour: str, lines: int = 1
    ) -> int:
        """Returns the top of the next line."""
        x, y = at
        for line in wrapped(text, self.fonts[size], right - x, max_lines=lines):
            self.pen.text((x, y + size), line, colour, self.fonts[size], anchor="ls")
            y += _line_height(size)
        return y

    def card(self, corner: tuple[int, int], grid: _Grid, number: int, entry: Entry) -> None:
        left, top = corner
        right, bottom = left + grid.card[0] - 1, top + grid.card[1] - 1
        accent = WARNING if entry.doubtful else ACCENT
        self.pen.rectangle((left, top, right, bottom), CARD, accent if entry.doubtful else None, 2)
        x, y = left + grid.words_at[0] + PADDING, top + grid.words_at[1] + PADDING
        right -= PADDING

        self.write((x, y), right, str(number), SMALL, accent)
        indent = round(self.fonts[SMALL].getlength(f"{number}   "))
        y = self.write((x + indent, y), right, entry.detail, SMALL, WARNING if entry.doubtful else FAINT)
        self.write((x, y + SEAM), right, entry.text, BODY, INK if entry.stills else FAINT, grid.text_lines)

        if entry.extents:
            y = bottom - PADDING - SEAM
            self.pen.rectangle((x, y, right, y + SEAM), TRACK)
            for start, end in entry.extents:
                self.pen.rectangle((x + start * (right - x), y, x + end * (right - x) + 1, y + SEAM), accent)

    def still(
        self, corner: tuple[int, int], box: tuple[int, int], picture: Image.Image, caption: str
    ) -> None:
        (left, top), (width, height) = corner, box
        self.image.paste(WELL, (left, top, left + width, top + height))
        self.image.paste(picture, (left + (width - picture.width) // 2, top + (height - picture.height) // 2))
        if caption:
            # The time, at the end, matters more than the whole of a long name.
            name, at, time = caption.rpartition("@")
            room = width - 2 * SEAM - PADDING - round(self.fonts[SMALL].getlength(at + time))
            caption = "".join([*wrapped(name, self.fonts[SMALL], room, max_lines=1), at, time])
            y = top + height - _line_height(SMALL) - 2
            length = self.fonts[SMALL].getlength(caption) + 2 * SEAM + 4
            self.pen.rectangle((left, y, left + length, top + height - 1), "#000000a8")
            self.write((left + SEAM + 2, y + 1), left + width, caption, SMALL, INK)
