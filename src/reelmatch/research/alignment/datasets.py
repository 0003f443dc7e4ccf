"""From a config's data set to the examples that one seed trains, validates and tests on."""

import dataclasses
import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from reelmatch.aligners.baselines import drop_dtw
from reelmatch.aligners.neumatch.matching import CLIPS, LINES, matching_of_owners
from reelmatch.arrays import Floats
from reelmatch.files import PathLike
from reelmatch.library.store import Library
from reelmatch.research.alignment import hm
from reelmatch.research.alignment.config import AlignmentRun, DataSettings, Source
from reelmatch.research.alignment.examples import Example, check_alike, check_names
from reelmatch.research.alignment.features import Features
from reelmatch.research.alignment.formats import films, lsmdc, plain, stories, synthetic, yms
from reelmatch.research.alignment.splits import Split, split_by_group

PER_SEED = {"validation", "test", "folds", "variant", "one_to_many", "draws", "in_order"}
"""The settings that act after the data are read and encoded."""


@dataclasses.dataclass(frozen=True, eq=False)
class Corpus:
    """Encoded examples. Lines stay text for the paper's sentence encoder."""

    examples: list[Example]
    held_out: dict[str, list[Example]]
    features: str
    """What made the clips' vectors."""

    @cached_property
    def digest(self) -> str:
        """Changes with anything that training could see."""
        digest = hashlib.sha256()
        for example in self.examples:
            digest.update(repr((example.group, example.split, sorted(example.matching))).encode())
            for array in (*example.elements, example.line_lengths, example.clip_seconds):
                digest.update(repr(array.tolist()).encode() if array.dtype == object else array.tobytes())
        return digest.hexdigest()


@dataclasses.dataclass(frozen=True, eq=False)
class Dataset:
    pairs: Split
    """Before any HM variant is made of them: what the encoders are pre-trained on."""
    train: list[Example]
    validation: list[Example]
    tests: dict[str, list[Example]]
    """The test set under "", then the held-out sets."""


def read_corpus(run: AlignmentRun, *, keep_words: bool, library: Library | PathLike | None = None) -> Corpus:
    settings = run.dataset
    examples = _read(run, settings, library)
    held_out = {name: _read(run, source, library) for name, source in settings.held_out.items()}
    split_by_group(
        examples, 0, folds=settings.folds
    )  # A split that cannot be made is refused before encoding.
    features = settings.features if examples[0].elements[CLIPS].dtype == object else "arrays"
    features = "siglip" if settings.format == "films" else features
    store = Features(run.cache or run.out / "features.sqlite", settings.features, settings.frames_per_second)
    examples = _encoded(examples, store, keep_words)
    held_out = {name: _encoded(each, store, keep_words) for name, each in held_out.items()}
    check_alike([*examples, *(example for each in held_out.values() for example in each)])
    return Corpus(examples, held_out, features)


def _read(run: AlignmentRun, source: Source, library: Library | PathLike | None) -> list[Example]:
    settings, root = run.dataset, run.data or Path()
    path, videos = root / source.path, settings.features != "none"
    tested = [root / other.path for other in settings.held_out.values()] if source is settings else []
    readers: dict[str, Callable[[], list[Example]]] = {
        "plain": lambda: plain.read_plain(path),
        "films": lambda: films.read_films(path, Library.of(library)),
        "stories": lambda: stories.read_stories(path, text=source.text, crops=settings.crops, unlike=tested),
        "lsmdc": lambda: lsmdc.read_lsmdc(path, length=settings.length, videos=videos),
        "yms": lambda: yms.read_yms(path, level=settings.level, videos=videos),
        "three-sequences": lambda: synthetic.three_sequences(settings.size),
        "flashbacks": lambda: synthetic.flashbacks(settings.size),
    }
    examples = readers[settings.format]()
    check_names(examples, path)
    check_alike(examples)
    return (
        [_first_sequences(each, settings.sequences) for each in examples] if settings.sequences else examples
    )


def _first_sequences(example: Example, count: int) -> Example:
    slots = (slot[:count] for slot in example.matching)
    matching = frozenset(slot for slot in slots if sum(map(bool, slot)) > 1)
    return dataclasses.replace(example, elements=example.elements[:count], matching=matching)


def _encoded(examples: list[Example], store: Features, keep_words: bool) -> list[Example]:
    if keep_words and examples[0].elements[LINES].dtype != object:
        examples[0].refuse('encoders.kind = "paper" reads words, but its lines are vectors. Use "dense"')

    def encoded(stack: int, sequences: Sequence[Any]) -> Sequence[Any]:
        if sequences[0].dtype != object or (keep_words and stack == LINES):
            return sequences
        flat = np.concatenate(sequences).tolist()
        vectors: Floats = np.zeros((len(flat), 1), np.float32)
        if store.network != "none":
            vectors = store.of_clips(flat) if stack == CLIPS else store.of_lines(flat)
        return np.split(vectors, np.cumsum([len(each) for each in sequences[:-1]], dtype=int))

    columns = [encoded(*each) for each in enumerate(zip(*(e.elements for e in examples), strict=True))]
    return [dataclasses.replace(e, elements=tuple(own)) for e, *own in zip(examples, *columns, strict=True)]


def draw_dataset(corpus: Corpus, settings: DataSettings, seed: int) -> Dataset:
    split = split_by_group(
        corpus.examples, seed, validation=settings.validation, test=settings.test, folds=settings.folds
    )
    division = ("parts" if settings.format == "stories" else "random") if settings.one_to_many else "none"

    def drawn(examples: list[Example], *stream: int) -> list[Example]:
        if settings.variant == "as-is":
            return examples
        return hm.generate(
            examples, settings.variant, np.random.default_rng([seed, *stream]), division=division
        )

    draws = range(1 if settings.variant == "as-is" else settings.draws)
    train = [example for draw in draws for example in drawn(split.train, 0, draw)]
    validation = [example for draw in draws for example in drawn(split.validation, 1, draw)]
    if settings.in_order:
        train, validation = list(map(_in_order, train)), list(map(_in_order, validation))
    tests = {name: drawn(each, 2) for name, each in ({"": split.test} | corpus.held_out).items()}
    return Dataset(split, train, validation, tests)


def _in_order(example: Example) -> Example:
    """Keep the most matches that run in order."""
    if len(example.elements) != 2:
        example.refuse("dataset.in_order is for two sequences")
    owners = drop_dtw(np.where(example.truth, -1.0, 1.0), threshold=0, line_cost=0)
    return dataclasses.replace(example, matching=matching_of_owners(owners))
