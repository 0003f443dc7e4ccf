"""Put a line the way that the encoder reads best: like the caption of a picture."""

import re
from typing import NamedTuple

from reelmatch.script.lines import Kind, Line

SHOT_SIZES = {
    "EWS": "extreme wide shot of",
    "ELS": "extreme wide shot of",
    "WS": "wide shot of",
    "LS": "wide shot of",
    "MWS": "medium wide shot of",
    "MLS": "medium wide shot of",
    "MS": "medium shot of",
    "MCU": "medium close-up of",
    "CU": "close-up of",
    "BCU": "extreme close-up of",
    "ECU": "extreme close-up of",
    "XCU": "extreme close-up of",
    "INSERT": "close-up of",
    "OTS": "over-the-shoulder shot of",
    "POV": "point of view shot of",
    "2-SHOT": "two people",
    "BG": "background",
    "FG": "foreground",
    "EXT": "outdoors",
    "INT": "indoors",
}
CONJUNCTIONS = "and|as|while|then|but|until|when|et|puis|mais|tandis|pendant|quand|und|dann|y|luego|mientras"
CLAUSE_BREAK = re.compile(rf"[,;:]\s|[、，；]|\s(?=(?:{CONJUNCTIONS})\s)")
SHORTEST_CLAUSE = 8
"""In bytes of UTF-8, which measure what a text says more evenly across languages than characters do."""


class Prompts(NamedTuple):
    whole: str
    opening: str
    """The first clause. A line of one clause has the same three prompts."""
    closing: str
    num_clauses: int


def prompts_of(line: Line) -> Prompts:
    if line.kind is Kind.DIALOGUE:  # What is said is seldom what is seen.
        talking = caption(f"{line.speaker or 'someone'} talking")
        return Prompts(talking, talking, talking, 1)
    text = re.sub(r"[\w-]+", lambda word: SHOT_SIZES.get(word[0], word[0]), line.text)
    clauses = _clauses(text)
    whole = caption(text)
    ends = (caption(clauses[0]), caption(clauses[-1])) if len(clauses) > 1 else (whole, whole)
    return Prompts(whole, *ends, len(clauses))


def caption(text: str) -> str:
    """The encoder learned from captions with no punctuation, and does better told that this is a film."""
    return f"a film still {unpunctuated(text)}".strip()


def unpunctuated(text: str) -> str:
    return " ".join(re.sub(r"[-–—/]", " ", text).translate(_PUNCTUATION).split())


_PUNCTUATION = dict.fromkeys(map(ord, "!\"#$%&'()*+,.:;<=>?@[\\]^_`{|}~‘’“”«»…¿¡。、，！？「」"))


def _clauses(text: str) -> list[str]:
    clauses: list[str] = []
    for piece in CLAUSE_BREAK.split(text):
        if clauses and min(len(clauses[-1].encode()), len(piece.encode())) < SHORTEST_CLAUSE:
            clauses[-1] += f" {piece}"
        else:
            clauses.append(piece)
    return clauses
