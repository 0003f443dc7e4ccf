"""Text for pictures: a font of this machine that has the letters, and lines that fit a width."""

from collections.abc import Iterable
from contextlib import suppress

from PIL import ImageFont

Font = ImageFont.FreeTypeFont

# Pillow looks for these in the system's font folders. Its own font has little more than ASCII.
FONT_FILES = (
    "HelveticaNeue.ttc",
    "segoeui.ttf",
    "NotoSans-Regular.ttf",
    "LiberationSans-Regular.ttf",
    "DejaVuSans.ttf",
    "Arial Unicode.ttf",
    "NotoSansCJK-Regular.ttc",
    "YuGothR.ttc",
    "msyh.ttc",
    "malgun.ttf",
    "wqy-zenhei.ttc",
)


def font_for(texts: Iterable[str], size: int) -> Font:
    """The first font that has every character of `texts`, or else the one that lacks fewest."""
    characters = {character for text in texts for character in text} - {" "}
    candidates = []
    for name in FONT_FILES:
        with suppress(OSError):
            font = ImageFont.truetype(name, size)
            candidates.append((_num_missing(font, characters), font))
            if candidates[-1][0] == 0:
                break
    bundled = ImageFont.load_default(size)
    assert isinstance(bundled, Font)
    return min([*candidates, (_num_missing(bundled, characters), bundled)], key=lambda pair: pair[0])[1]


def _num_missing(font: Font, characters: set[str]) -> int:
    placeholder = bytes(font.getmask("\uffff"))
    return sum(bytes(font.getmask(character)) == placeholder for character in characters)


def wrapped(text: str, font: Font, width: int, *, max_lines: int) -> list[str]:
    """`text` broken at spaces, or anywhere if it has none, ending in an ellipsis if it does not all fit."""
    lines: list[str] = []
    while text and len(lines) < max_lines:
        if len(text) <= width and font.getlength(text) <= width:
            return [*lines, text]
        ending = "…" if len(lines) == max_lines - 1 else ""
        fits, too_long = 1, min(len(text), width)
        while too_long - fits > 1:
            middle = (fits + too_long) // 2
            if font.getlength(text[:middle] + ending) <= width:
                fits = middle
            else:
                too_long = middle
        space = text.rfind(" ", fits // 2, fits + 1)
        end = space if space > 0 else fits
        lines.append(text[:end] + ending)
        text = text[end:].lstrip()
    return lines
