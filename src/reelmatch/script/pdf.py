"""PDF: a screenplay's paragraphs are told apart by how they are indented."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from reelmatch.errors import ScriptError
from reelmatch.script.draft import Draft
from reelmatch.script.pdf_rows import Row, Run, read_pages
from reelmatch.script.prose import read_prose
from reelmatch.script.screenplay import (
    Element,
    heading_in,
    is_character,
    is_more,
    is_page_furniture,
    name_in,
    passages_of,
)
from reelmatch.script.sentences import ends_sentence

SCREENPLAY_GAP_POINTS = 19
"""Screenplays are set 12 points apart, so a wider step holds a blank row."""
INDENT_POINTS = 18
TRANSITION_INDENT_POINTS = 250
MAX_TITLE_PAGE_ROWS = 20

Page = list[Row]

_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}[A-Z]?\.?(?: ?(?:/|of|sur) ?\d+)?[-– ]*", re.IGNORECASE)


def read_pdf(path: Path) -> Draft:
    pages = [page for page in _without_margins(read_pages(path)) if page]
    if not pages:
        raise ScriptError(
            "it is a PDF without text, probably a scan. Run text recognition (OCR) on it first."
        )
    return _as_screenplay(pages) or _as_prose(pages)


def _without_margins(pages: list[Page]) -> list[Page]:
    """Drop page numbers, and headers and footers that stand apart and recur at one height."""

    def key(row: Row) -> tuple[int, str]:
        return round(row.top), re.sub(r"\d+", "", row.text)

    def outermost(page: Page) -> list[Row]:
        ends = [(page[0], page[1]), (page[-1], page[-2])] if len(page) > 1 else []
        return [row for row, inner in ends if abs(row.top - inner.top) > SCREENPLAY_GAP_POINTS]

    recurring = Counter(key(row) for page in pages for row in outermost(page))

    def in_margin(row: Row) -> bool:
        content = ends_sentence(row.runs[0].text) or heading_in(row.text)
        return bool(_PAGE_NUMBER.fullmatch(row.text)) or (
            recurring[key(row)] > max(1, len(pages) // 3) and not content and not is_more(row.text)
        )

    margins = [[row for row in outermost(page) if in_margin(row)] for page in pages]
    return [[row for row in page if row not in margin] for page, margin in zip(pages, margins, strict=True)]


def _blocks(page: Page, gap: float) -> list[Page]:
    blocks: list[Page] = []
    for row in page:
        if not blocks or row.top - blocks[-1][-1].top > gap:
            blocks.append([])
        blocks[-1].append(row)
    return blocks


def _as_screenplay(pages: list[Page]) -> Draft | None:
    paged = [
        [side for block in _blocks(page, SCREENPLAY_GAP_POINTS) for side in _sides(block)]
        for page in ([row for row in page if not is_page_furniture(row.text)] for page in pages)
    ]
    story = [sum(_is_speech(block) or bool(heading_in(block[0].text)) for block in page) for page in paged]
    if sum(story) < max(1, sum(map(len, paged)) / 10):
        return None
    title = None
    if story[0] == 0 and len(pages[0]) <= MAX_TITLE_PAGE_ROWS:
        title = " ".join(row.text for row in _blocks(pages[0], SCREENPLAY_GAP_POINTS)[0])
        paged = paged[1:]
    return Draft(passages_of(_elements(paged)), title)


def _sides(block: Page) -> list[Page]:
    """The two speeches of dual dialogue, or else the block as it is."""
    names = block[0].runs
    if len(names) == 2 and all(is_character(name.text) and not heading_in(name.text) for name in names):
        middle = (names[0].left + names[1].left) / 2
        sides = [
            [Row(row.top, runs) for row in block if (runs := _beside(row.runs, middle, right=right))]
            for right in (False, True)
        ]
        if all(map(_is_speech, sides)):
            return sides
    return [block]


def _beside(runs: list[Run], middle: float, *, right: bool) -> list[Run]:
    return [run for run in runs if (run.left > middle) == right]


def _is_speech(block: Page) -> bool:
    """A name, set further in than the words below it. Few letters of a name are in lower case: McCLANE."""
    name = name_in(block[0].text)
    capitals = sum(map(str.isupper, name)) > sum(map(str.islower, name))
    return capitals and any(row.left < block[0].left - INDENT_POINTS for row in block[1:])


def _elements(paged: list[list[Page]]) -> Iterator[tuple[Element, str]]:
    lefts = Counter(round(row.left) for page in paged for block in page for row in block)
    margin = min((left for left, count in lefts.items() if 20 * count >= lefts.total()), default=0)
    parts: list[tuple[Element, list[Row]]] = []
    for page in paged:
        for index, block in enumerate(page):
            element, rows = parts[-1] if parts else (Element.HEADING, block)
            first = block[0]
            if heading := heading_in(first.text):
                wrapped = len(block) == 2 and block[1].text.isupper()
                parts.append((Element.HEADING, [Row(0, [Run(0, heading)]), *block[1 : 1 + wrapped]]))
                parts.append((Element.ACTION, block[1 + wrapped :]))
            elif _is_speech(block):
                parts += [(Element.CHARACTER, block[:1]), (Element.DIALOGUE, block[1:])]
            elif first.left > margin + TRANSITION_INDENT_POINTS and first.text.isupper():
                continue
            elif rows and _continues(element, rows[-1], block, atop_page=index == 0):
                rows += block
            else:
                parts.append((Element.ACTION, block))
    return ((element, "\n".join(row.text for row in rows)) for element, rows in parts)


def _continues(element: Element, last: Row, block: Page, *, atop_page: bool) -> bool:
    """Whether a block is the rest of a speech, or of a sentence that the page's end cut."""
    if element is Element.DIALOGUE:
        return any(abs(row.left - last.left) < 3 for row in block[:2])
    return atop_page and not ends_sentence(last.text) and block[0].text[0].islower()


def _as_prose(pages: list[Page]) -> Draft:
    rows = [row for page in pages for row in page]
    if 4 * sum(sum(" " in run.text for run in row.runs) > 1 for row in rows) > len(rows):
        raise ScriptError(
            "it is a PDF laid out in columns. Give the Word or Excel file that it was made from."
        )
    steps = sorted(below.top - above.top for page in pages for above, below in pairwise(page))
    gap = 1.25 * steps[len(steps) // 10] if steps else 0
    blocks: list[list[str]] = [[]]
    for page in pages:
        first, *rest = ([row.text for row in block] for block in _blocks(page, gap))
        blocks[-1] += first  # A page may end in the middle of a sentence.
        blocks += rest
    return read_prose(blocks)
