"""`reelmatch train` for match cuts: fit a scorer to labelled pairs."""

import logging
import re
from pathlib import Path

from reelmatch.errors import DataError
from reelmatch.files import PathLike
from reelmatch.library.store import Library
from reelmatch.research.matchcut.config import MatchCutRun
from reelmatch.research.matchcut.corpus import open_corpus
from reelmatch.research.matchcut.experiments import TEST, import_trainers, studies


def train_scorer(
    run: MatchCutRun, *, resume: bool = False, library: Library | PathLike | None = None
) -> list[Path]:
    """Write `run.out/KIND.scorer` for each kind of match cut, and return the files.

    Every setting is tried on the training films. The best on the validation films is then fitted to all of
    the pairs. With `resume`, settings that an earlier run tried on the same data are not tried again.
    """
    if not run.models:
        raise DataError("models is empty, so there is nothing to train.")
    import_trainers(run)
    corpus = open_corpus(run, library)
    if corpus.embeddings is None:
        raise DataError(
            f"{run.data} has no embeddings folder. Set embeddings to where the authors' files are."
        )
    written, messages = [], logging.getLogger("reelmatch")
    for study in studies(run, corpus):
        best = max(study.outcomes(reuse=resume), key=lambda outcome: outcome.validation)
        written.append(run.out / (re.sub(r"\W", "-", study.kind) + ".scorer"))
        study.final_scorer(best).save(written[-1])
        name = ", ".join(filter(None, [best.encoder, best.setting.model, best.setting.aggregator]))
        chance = study.chance(TEST)
        tested = study.examples.labels[study.splits == TEST]
        messages.info(
            f"{study.kind}: chose {name}. On {len(tested)} test pairs with {tested.sum()} matches, "
            f"its average precision is {best.test:.3f}; chance is {chance:.3f}."
        )
        if best.test <= chance:
            messages.warning("%s did no better than chance. Label more pairs before you use it.", written[-1])
    return written
