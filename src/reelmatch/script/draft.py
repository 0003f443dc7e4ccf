"""What every format's reader returns, and how that becomes numbered lines."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reelmatch.script.limits import MAX_LINE_CHARACTERS, MAX_LINES, check_count
from reelmatch.script.lines import Kind, Line
from reelmatch.script.sentences import has_words, split_sentences
from reelmatch.time import Span

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_PIECE = re.compile(r".{1,1000000}\S*", re.DOTALL)


class Passage(NamedTuple):
    """A paragraph, list item, row, speech or cue."""

    text: str
    kind: Kind = Kind.ACTION
    speaker: str | None = None
    cue: Span | None = None
    prose: bool = False
    """Whether each of its sentences is a line. Otherwise it is one line."""


class Draft(NamedTuple):
    passages: list[Passage]
    title: str | None = None


def tidy(text: str) -> str:
    """The same words however they were typed: single spaces, composed accents, nothing invisible."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def lines_of(passages: Iterable[Passage]) -> tuple[Line, ...]:
    """Split prose into sentences, and number paragraphs and scenes. A passage without words is left out."""
    kept = [passage for passage in passages if has_words(passage.text)]
    check_count(len(kept), MAX_LINES, "lines")
    has_scenes = any(passage.kind is not Kind.ACTION for passage in kept)
    lines: list[Line] = []
    scene = 0
    for paragraph, passage in enumerate(kept):
        scene += passage.kind is Kind.HEADING and paragraph > 0
        speaker = tidy(passage.speaker or "") or None
        for sentence in _texts_in(passage):
            check_count(len(lines) + 1, MAX_LINES, "lines")
            lines.append(
                Line(sentence, passage.kind, speaker, scene if has_scenes else None, paragraph, passage.cue)
            )
    return tuple(lines)


def _texts_in(passage: Passage) -> Iterator[str]:
    """The text of each of its lines. A piece at a time, so that a passage past a limit is refused early."""
    last = ""
    for piece in _PIECE.finditer(passage.text):
        text = tidy(f"{last} {piece[0]}")
        texts = split_sentences(text) if passage.prose and text else [text]
        check_count(max(map(len, texts)), MAX_LINE_CHARACTERS, "characters in one line")
        *whole, last = texts
        yield from whole
    yield last
