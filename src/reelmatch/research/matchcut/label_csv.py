"""A user's labels as CSV. The file that `match-cuts -o FILE.csv` writes needs only a `label` column."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from reelmatch.errors import DataError, ReelmatchError
from reelmatch.research.matchcut.pairs import SPLITS, Shot
from reelmatch.research.matchcut.reading import read_rows
from reelmatch.time import parse_time

SIDES = ("from", "to")
ANSWERS = dict.fromkeys(["1", "1.0", "yes", "y", "true"], True) | dict.fromkeys(
    ["0", "0.0", "no", "n", "false"], False
)


@dataclass(frozen=True)
class Row:
    """One annotator's answer on one pair."""

    source: str
    """The file and row, for messages."""
    cells: dict[str, str]

    def cell(self, column: str) -> str:
        if not self.cells.get(column):
            problem = "is empty" if column in self.cells else f"is missing; there are {', '.join(self.cells)}"
            raise DataError(f"{self.source}: the column {column} {problem}.")
        return self.cells[column]

    @property
    def match(self) -> bool:
        if (answer := self.cell("label").lower()) not in ANSWERS:
            raise DataError(f"{self.source}: the label is {answer!r}; give yes or no, 1 or 0, or nothing.")
        return ANSWERS[answer]

    @property
    def annotator(self) -> str:
        return self.cells.get("annotator") or "unnamed"

    @property
    def split(self) -> str | None:
        if "split" not in self.cells:
            return None
        if (split := self.cell("split").lower()) not in SPLITS:
            raise DataError(f"{self.source}: the split is {split!r}; give one of {', '.join(SPLITS)}.")
        return split

    def shot(self, side: str) -> Shot:
        """The shot by its number in the embedding files."""
        if not (number := self.cell(f"{side}_shot")).isdecimal() or len(number) > 9:
            raise DataError(f"{self.source}: {side}_shot is {number!r}; give a shot's number.")
        return Shot(self.cell(f"{side}_film"), int(number))

    def time(self, side: str) -> Fraction:
        """A moment inside the shot."""
        columns = ("start", "end") if f"{side}_start" in self.cells else ("time",)
        texts = [self.cell(f"{side}_{column}").replace(",", ".") for column in columns]
        try:
            return sum(map(parse_time, texts), Fraction(0)) / len(texts)
        except ReelmatchError as error:
            raise DataError(f"{self.source}: {error}") from None


def labelled_rows(path: Path) -> Iterator[Row]:
    """The rows that have a label."""
    for source, cells in read_rows(path).items():
        if cells.get("label") != "":
            yield Row(source, cells)
