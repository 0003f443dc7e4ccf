"""What a shot list says, before it is fitted to a film."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from urllib.parse import unquote

from reelmatch.errors import DataError
from reelmatch.media.film import Film
from reelmatch.time import Span


@dataclass(frozen=True)
class Placed:
    """A stretch of picture on the list's timeline. Times are seconds."""

    record: Span
    source: Span | None = None
    """Where the list takes it from the film itself: that stretch, from the film's first frame."""

    def trimmed(self, *, start: Fraction = Fraction(0), end: Fraction = Fraction(0)) -> "Placed":
        """With its start and its end moved later by these amounts."""
        source = self.source and Span(self.source.start + start, self.source.end + end)
        return Placed(Span(self.record.start + start, self.record.end + end), source)

    def within(self, window: Span) -> "Placed":
        """The part inside `window`. Its duration is zero or less if there is none."""
        start, end = max(window.start, self.record.start), min(window.end, self.record.end)
        return self.trimmed(start=start - self.record.start, end=end - self.record.end)


@dataclass(frozen=True)
class CutList:
    placed: list[Placed]
    origins: tuple[Fraction, ...] = (Fraction(0),)
    """The record times at which the film may start, likeliest first."""


def append(track: list[Placed], placed: Placed, lean: Fraction, film: Film) -> None:
    """Add to a track. A transition from the clip before becomes one boundary, at its middle.

    `lean` is the seconds of the transition that come after the edit, less those that come before it.
    """
    if lean and track and track[-1].record.end == placed.record.start:
        shift = lean * film.rate // 2 / film.rate
        track[-1], placed = track[-1].trimmed(end=shift), placed.trimmed(start=shift)
    track.append(placed)


def names_film(name: str, film: Film) -> bool:
    """Whether a file name, path or URL, perhaps from another machine, ends in the film's name."""
    last = re.split(r"[/\\]", name.strip())[-1]
    spellings = {unicodedata.normalize("NFC", text) for text in (last, unquote(last))}
    return unicodedata.normalize("NFC", film.path.name) in spellings


def number(text: object) -> Fraction:
    """A decimal or a ratio, exactly."""
    # Fraction would take an exponent of any size, and work on it for ever.
    if not re.fullmatch(
        r"-?\d{1,20}(\.\d{1,20})?([eE][-+]?\d\d?)?|-?\d{1,20}/[1-9]\d{0,19}", str(text).strip()
    ):
        raise DataError(f"{str(text)[:40]!r} is not a number.")
    return Fraction(str(text))


def require_one(count: int, things: str) -> None:
    if count != 1:
        raise DataError(f"it holds {count} {things}. Export just the one that is this film.")
