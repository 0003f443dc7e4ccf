"""What all screenplay formats share: their kinds of paragraph, and which of those become lines."""

import re
from collections.abc import Iterable
from enum import Enum, auto

from reelmatch.script.draft import Passage
from reelmatch.script.lines import Kind
from reelmatch.script.sentences import join_rows
from reelmatch.script.wrapping import SHOT, unwrap

MAX_NAME_CHARACTERS = 60

_SCENE_NUMBER = r"[A-Z]?\d{1,4}[A-Z.-]{0,3}"
_HEADING = re.compile(
    rf"(?:({_SCENE_NUMBER})\s+)?((?:INT|EXT|EST|I/E|ИНТ|НАТ|ЭКСТ|INNEN|AUSSEN|INTÉRIEUR|EXTÉRIEUR)[./ ].*)",
    re.IGNORECASE,
)
_TRANSITION = re.compile(
    r"[^a-z]{0,40} TO:|(?:FADE|CUT|DISSOLVE|SMASH CUT|IRIS) (?:IN|OUT|UP|TO (?:BLACK|WHITE))[.:]?"
    r"|FONDU [^a-z]{0,30}|(?:THE END|FIN)\.?"
)
_MORE = re.compile(r"\((?:MORE|À SUIVRE)\)", re.IGNORECASE)
_CONTINUED = re.compile(
    rf"(?:{_SCENE_NUMBER}\s+)?\(?(?:CONTINUED|CONT['’]D)\)?:?(?:\s+\(\d+\))?(?:\s+{_SCENE_NUMBER})?"
)
_ASIDE = re.compile(r"^\([^()]*\)[ \t]*$|^\([^()]*\)[ \t]+", re.MULTILINE)


class Element(Enum):
    HEADING = auto()
    ACTION = auto()
    CHARACTER = auto()
    DIALOGUE = auto()
    """Parentheticals too."""


_STYLES = {
    "scene heading": Element.HEADING,
    "slugline": Element.HEADING,
    "character": Element.CHARACTER,
    "dialogue": Element.DIALOGUE,
    "parenthetical": Element.DIALOGUE,
    "lyrics": Element.DIALOGUE,
    **dict.fromkeys(("transition", "new act", "end of act", "cast list", "note", "summary", "sequence")),
}


def element_styled(style: str) -> Element | None:
    """The element that a screenwriting program's paragraph style stands for. None is no part of it."""
    name = style.casefold()
    return None if name.startswith("outline") else _STYLES.get(name, Element.ACTION)


def heading_in(row: str) -> str | None:
    """The scene heading that the row is, without its scene numbers, or None."""
    match = _HEADING.fullmatch(row)
    if not match:
        return None
    number, text = match.groups()
    # In lower case, "Est-ce lui ?" and "Ext WS cyclist passes" are not headings, and "int. hall - day" is.
    if not text.isupper() and not re.match(r"(?i:int|ext)[./]|(?:INT|EXT) [A-Z]{4}", text):
        return None
    return text.removesuffix(number).rstrip() if number and text.split()[-1] == number else text


def name_in(row: str) -> str:
    """A character's name without (V.O.), (CONT'D) or the mark of dual dialogue."""
    return row.partition("(")[0].strip(" \t^:")


def is_character(row: str) -> bool:
    name = name_in(row)
    return (
        name.isupper()
        and len(name) <= MAX_NAME_CHARACTERS
        and ("(" not in row or row.rstrip(" ^:").endswith(")"))
        and not (name.endswith(("!", "?", ",")) or SHOT.match(name) or is_transition(row))
    )


def is_transition(row: str) -> bool:
    return _TRANSITION.fullmatch(row) is not None


def is_page_furniture(row: str) -> bool:
    return _CONTINUED.fullmatch(row) is not None


def is_more(row: str) -> bool:
    return _MORE.fullmatch(row) is not None


def passages_of(elements: Iterable[tuple[Element, str]]) -> list[Passage]:
    """Headings, action and whole speeches. An element's text may have several rows."""
    parts: list[tuple[Kind, str | None, list[str]]] = []
    interrupted = False
    for element, text in elements:
        rows = [row for row in map(str.strip, text.split("\n")) if row and not is_page_furniture(row)]
        more = any(map(is_more, rows))
        rows = [row for row in rows if not is_more(row)]
        if element is not Element.DIALOGUE:
            rows = [row for row in rows if not is_transition(row)]
        speaking = bool(parts) and parts[-1][0] is Kind.DIALOGUE
        if not rows:
            interrupted |= more
            continue
        if element is Element.CHARACTER:
            if not (interrupted and speaking and parts[-1][1] == name_in(rows[0])):
                parts.append((Kind.DIALOGUE, name_in(rows[0]), []))
        elif element is Element.DIALOGUE and speaking:
            parts[-1][2].extend(rows)
        else:
            parts.append((Kind[element.name], None, rows))
        interrupted = more

    actions = iter(unwrap([rows for kind, _, rows in parts if kind is Kind.ACTION]))
    passages: list[Passage] = []
    for kind, speaker, rows in parts:
        if kind is Kind.ACTION:
            passages += next(actions)
        else:
            spoken = _ASIDE.sub("", "\n".join(rows)).split("\n") if kind is Kind.DIALOGUE else rows
            passages.append(Passage(join_rows(spoken), kind, speaker))
    return passages
