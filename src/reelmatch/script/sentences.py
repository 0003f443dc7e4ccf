"""Where sentences end."""

import re

import sentencex

UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f"
"""The characters of Japanese and Chinese, which put no space between words, for a regular expression."""

_STOPS = tuple(".!?…。！？؟।")
_CLOSERS = "\"'”’»)]」』） \u00a0\u202f"
# Slug lines, and the titles of English, French, Swahili, Spanish and German.
_ABBREVIATION = re.compile(
    r"\b(?:INT|EXT|EST|Int|Ext|Est|Sc|SC|Dr|DR|Mr|MR|Mrs|MRS|Ms|Prof|Sgt|SGT|Lt|LT|Capt|CAPT|Det|DET"
    r"|MM|Mme|Mlle|Pr|Ste|Bw|Bi|Dkt|Mwl|Mh|Sra|Srta|Hr|Fr)\.\s*$"
)
_UNSPACED = re.compile(f"[{UNSPACED}]")


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith(_STOPS) and not _ABBREVIATION.search(text[-8:])


def split_sentences(paragraph: str) -> list[str]:
    """The sentences of a paragraph. Together they hold all of its characters but the spaces between them."""
    sentences: list[list[str]] = []
    # The English rules know the most abbreviations, and the stops of every other writing system too.
    for piece in sentencex.segment("en", paragraph):
        if sentences and _goes_on(sentences[-1], piece):
            sentences[-1].append(piece)
        else:
            sentences.append([piece])
    return ["".join(pieces).strip() for pieces in sentences]


def _goes_on(sentence: list[str], piece: str) -> bool:
    return (
        _ABBREVIATION.search(sentence[-1][-8:]) is not None
        or (piece[:1].islower() and not sentence[0][:1].islower())
        or (sentence[-1].endswith(("」", "』")) and piece.startswith(("と", "って")))
        or not has_words(piece)
    )


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def join_rows(rows: list[str]) -> str:
    """Rows that were broken to fit a page or a screen, as one."""
    parts: list[str] = []
    for row in filter(None, map(str.strip, rows)):
        if parts:
            last = parts[-1]
            hyphenated = last.endswith("-") and last[-2:-1].isalpha() and row[0].isalpha()
            if not hyphenated and not (_UNSPACED.match(last[-1]) and _UNSPACED.match(row)):
                parts.append(" ")
        parts.append(row)
    return "".join(parts)
