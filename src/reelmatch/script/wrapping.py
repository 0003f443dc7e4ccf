"""Tell a line break that the writer meant from one that only made the text fit the page."""

import re
from itertools import groupby, pairwise

from reelmatch.script.draft import Passage
from reelmatch.script.sentences import UNSPACED, ends_sentence, has_words, join_rows

Block = list[str]
"""Rows with no blank row between them."""

FULL = 0.85
"""The share of the widest row that a wrapped row reaches, with the next word. Fonts may be proportional."""
MIN_WIDTH = 16
MAX_ROWS_IN_SENTENCE = 8
MAX_SHOT_CHARACTERS = 160

SHOT = re.compile(
    r"(?:[EMVX]?[WLF]S|[EMBX]?CU|MS|OTS|POV|EST|INT|EXT|INSERT|WIDE|CLOSE|MEDIUM|ANGLE|AERIAL|LOW|HIGH|PAN"
    r"|TILT|TRACKING|DOLLY|ZOOM|SUPER|(?:TWO|THREE|2|3)-SHOT|T?GP|PE)\b(?!\. [A-Z]{2,}$)"
)
"""How a shot list's rows begin."""

_BULLET = r"[-*+–—]\s+|[•◦▪‣·●○■・\uf0b7]\s*"
_NUMBER = (
    r"(?:\(?\d{1,5}[A-Za-z]?\)|\(?[a-z]\)|\[\d{1,5}\]|#\d{1,5}[.:]?|\d{1,5}[A-Za-z]?(?:\.\d{1,3})?\.)\s+"
    r"|\d{1,5}(?:[A-Za-z]|\.\d{1,3})?\t\s*|\d{1,5}[.．、）](?=[^\W\d])"
)
_TIME = r"(?:\d\d?:\d\d:\d\d(?:[:;.,]\d{1,3})?|\[\d\d?:[\d:;.,]{2,12}\])"
_MARKER = re.compile(rf"{_BULLET}|{_NUMBER}|{_TIME}(?:\s*[-–]?\s*{_TIME})?(?:\s*[-–:])?(?:\s+|$)")
_FIRST_WORD = re.compile(f"[^\\s{UNSPACED}]*")
_INNER_STOP = re.compile(r"[.!?]\s|[。！？].")


def blocks_of(text: str) -> list[Block]:
    rows = (row.strip() for row in text.split("\n"))
    return [list(block) for filled, block in groupby(rows, bool) if filled]


def is_item(row: str) -> bool:
    return _MARKER.match(row) is not None


def unwrap(blocks: list[Block]) -> list[list[Passage]]:
    """Each block's paragraphs and list items, without their bullets, numbers and timecodes."""
    width = _wrap_width(blocks)
    texts = [_paragraphs(block, width) for block in blocks]
    every = [text for block in texts for text in block]
    # In a shot list, "WS kitchen. Anna enters" is one shot.
    terse = 2 * sum(map(ends_sentence, every)) < len(every)
    return [
        [Passage(text, prose=not terse or len(text) > MAX_SHOT_CHARACTERS) for text in block]
        for block in texts
    ]


def _is_full(row: str, following: str, width: int) -> bool:
    word = _FIRST_WORD.match(following)
    return len(row) + 1 + (word.end() if word else 0) > FULL * width


def _wrap_width(blocks: list[Block]) -> int | None:
    """The width in characters at which the text was wrapped, or None if it was not."""
    long_blocks = [block for block in blocks if len(block) > 1]
    rows = [row for block in long_blocks for row in block]
    breaks = [
        (row, following)
        for block in long_blocks
        for row, following in pairwise(block)
        if not ends_sentence(row) and not is_item(following) and not SHOT.match(following)
    ]
    if not breaks:
        return None
    width = sorted(map(len, rows))[len(rows) * 19 // 20]
    full = sum(_is_full(row, following, width) for row, following in breaks)
    if width < MIN_WIDTH or full < 0.8 * len(breaks) - (len(breaks) > 4):
        return None
    # Captions of about one length look full too, but they have few stops and each starts afresh.
    mid_row = sum(_INNER_STOP.search(row) is not None for row in rows)
    has_stops = (mid_row + sum(map(ends_sentence, rows))) * MAX_ROWS_IN_SENTENCE >= len(rows)
    closed = 2 * sum(ends_sentence(block[-1]) for block in long_blocks) > len(long_blocks)
    often_open = 3 * len(breaks) >= len(rows) - len(long_blocks)
    runs_on = 4 * sum(following[0].islower() for _, following in breaks) >= len(breaks)
    cased = any(row.lower() != row.upper() and not row.isupper() for row in rows[:20])
    if runs_on:
        wrapped = has_stops and (mid_row > 0 or (closed and not rows[0][0].islower()))
    else:
        wrapped = has_stops and often_open and closed and (not cased or (mid_row > 0 and len(breaks) <= 2))
    return width if wrapped else None


def _paragraphs(block: Block, width: int | None) -> list[str]:
    paragraphs: list[list[str]] = []
    in_list = False
    for index, row in enumerate(block):
        previous = block[index - 1]
        fills = index > 0 and width is not None and _is_full(previous, row, width)
        open_ended = index > 0 and not ends_sentence(previous)
        marker = _MARKER.match(row)
        # "...a photograph of Agent / 327. He frowns" starts no list.
        if marker and (in_list or not (fills and open_ended) or previous.endswith(":")):
            in_list = True
            paragraphs.append([row[marker.end() :]])
        elif fills or (open_ended and _finishes_sentence(paragraphs[-1][0], block, index)):
            paragraphs[-1].append(row)
        else:
            paragraphs.append([row])
    return list(filter(has_words, map(join_rows, paragraphs)))


def _finishes_sentence(start: str, block: Block, index: int) -> bool:
    """Whether rows in lower case, from `index` on, bring a sentence that began with a capital to its stop."""
    if start[:1].islower():
        return False
    for row in block[index : index + MAX_ROWS_IN_SENTENCE]:
        if not row[0].islower():
            return False
        if ends_sentence(row) or _INNER_STOP.search(row):
            return True
    return False
