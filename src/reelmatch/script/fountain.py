"""Fountain, and screenplays saved as plain text, which follow the same rules without knowing it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from reelmatch.script.draft import Draft, tidy
from reelmatch.script.screenplay import Element, heading_in, is_character, is_transition, name_in, passages_of
from reelmatch.script.sentences import ends_sentence
from reelmatch.script.wrapping import Block, blocks_of

_TITLE_KEY = re.compile(
    r"(title|credit|authors?|source|draft date|date|contact|copyright|notes|revision)\s*:\s*(.*)",
    re.IGNORECASE,
)
# No pattern can run past the next opening mark, so a file full of unclosed marks stays quick.
_BONEYARD = re.compile(r"/\*(?:(?!/\*|\*/).)*+\*/", re.DOTALL)
_NOTE = re.compile(
    r"(^[ \t]*)?\[\[(?:(?!\[\[|\]\]|\n\n).)*+\]\](?(1)(?:[ \t]*\n)?)", re.DOTALL | re.MULTILINE
)
_EMPHASIS = re.compile(r"(?<![\\*])(\*{1,3})(?=\S)([^*\n]*[^*\s\\])\1|(?<![\\\w])_(?=\S)([^_\n]*[^_\s\\])_")
_SCENE_NUMBER = re.compile(r"#[\w.-]+#$")
_OUTLINE = re.compile(r"=|#(?!\d)")
"""Sections, synopses and page breaks."""
_PAGE_NUMBER = re.compile(r"\d{1,3}[A-Z]?\.?")
_SPEECH_GOES_ON = re.compile(r"(?<=\S\n)  \n(?=[^\n])")


def is_screenplay(blocks: list[Block]) -> bool:
    """Whether plain text has a screenplay's headings and speeches, and is no shot list that borrows them."""
    blocks = _spaced(blocks)
    headings = sum(heading_in(block[0]) is not None and block[0].isupper() for block in blocks)
    speakers = Counter(
        name_in(block[0])
        for block in blocks
        if len(block) > 1 and is_character(block[0]) and ends_sentence(block[-1])
    )
    speeches = speakers.total()
    if headings:
        sentences = sum(ends_sentence(block[-1]) for block in blocks)
        return 10 * (speeches + headings) >= len(blocks) and 2 * sentences >= headings
    return speeches > len(speakers) > 1 and 4 * speeches >= len(blocks)


def _spaced(blocks: list[Block]) -> list[Block]:
    """Put back the blank rows around headings and speeches, where Word or a copy from a PDF lost them."""
    rows = [row for block in blocks for row in block]
    headings = any(row.isupper() and heading_in(row) for row in rows)
    set_apart = sum(len(block) == 1 and heading_in(block[0]) is not None for block in blocks)
    spaced = any(len(block) > 1 and is_character(block[0]) for block in blocks[1:])
    names = any(_is_name(row) and not heading_in(row) for row in rows)
    if not (headings and names) or spaced or (set_apart and len(rows) > len(blocks)):
        return blocks
    regrouped: list[Block] = [[]]
    speaking = False
    for row, following in pairwise([*rows, ""]):
        if heading_in(row) or is_transition(row):
            regrouped += [[row], []]
            speaking = False
        elif _is_name(row) and not following.isupper():
            regrouped.append([row])
            speaking = True
        else:
            regrouped[-1].append(row)
            if speaking and ends_sentence(row) and not following.startswith("("):
                regrouped.append([])
                speaking = False
    return [block for block in regrouped if block]


def _is_name(row: str) -> bool:
    return is_character(row) and not ends_sentence(name_in(row))


def read_fountain(text: str) -> Draft:
    text = _NOTE.sub("", _BONEYARD.sub("", text))
    # Two spaces on an otherwise empty row keep a speech open, unless the whole file is padded that way.
    blocks = blocks_of(_SPEECH_GOES_ON.sub("", text) if "\n\n" in text else text)
    title = None
    if blocks and _TITLE_KEY.match(blocks[0][0]):
        title = _title_in(blocks.pop(0))
    return Draft(passages_of(element for block in _spaced(blocks) for element in _elements(block)), title)


def _title_in(page: Block) -> str | None:
    words, key = [], ""
    for row in page:
        if match := _TITLE_KEY.match(row):
            key, row = match[1].casefold(), match[2]
        if key == "title":
            words.append(_plain(row))
    return tidy(" ".join(words)) or None


def _elements(block: Block) -> Iterator[tuple[Element, str]]:
    rows = [_plain(row) for row in block if not _OUTLINE.match(row)]
    if not rows or (len(rows) == 1 and _PAGE_NUMBER.fullmatch(rows[0])):
        return
    first = _SCENE_NUMBER.sub("", rows[0]).rstrip()
    forced = first[1:] if first.startswith(".") and first[1:2].isalnum() else None
    if heading := forced or heading_in(first):
        yield Element.HEADING, heading
        rows.pop(0)
    elif len(rows) > 1 and (first.startswith("@") or (is_character(first) and first[0] not in "!>~")):
        yield Element.CHARACTER, rows[0].removeprefix("@")
        yield Element.DIALOGUE, "\n".join(row.removeprefix("~") for row in rows[1:])
        return
    shown = (row for row in rows if not row.startswith(">") or row.endswith("<"))  # Not forced transitions
    yield Element.ACTION, "\n".join(row[1:-1] if row[:1] == ">" else row.lstrip("!~") for row in shown)


def _plain(row: str) -> str:
    for _ in ("underline", "bold", "italic"):
        row = _EMPHASIS.sub(lambda match: match[2] or match[3], row)
    return row.replace("\\*", "*").replace("\\_", "_")
