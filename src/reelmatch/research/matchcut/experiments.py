"""Run both experiments: every setting that a config asks for, on every seed."""

import hashlib
import importlib
import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Floats, Ints
from reelmatch.errors import DataError, OutputError
from reelmatch.files import replacing
from reelmatch.matchcut.scorer import AGGREGATORS, Scorer
from reelmatch.progress import Advance, task
from reelmatch.research.matchcut import netflix
from reelmatch.research.matchcut.config import SEARCH_RANGES, MatchCutRun, MetricSettings
from reelmatch.research.matchcut.corpus import Corpus
from reelmatch.research.matchcut.pairs import SPLITS, Examples, average_precision
from reelmatch.research.matchcut.splits import split_of

VERSION = "1"
"""Part of the key of each kept result: change it whenever training changes."""
TRAIN, VALIDATION, TEST = range(3)


@dataclass(frozen=True)
class Setting:
    model: str
    aggregator: str | None = None
    metric: MetricSettings | None = None


@dataclass(frozen=True, eq=False)
class Outcome:
    encoder: str
    setting: Setting
    precisions: Floats
    """[num_seeds, 3]: average precision on the train, validation and test pairs."""

    @property
    def validation(self) -> float:
        return float(self.precisions[:, VALIDATION].mean())

    @property
    def test(self) -> float:
        """As the paper reports it: of the seed that did best on validation."""
        return float(self.precisions[self.precisions[:, VALIDATION].argmax(), TEST])


class Study:
    """One kind's labelled pairs, split, and what can be learned from them."""

    def __init__(self, run: MatchCutRun, corpus: Corpus, kind: str) -> None:
        assert corpus.embeddings
        self.run, self.kind, self.source = run, kind, corpus.embeddings
        pairs = corpus.pairs[kind]
        if run.random_negatives and corpus.netflix_folder:
            pairs = pairs + netflix.read_random_negatives(corpus.netflix_folder)
        self.examples = Examples(pairs)
        self.splits = split_of(self.examples, kind=kind)

    def chance(self, split: int) -> float:
        """The share of matches, which is what random scores give."""
        return float(self.examples.labels[self.splits == split].mean())

    def outcomes(self, *, reuse: bool) -> list[Outcome]:
        """Each result is kept under `run.out` as soon as it is known; with `reuse` it is not made twice."""
        run = self.run
        encoders = run.encoders or self.source.default_encoders()
        for encoder in encoders:
            self.source.check(encoder)
        settings = [
            Setting(model, aggregator)
            for model in run.models
            if model != "metric"
            for aggregator in run.aggregators
        ]
        metrics = list(self._metrics()) if "metric" in run.models else []
        fits = (len(settings) + bool(metrics)) * len(run.seeds) + (len(metrics) if run.search else 0)
        outcomes = []
        with task(f"Training {self.kind} scorers", len(encoders) * fits) as advance:
            for encoder in encoders:
                trials = _Trials(self, encoder)
                chosen = list(settings)
                if metrics:
                    chosen.append(trials.best_of(metrics, reuse=reuse, advance=advance))
                for setting in chosen:
                    rows = []
                    for seed in run.seeds:
                        rows.append(trials.precisions(setting, seed, reuse=reuse))
                        advance(1)
                    outcomes.append(Outcome(encoder, setting, np.array(rows)))
        return outcomes

    def _metrics(self) -> Iterator[Setting]:
        """The configured settings, then the search's draws, each log-uniform in the supplement's range."""
        given, random = self.run.metric_for(self.kind), np.random.default_rng(self.run.seeds[0])
        yield Setting("metric", metric=given)
        for _ in range(self.run.search):
            drawn = {
                name: float(np.exp(random.uniform(*np.log(ends)))) for name, ends in SEARCH_RANGES.items()
            }
            yield Setting("metric", metric=given.model_copy(update=drawn))

    def final_scorer(self, outcome: Outcome) -> Scorer:
        """The outcome's setting, fitted to all of the pairs."""
        trials = _Trials(self, outcome.encoder)
        return trials.fit(outcome.setting, np.arange(len(self.splits)), self.run.seeds[0])


class _Trials:
    """A study's shots under one encoder."""

    def __init__(self, study: Study, encoder: str) -> None:
        self.study, self.encoder = study, encoder
        self.rows, self.labels = study.examples.rows, study.examples.labels
        self.embeddings = study.source.read(encoder, study.examples.shots).astype(np.float32)
        self._data_digest = hashlib.sha256(VERSION.encode())
        for array in self.embeddings, self.rows, self.labels, study.splits:
            self._data_digest.update(array.tobytes())

    def best_of(self, settings: list[Setting], *, reuse: bool, advance: Advance) -> Setting:
        """The setting that does best on validation, on the first seed."""
        merits = []
        for setting in settings if len(settings) > 1 else ():
            merits.append(self.precisions(setting, self.study.run.seeds[0], reuse=reuse)[VALIDATION])
            advance(1)
        return settings[int(np.argmax(merits or [0]))]

    def precisions(self, setting: Setting, seed: int, *, reuse: bool) -> list[float]:
        """Fit to the training pairs, and give the average precision on each split."""
        digest = self._data_digest.copy()
        digest.update(repr((setting, seed)).encode())
        kept = self.study.run.out / "results" / f"{digest.hexdigest()[:32]}.json"
        if reuse:
            with suppress(OSError, ValueError, LookupError, TypeError):
                return [float(json.loads(kept.read_text())[split]) for split in SPLITS]
        parts = [np.flatnonzero(self.study.splits == split) for split in (TRAIN, VALIDATION, TEST)]
        scorer = self.fit(
            setting, parts[TRAIN] if setting.metric else self._resample(parts[TRAIN], seed), seed
        )
        precisions = [
            average_precision(self.labels[part], scorer.score(*self.embeddings[self.rows[part].T]))
            for part in parts
        ]
        try:
            kept.parent.mkdir(parents=True, exist_ok=True)
            with replacing(kept) as partial:
                partial.write_text(json.dumps(dict(zip(SPLITS, precisions, strict=True))))
        except OSError as error:
            raise OutputError(f"Cannot write to {kept.parent}: {error.strerror}.") from error
        return precisions

    def _resample(self, pairs: Ints, seed: int) -> Ints:
        """Experiment 1's seeds are bootstrap samples. One that lacks either label is drawn again."""
        random = np.random.default_rng(seed)
        while True:
            drawn = random.choice(pairs, len(pairs))
            if self.labels[drawn].any() and not self.labels[drawn].all():
                return drawn

    def fit(self, setting: Setting, pairs: Ints, seed: int) -> Scorer:
        rows, labels = self.rows[pairs], self.labels[pairs]
        if setting.aggregator:
            x = AGGREGATORS[setting.aggregator](*self.embeddings[rows.T])
        else:
            x = self.embeddings[rows.ravel()]
        centre, spread = x.mean(axis=0, dtype=np.float64).astype(np.float32), x.std(axis=0)
        scale = np.where(np.ptp(x, axis=0) > 0, np.maximum(spread, 1e-12), 1).astype(np.float32)
        if setting.metric:
            from reelmatch.research.matchcut.metric import fit_metric

            matched = (x.reshape(len(rows), 2, -1)[labels].reshape(-1, x.shape[1]) - centre) / scale
            arrays = fit_metric(matched, setting.metric, seed=seed)
        else:
            from reelmatch.research.matchcut.classifiers import arrays_of, fit_classifier

            arrays = arrays_of(fit_classifier(setting.model, (x - centre) / scale, labels, seed=seed))
        encoder = self.study.source.name_in_scorer(self.encoder)
        return Scorer(
            self.study.kind, encoder, setting.aggregator, arrays | {"centre": centre, "scale": scale}
        )


def import_trainers(run: MatchCutRun) -> None:
    """Find out that a learning library is missing before footage is indexed, not after."""
    for module in {"metric" if model == "metric" else "classifiers" for model in run.models}:
        importlib.import_module(f"{__package__}.{module}")


def studies(run: MatchCutRun, corpus: Corpus) -> list[Study]:
    """One for each kind. A kind that was not asked for by name is passed over if it has too few labels."""
    ready, refusals = [], []
    for kind in corpus.pairs:
        try:
            ready.append(Study(run, corpus, kind))
        except DataError as refusal:
            refusals.append(refusal)
    if refusals and (run.kinds or not ready):
        raise refusals[0]
    for skipped in refusals:
        logging.getLogger("reelmatch").warning("%s", skipped)
    return ready
