"""`reelmatch evaluate` for match cuts: the paper's tables, on its data or on the user's."""

import logging

from reelmatch.files import PathLike
from reelmatch.library.store import Library
from reelmatch.research.matchcut import netflix
from reelmatch.research.matchcut.config import SEARCH_RANGES, MatchCutRun
from reelmatch.research.matchcut.corpus import open_corpus
from reelmatch.research.matchcut.experiments import Outcome, Study, import_trainers, studies
from reelmatch.research.matchcut.label_tables import figure, heuristic_tables, label_table
from reelmatch.research.matchcut.pairs import SPLITS
from reelmatch.research.tables import Figure, Table


def evaluate_scorers(run: MatchCutRun, *, library: Library | PathLike | None = None) -> list[Table]:
    """Tables of the labels, of the heuristics, and of each setting. What `train` has tried is reused."""
    import_trainers(run)
    corpus = open_corpus(run, library)
    tables, published = [label_table(corpus.pairs)], {}
    if corpus.netflix_folder:
        tables += heuristic_tables(corpus.netflix_folder, corpus.pairs)
        published = netflix.read_published(corpus.netflix_folder)
    if not run.models:
        return tables
    if corpus.embeddings is None:
        logging.getLogger("reelmatch").warning("%s has no embeddings folder: no model was trained.", run.data)
        return tables
    for study in studies(run, corpus):
        outcomes = study.outcomes(reuse=True)
        if classifiers := [outcome for outcome in outcomes if not outcome.setting.metric]:
            tables.append(_table("Experiment 1", ["model", "aggregator"], study, classifiers, published))
        if metrics := [outcome for outcome in outcomes if outcome.setting.metric]:
            tables.append(_table("Experiment 2", list(SEARCH_RANGES), study, metrics, published))
    return tables


def _table(
    title: str,
    columns: list[str],
    study: Study,
    outcomes: list[Outcome],
    published: dict[tuple[str, ...], str],
) -> Table:
    header = ["encoder", *columns, *(f"{split} AP" for split in SPLITS), "test AP of the best seed"]
    header += ["published"] * bool(published)
    rows = [["chance", *[""] * len(columns), *(figure(study.chance(split)) for split in range(3)), "", ""]]
    for outcome in outcomes:
        setting = outcome.setting
        names = [setting.model, setting.aggregator or ""]
        theirs = published.get((study.kind, outcome.encoder, *names), "")
        if setting.metric:
            names = [f"{getattr(setting.metric, column):.4g}" for column in columns]
        figures = [Figure(tuple(seeds), digits=3) for seeds in outcome.precisions.T.tolist()]
        rows.append([outcome.encoder, *names, *figures, figure(outcome.test), theirs])
    return Table(f"{title}: {study.kind}", header, [row[: len(header)] for row in rows])
