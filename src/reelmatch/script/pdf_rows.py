"""A PDF's text as rows, with where each stands on its page."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from reelmatch.errors import ScriptError
from reelmatch.script.limits import MAX_PAGES, MAX_TEXT_BYTES, check_count
from reelmatch.script.pdf_streams import check_expansion

SAME_ROW_POINTS = 4
COLUMN_GAP_POINTS = 25
"""From one word's last letter to the next word: more than two spaces of 12-point Courier."""
MAX_TILT_RADIANS = 0.3
"""Italics lean less than this, and watermarks more."""
MAX_CHARACTERS = MAX_TEXT_BYTES // 4

_SOFT_HYPHEN = "\x02"
"""What PDFium makes of a hyphen at a row's end, in place of the line break."""
_WORD = re.compile(rf"[^\s{_SOFT_HYPHEN}]+{_SOFT_HYPHEN}?")


class Run(NamedTuple):
    """Words with no wide gap among them."""

    left: float
    text: str


class Row(NamedTuple):
    top: float
    """The baseline, in points down the page."""
    runs: list[Run]

    @property
    def left(self) -> float:
        return self.runs[0].left

    @property
    def text(self) -> str:
        return "\t".join(run.text for run in self.runs)


class _Word(NamedTuple):
    top: float
    left: float
    last_letter: float
    text: str
    angle: float


def read_pages(path: Path) -> list[list[Row]]:
    pdf = path.read_bytes()
    check_expansion(pdf)
    try:
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            check_count(len(document), MAX_PAGES, "pages")
            pages, characters = [], 0
            for page in document:
                with closing(page), closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    check_count(characters, MAX_CHARACTERS, "characters")
                    pages.append(_rows(list(_words(text))))
            return pages
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error).casefold() else "is damaged"
        raise ScriptError(f"it is a PDF that {cause}.") from error


def _words(page: pypdfium2.PdfTextPage) -> Iterator[_Word]:
    handle, x, y = page.raw, c_double(), c_double()
    # Asked for one by one, the characters keep the indices under which their positions are.
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
    for word in _WORD.finditer(text):
        raw.FPDFText_GetCharOrigin(handle, word.end() - 1, x, y)
        last_letter = x.value
        raw.FPDFText_GetCharOrigin(handle, word.start(), x, y)
        angle = raw.FPDFText_GetCharAngle(handle, word.start())
        yield _Word(-y.value, x.value, last_letter, word[0].replace(_SOFT_HYPHEN, "-"), angle)


def _rows(words: list[_Word]) -> list[Row]:
    if not words:
        return []
    upright = Counter(round(word.angle, 1) for word in words).most_common(1)[0][0]
    groups: list[list[_Word]] = []
    for word in sorted(words):
        if MAX_TILT_RADIANS < abs(word.angle - upright) < 6.283 - MAX_TILT_RADIANS:
            continue
        if not groups or word.top - groups[-1][0].top > SAME_ROW_POINTS:
            groups.append([])
        groups[-1].append(word)
    return [Row(group[0].top, runs) for group in groups if (runs := _runs(group))]


def _runs(words: list[_Word]) -> list[Run]:
    groups: list[list[_Word]] = []
    for word in sorted(words, key=lambda word: word.left):
        if not groups or word.left - groups[-1][-1].last_letter > COLUMN_GAP_POINTS:
            groups.append([])
        groups[-1].append(word)
    runs = (Run(group[0].left, " ".join(word.text for word in group)) for group in groups)
    return [run for run in runs if run.text != "*"]  # A star in the margin marks a revised row.
