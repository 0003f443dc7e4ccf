"""Supplement B's two phases: the alignment network with the encoders fixed, then everything end to end."""

import dataclasses
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from random import Random

import torch

from reelmatch.aligners.neumatch.actions import Inventory, Move
from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.evidence import Evidence, evidence_of
from reelmatch.aligners.neumatch.network import Network
from reelmatch.aligners.neumatch.oracle import oracle
from reelmatch.research.alignment.config import AlignmentRun
from reelmatch.research.alignment.datasets import Dataset
from reelmatch.research.alignment.examples import Example
from reelmatch.research.alignment.fitting import Phase, fit
from reelmatch.research.alignment.lessons import Lesson, lesson_of
from reelmatch.research.alignment.model import NeuMatch, network_of
from reelmatch.research.alignment.pretraining import thawed


def encoded(example: Example, network: Network) -> Example:
    """The example as the network's encoders see it."""
    if network.design.encoders == "none":
        return example
    return dataclasses.replace(
        example, elements=tuple(network.encode(*each) for each in enumerate(example.elements))
    )


def evidence_about(example: Example, design: Design) -> Evidence:
    """For an example that has been through the encoders."""
    compares = design.inputs != "embeddings"
    if compares and len(example.elements) > 2:
        example.refuse('three sequences or more need model.inputs = "embeddings"')
    return evidence_of(example.sequences(comparable=compares), design, others=example.elements[2:])


_oracle = lru_cache(maxsize=1 << 13)(oracle)  # The ablations of a table all walk the same examples.


def true_moves(example: Example, inventory: Inventory, random: Random | None = None) -> list[Move]:
    moves = (oracle if random else _oracle)(example.matching, example.sizes, inventory, random=random)
    if moves is None:
        example.refuse(
            f"the actions {inventory} cannot make its alignment. Add to model.actions: "
            '"all" has every match in order, and "match-with-history" lets a clip go back'
        )
    return moves


def train_network(
    run: AlignmentRun, design: Design, dataset: Dataset, encoders: Network, *, seed: int, saved: Path
) -> Network:
    settings, random = run.training, Random(seed) if run.training.oracle == "random" else None

    def lessons_of(examples: Sequence[Example]) -> list[Lesson]:
        return [
            lesson_of(
                evidence_about(encoded(e, encoders), design),
                true_moves(e, design.inventory, random),
                design.inventory,
            )
            for e in examples
        ]

    def unencoded(lessons: Sequence[Lesson], examples: Sequence[Example]) -> list[Lesson]:
        return [
            dataclasses.replace(each, elements=e.elements) for each, e in zip(lessons, examples, strict=True)
        ]

    train, validation = lessons_of(dataset.train), lessons_of(dataset.validation)
    torch.manual_seed(seed)
    model = NeuMatch(design, run.model, train)
    phase = partial(Phase, batch_size=settings.batch_size, weight_decay=settings.weight_decay)
    phases = [
        phase(
            f"Training, seed {seed}",
            list(model.parameters()),
            model,
            train,
            validation,
            settings.epochs,
            settings.learning_rate,
        )
    ]
    if design.encoders != "none":
        model.encoders = thawed(encoders, run.encoders, design.num_sequences)
        if design.inputs == "embeddings" and settings.end_to_end_epochs:
            phases.append(
                phase(
                    f"Training end to end, seed {seed}",
                    list(model.parameters()),
                    partial(model, encode=True),
                    unencoded(train, dataset.train),
                    unencoded(validation, dataset.validation),
                    settings.end_to_end_epochs,
                    settings.end_to_end_learning_rate,
                )
            )
    fit(model, phases, settings, seed=seed, saved=saved)
    return network_of(model, design)
