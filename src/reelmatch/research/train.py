"""`reelmatch train`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from reelmatch.errors import needs_extra
from reelmatch.files import PathLike
from reelmatch.library.store import Library
from reelmatch.research.config import ConfigSource, open_config, ready_run


def train(
    config: ConfigSource,
    *,
    data: PathLike | None = None,
    out: PathLike | None = None,
    seeds: Sequence[int] | None = None,
    changes: Mapping[str, Any] | None = None,
    resume: bool = False,
    library: Library | PathLike | None = None,
) -> list[Path]:
    """Train NeuMATCH, or a scorer of match cuts, and return the checkpoints.

    `config` is a TOML file, or a mapping of the same shape. `data`, `out` and `seeds` replace those keys of
    it, and `changes` replace any others, as in `{"training.epochs": 5}`. `resume` goes on with an
    interrupted run.
    """
    opened = open_config(config, data=data, out=out, seeds=seeds, changes=changes)
    with needs_extra("train", "Training"):
        if opened.task == "match-cuts":
            from reelmatch.research.matchcut.config import MatchCutRun
            from reelmatch.research.matchcut.train import train_scorer

            return train_scorer(ready_run(opened, MatchCutRun), resume=resume, library=library)

        from reelmatch.research.alignment.config import AlignmentRun

        run = ready_run(opened, AlignmentRun)  # A bad config is refused before PyTorch is loaded.

        from reelmatch.research.alignment.study import train_aligners

        return train_aligners(run, resume=resume, library=library)
