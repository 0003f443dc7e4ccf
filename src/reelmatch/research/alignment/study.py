"""What a run's folder holds: data that are read once, and models that are trained once."""

import dataclasses
import hashlib
from collections.abc import Callable
from pathlib import Path

from reelmatch.aligners.neumatch.checkpoint import load_network, save_network
from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.network import Network
from reelmatch.errors import DataError, OutputError
from reelmatch.files import PathLike
from reelmatch.library.store import Library
from reelmatch.research.alignment.config import AlignmentRun
from reelmatch.research.alignment.datasets import PER_SEED, Corpus, Dataset, draw_dataset, read_corpus
from reelmatch.research.alignment.features import file_digest
from reelmatch.research.alignment.pretraining import pretrain
from reelmatch.research.alignment.training import train_network, true_moves


def encoders_kind(run: AlignmentRun) -> str:
    return load_network(run.checkpoint)[0].design.encoders if run.checkpoint else run.encoders.kind


class Study:
    """Every model is kept under a fingerprint of its data, settings and seed, so none is served stale."""

    def __init__(self, library: Library | PathLike | None = None) -> None:
        self._library = library
        self._corpora: dict[str, Corpus] = {}
        self._drawn: tuple[object, Dataset] | None = None

    def corpus(self, run: AlignmentRun) -> Corpus:
        kind = encoders_kind(run)
        key = repr((run.data, run.dataset.model_dump(exclude=PER_SEED), kind == "paper"))
        if key not in self._corpora:
            self._corpora[key] = read_corpus(run, keep_words=kind == "paper", library=self._library)
        return self._corpora[key]

    def dataset(self, run: AlignmentRun, seed: int) -> Dataset:
        key = (self.corpus(run), run.dataset, seed)
        if self._drawn is None or self._drawn[0] != key:
            self._drawn = key, draw_dataset(*key)
        return self._drawn[1]

    def encoders(self, run: AlignmentRun, seed: int) -> Network:
        """Pre-trained, and shared by the baselines and by every model of the same split."""
        if run.checkpoint:
            return self._given(run.checkpoint, run, seed)
        if run.encoders.kind == "none":
            return Network(Design(), {})
        split = run.dataset.model_dump(include={"validation", "test", "folds"})
        name = self._fingerprint(run, seed, split, run.training.patience, run.training.gradient_clip)
        pairs = self.dataset(run, seed).pairs
        return _kept(
            run.out / "models" / f"encoders-{name}",
            lambda saved: pretrain(run, pairs, seed=seed, saved=saved),
        )

    def _given(self, checkpoint: Path, run: AlignmentRun, seed: int) -> Network:
        network, notes = load_network(checkpoint)
        if notes.get("data") == self.corpus(run).digest and notes["split"] != self.split_name(run, seed):
            raise DataError(
                f"{checkpoint} was trained on part of this test set. "
                f"Split the data as then, with seed {notes['seed']}."
            )
        return network

    def split_name(self, run: AlignmentRun, seed: int) -> str:
        groups = sorted({example.group for example in self.dataset(run, seed).pairs.test})
        return hashlib.sha256(repr(groups).encode()).hexdigest()

    def network(self, run: AlignmentRun, seed: int) -> Network:
        if run.checkpoint:
            return self._given(run.checkpoint, run, seed)
        corpus, dataset = self.corpus(run), self.dataset(run, seed)
        chosen = run.model.model_dump(include={"actions", "inputs", "without", "positional"})
        design = Design(**chosen, num_sequences=len(corpus.examples[0].elements), features=corpus.features)

        def trained(saved: Path) -> Network:
            for example in dataset.train + dataset.validation:  # Refuse bad truth before pre-training.
                true_moves(example, design.inventory)
            encoders = self.encoders(run, seed)
            whole = dataclasses.replace(
                design, encoders=run.encoders.kind, vocabulary=encoders.design.vocabulary
            )
            return train_network(run, whole, dataset, encoders, seed=seed, saved=saved)

        return _kept(self.model_path(run, seed), trained)

    def model_path(self, run: AlignmentRun, seed: int) -> Path:
        """Without its suffix."""
        drawn, training = (
            run.dataset.model_dump(include=PER_SEED),
            run.training.model_dump(exclude={"device"}),
        )
        return run.out / "models" / self._fingerprint(run, seed, drawn, run.model, training)

    def _fingerprint(self, run: AlignmentRun, *settings: object) -> str:
        glove = run.encoders.glove
        if glove and not glove.is_file():
            raise DataError(f"There is no GloVe file {glove}.")
        encoders = run.encoders.model_dump(exclude={"glove"}), glove and file_digest(glove)
        return hashlib.sha256(repr((self.corpus(run).digest, encoders, settings)).encode()).hexdigest()[:16]


def _kept(stem: Path, train: Callable[[Path], Network]) -> Network:
    path, unfinished = stem.with_suffix(".safetensors"), stem.with_suffix(".resume")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        save_network(train(unfinished), path)
        unfinished.unlink(missing_ok=True)
    return load_network(path)[0]


def train_aligners(
    run: AlignmentRun, *, resume: bool = False, library: Library | PathLike | None = None
) -> list[Path]:
    """Write `run.out/seed-N.safetensors` for each seed, and return the files."""
    if run.method != "neumatch" or run.checkpoint:
        raise DataError("There is nothing to train: the config names a baseline or a checkpoint.")
    paths = [run.out / f"seed-{seed}.safetensors" for seed in run.seeds]
    if not resume and (found := next(filter(Path.exists, [*paths, *run.out.glob("models/*.resume")]), None)):
        raise OutputError(
            f"{found} is from an earlier run. Give --resume to go on with it, or another --out."
        )
    study = Study(library)
    names = [study.model_path(run, seed).name for seed in run.seeds]
    for path, name in zip(paths, names, strict=True):
        if path.exists() and load_network(path)[1].get("fingerprint") != name:
            raise OutputError(f"{path} was trained on other data or settings. Give another --out.")
    for seed, path, name in zip(run.seeds, paths, names, strict=True):
        network = study.network(run, seed)
        design = dataclasses.replace(network.design, beam=run.beam)
        notes = {"data": study.corpus(run).digest, "split": study.split_name(run, seed), "seed": str(seed)}
        save_network(dataclasses.replace(network, design=design), path, fingerprint=name, **notes)
    return paths
