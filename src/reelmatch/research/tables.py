"""Tables of results, as `evaluate` gives them."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reelmatch.files import replacing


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


def markdown_of(tables: Sequence[Table]) -> str:
    return "\n\n".join(map(str, tables))


def write_tables(tables: Sequence[Table], folder: Path) -> None:
    """As `tables.md`, and as `tables.json`, which also has each seed's value."""

    def record(value: Table | Figure) -> dict[str, object]:
        if isinstance(value, Table):
            return vars(value)
        return {"mean": value.mean, "spread": value.spread, "values": value.values}

    texts = {"tables.md": markdown_of(tables), "tables.json": json.dumps(tables, default=record, indent=1)}
    for name, text in texts.items():
        with replacing(folder / name) as partial:
            partial.write_text(text + "\n", "utf-8")
