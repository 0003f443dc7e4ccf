"""Text that is not a screenplay: sentences, paragraphs and lists, perhaps under a title."""

import re

from reelmatch.script.draft import Draft, tidy
from reelmatch.script.limits import MAX_PROSE_ROWS, check_count
from reelmatch.script.sentences import ends_sentence, has_words
from reelmatch.script.wrapping import SHOT, Block, is_item, unwrap

MAX_TITLE_WORDS = 12
MAX_TITLE_ROWS = 4
MAX_PLAIN_TITLE_WORDS = 5

_NAMES_DOCUMENT = re.compile(
    r"^(?:title|titre)\s*:|(?:^|[-–—:,(]\s*)(?:audio[- ]?description|description|synopsis|shot ?list|script"
    r"|screenplay|narration|recap|résumé|scénario|découpage|muhtasari|maelezo)\b|^(?:音声解説|あらすじ|台本)",
    re.IGNORECASE,
)


def read_prose(blocks: list[Block]) -> Draft:
    check_count(sum(map(len, blocks)), MAX_PROSE_ROWS, "rows")
    title, body = _split_title(blocks)
    return Draft([passage for block in unwrap(body) for passage in block], title)


def _split_title(blocks: list[Block]) -> tuple[str | None, list[Block]]:
    """Take a title off the top only on good evidence: a lost line is worse than a title that is aligned."""
    if not blocks or (len(blocks) == 1 and len(blocks[0]) == 1):
        return None, blocks
    top, *rest = blocks
    first = top[0]
    if not _may_be_title(first):
        return None, blocks
    if len(top) > 1 and len(top[1]) >= 3 and not top[1].strip("=-~_*"):
        return tidy(first), [block for block in (top[2:], *rest) if block]
    named = _NAMES_DOCUMENT.search(first) is not None
    styled = named or _is_capitalised(first)
    if rest and len(top) <= MAX_TITLE_ROWS and all(map(_may_be_title, top)):
        short = len(first.split()) <= MAX_PLAIN_TITLE_WORDS
        if named or (_stands_out(rest) and (styled or (short and len(top) == 1))):
            return tidy(first), rest
        # Above a shot list with no blank row in it, the blank row is the evidence.
        if styled and len(top) == 1 and len(rest) == 1 and not all(map(_is_capitalised, rest[0])):
            return tidy(first), rest
    elif len(top) > 1 and styled and not top[1][0].islower():
        body = [top[1:], *rest]
        if (named or 2 * len(first) < max(map(len, top)) or is_item(top[1])) and _stands_out(body):
            return tidy(first), body
    return None, blocks


def _may_be_title(row: str) -> bool:
    short = len(row.split()) <= MAX_TITLE_WORDS and len(row) <= 100
    return short and has_words(row) and not (ends_sentence(row) or is_item(row) or SHOT.match(row))


def _is_capitalised(row: str) -> bool:
    words = [word for word in row.split() if word[0].isalpha()]
    return bool(words) and words[0][0].isupper() and all(word[0].isupper() for word in words if len(word) > 3)


def _stands_out(body: list[Block]) -> bool:
    """Whether a row with neither a stop nor a bullet is unlike the text below it."""
    if is_item(body[0][0]):
        return True
    passages = [passage for block in unwrap([block[:200] for block in body[:50]]) for passage in block]
    return sum(ends_sentence(passage.text) for passage in passages) >= 0.9 * len(passages) > 0
