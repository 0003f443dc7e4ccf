"""What a run of `index` did."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path


@dataclass(frozen=True)
class Indexed:
    """Each file that was found is in one of the four."""

    new: tuple[Path, ...]
    """Indexed, finished or found again by this run."""
    known: tuple[Path, ...]
    """Indexed before."""
    copies: tuple[Path, ...]
    """The same content as another file of the run."""
    skipped: dict[Path, str]
    """Those that cannot be read, each with the cause."""
    num_shots: int
    """In the `new` films, as is `duration`, in seconds."""
    duration: Fraction
