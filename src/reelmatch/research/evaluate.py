"""`reelmatch evaluate`."""

from collections.abc import Mapping, Sequence
from typing import Any

from reelmatch.errors import needs_extra
from reelmatch.files import PathLike
from reelmatch.library.store import Library
from reelmatch.research.config import ConfigSource, Run, open_config, ready_run
from reelmatch.research.tables import Table, write_tables


def evaluate(
    config: ConfigSource,
    *,
    data: PathLike | None = None,
    out: PathLike | None = None,
    seeds: Sequence[int] | None = None,
    changes: Mapping[str, Any] | None = None,
    library: Library | PathLike | None = None,
) -> list[Table]:
    """Measure models and baselines, training whatever is missing, and return the tables.

    The arguments are those of `train`. The tables also go to `tables.md` and `tables.json` in `out`.
    """
    opened = open_config(config, data=data, out=out, seeds=seeds, changes=changes)
    run: Run
    with needs_extra("train", "Evaluating"):
        if opened.task == "match-cuts":
            from reelmatch.research.matchcut.config import MatchCutRun
            from reelmatch.research.matchcut.evaluate import evaluate_scorers

            run = ready_run(opened, MatchCutRun)
            tables = evaluate_scorers(run, library=library)
        else:
            from reelmatch.research.alignment.config import AlignmentRun

            run = ready_run(opened, AlignmentRun)  # A bad config is refused before PyTorch is loaded.

            from reelmatch.research.alignment.evaluation import evaluate_aligners

            tables = evaluate_aligners(opened, library=library)
    write_tables(tables, run.out)
    return tables
