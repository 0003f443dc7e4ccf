"""Fill a config's tables: every cell is a trial of the config with some changes, once for each seed."""

import re
from pathlib import Path

from reelmatch.aligners.neumatch.actions import Inventory
from reelmatch.files import PathLike
from reelmatch.library.store import Library
from reelmatch.progress import task
from reelmatch.research.alignment.config import AlignmentRun, TableSettings
from reelmatch.research.alignment.plots import plot_alignments
from reelmatch.research.alignment.study import Study, encoders_kind
from reelmatch.research.alignment.trials import Outcome, run_trial
from reelmatch.research.config import Config
from reelmatch.research.tables import Figure, Table

BASELINE_ROWS = {"MD": "md", "CTW": "ctw", "DTW": "dtw", "Drop-DTW": "drop-dtw"}

Cells = dict[tuple[str, str], AlignmentRun]
"""By column and row."""
Outcomes = dict[tuple[str, str], list[dict[str, Outcome]]]
"""By column and row; then for each seed, by test set."""


def evaluate_aligners(config: Config, *, library: Library | PathLike | None = None) -> list[Table]:
    """Train what is missing, and write plots to `out/plots`. Without tables, compare with the baselines."""
    run, study = config.read_as(AlignmentRun), Study(library)
    plans = [(each.title, _cells(config, each)) for each in run.tables or [_usual_table(run, study)]]
    for _, cells in plans:
        for cell in cells.values():
            num_sequences = len(study.corpus(cell).examples[0].elements)
            if cell.method == "neumatch" and not cell.checkpoint:
                Inventory.named(cell.model.actions, num_sequences=num_sequences)

    done: dict[tuple[str, int], dict[str, Outcome]] = {}
    tables = []
    for title, cells in plans:
        outcomes: Outcomes = {place: [] for place in cells}
        with task(title, len(run.seeds) * len(cells)) as advance:
            for seed in run.seeds:
                for place, cell in cells.items():
                    if (key := (repr(cell), seed)) not in done:
                        done[key] = run_trial(study, cell, seed)
                    outcomes[place].append(done[key])
                    advance(1)
        for test in next(iter(outcomes.values()))[0]:
            tested = f"{title}, tested on {test}" if test else title
            tables.append(_table(tested, outcomes, test))
            _plot(tested, outcomes, test, run.out / "plots")
    return tables


def _usual_table(run: AlignmentRun, study: Study) -> TableSettings:
    clips, lines = study.corpus(run).examples[0].elements[:2]
    comparable = encoders_kind(run) != "none" or clips.shape[1:] == lines.shape[1:] != (1,)
    methods = {"By length": "length"} | (BASELINE_ROWS if comparable else {}) | {"NeuMATCH": "neumatch"}
    chosen = {name: method for name, method in methods.items() if run.method in ("neumatch", method)}
    return TableSettings(
        title="Test set", rows={name: {"method": m} for name, m in (chosen or methods).items()}
    )


def _cells(config: Config, table: TableSettings) -> Cells:
    return {
        (column, row): config.changed(table.changes).changed(by_column).changed(by_row).read_as(AlignmentRun)
        for column, by_column in table.columns.items()
        for row, by_row in table.rows.items()
    }


def _table(title: str, outcomes: Outcomes, test: str) -> Table:
    header: dict[str, list[str]] = {}
    rows: dict[str, list[str | Figure]] = {}
    for (column, row), trials in outcomes.items():
        own = [trial[test] for trial in trials if test in trial]
        metrics = ("clips", own[0].line_metric if own else "lines")
        header.setdefault(column, [f"{column} {metric}".strip() for metric in metrics])
        figures = [Figure(tuple(o.clips for o in own)), Figure(tuple(o.lines for o in own))]
        rows.setdefault(row, [row]).extend(figures if own else ["", ""])
    return Table(
        title, ["Method", *(name for names in header.values() for name in names)], list(rows.values())
    )


def _plot(title: str, outcomes: Outcomes, test: str, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for column in dict.fromkeys(column for column, _ in outcomes):
        shown = {
            row: first[test].shown
            for (c, row), (first, *_) in outcomes.items()
            if c == column and test in first
        }
        if shown:
            name = f"{title}, {column}" if column else title
            stem = "-".join(re.findall(r"\w+", name.lower()))[-80:] or "plot"
            plot_alignments(shown, folder / f"{stem}.png", title=name)
