"""Tables of results, as `evaluate` gives them."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measure, taken once for each seed."""

    values: tuple[float, ...]
    digits: int = 1

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values)

    @property
    def spread(self) -> float:
        """The sample standard deviation; 0 for one seed."""
        return statistics.stdev(self.values) if len(self.values) > 1 else 0.0

    def __str__(self) -> str:
        mean = f"{self.mean:.{self.digits}f}"
        return f"{mean} ± {self.spread:.{self.digits}f}" if len(self.values) > 1 else mean


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Figure]]

    def __str__(self) -> str:
        """The table in Markdown, with columns that also line up in a terminal."""
        cells = [[str(cell).replace("|", "\\|") for cell in row] for row in [self.header, *self.rows]]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells]
        return "\n".join([f"### {self.title}", "", *lines])
