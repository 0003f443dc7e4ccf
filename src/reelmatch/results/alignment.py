"""Where each line of a script is in a film."""

from dataclasses import dataclass, field

from reelmatch.arrays import Floats, Ints
from reelmatch.media.film import Film
from reelmatch.script.lines import Line, Script
from reelmatch.time import Span

DOUBTFUL_BELOW = 0.6


@dataclass(frozen=True)
class AlignedLine:
    line: Line
    spans: tuple[Span, ...]
    """On frame edges. Empty where the film does not show the line."""
    confidence: float
    """The estimated chance that `spans` is right: an IoU of at least 0.5, or rightly empty."""
    next_best: tuple[Span, ...] | None = None
    """The likeliest other placement: empty for "not shown", None where there is none."""
    pinned: bool = False
    moved: bool = False
    """The film shows this line out of the script's order."""
    cue: Span | None = None
    """When to speak the line, clear of dialogue. Set only where describer's cues were asked for."""
    too_long: bool = False
    """Speaking the line takes longer than `cue`."""

    @property
    def text(self) -> str:
        return self.line.text

    @property
    def doubtful(self) -> bool:
        return self.confidence < DOUBTFUL_BELOW


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the aligner saw."""

    similarity: Floats
    """[num_lines, num_clips], in standard deviations."""
    clip_edges: Ints
    """[num_clips + 1], in frames."""


@dataclass(frozen=True)
class Alignment:
    film: Film
    script: Script
    lines: tuple[AlignedLine, ...]
    """Every line of the script, in order."""
    method: str = "lattice"
    wrong_film: bool = False
    """The script seems to belong to another film."""
    dropped_scenes: tuple[str, ...] = ()
    """The headings of the screenplay's scenes that the film does not show."""
    evidence: Evidence | None = field(default=None, repr=False, compare=False)
