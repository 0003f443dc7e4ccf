"""A script, whatever file it came from."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from reelmatch.time import Span


class Kind(StrEnum):
    ACTION = "action"
    """Says what is seen. Every sentence of a script that is not a screenplay is one."""
    DIALOGUE = "dialogue"
    HEADING = "heading"
    """A screenplay's scene heading, or a section's heading in a document."""


@dataclass(frozen=True)
class Line:
    """One sentence, speech or scene heading."""

    text: str
    kind: Kind = Kind.ACTION
    speaker: str | None = None
    scene: int | None = None
    """Which scene of a screenplay, from 0. Its heading, if it has one, is its first line."""
    paragraph: int = 0
    """Which paragraph, list item, row or cue of the file it came from, from 0."""
    cue: Span | None = None
    """The times that a subtitle file gave it."""


@dataclass(frozen=True)
class Script:
    lines: tuple[Line, ...]
    path: Path | None = None
    title: str | None = None
