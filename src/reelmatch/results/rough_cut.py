"""A narration with footage laid under it."""

from dataclasses import dataclass
from fractions import Fraction

from reelmatch.results.search import Hit
from reelmatch.script.lines import Line, Script


@dataclass(frozen=True)
class CoveredLine:
    line: Line
    duration: Fraction
    """Seconds that the line takes. Whatever `clips` leave of it is a gap."""
    clips: tuple[Hit, ...]
    """In playing order. Empty where nothing shows the line."""
    runners_up: tuple[Hit, ...] = ()


@dataclass(frozen=True)
class RoughCut:
    script: Script
    lines: tuple[CoveredLine, ...]
