"""Train the NeuMATCH weights that ship in the package, or score the recipe with each film left out.

    python -m training.neumatch ../shared/data/films
    python -m training.neumatch ../shared/data/films --leave-out

The data are ten model-labelled texts of four open films by the Blender Foundation. The network reads
similarities, lengths and the lattice's probabilities. It must learn how far to trust the lattice on a film
that is new to it, so each film's probabilities come from lattice weights that were fitted without that film.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch

from benchmarks.films import Text, load_texts
from benchmarks.process import print_table
from reelmatch.aligners.decide import spans_of_owners
from reelmatch.aligners.learned import Weights
from reelmatch.aligners.methods import BASELINES, aligner_named
from reelmatch.aligners.neumatch.actions import (
    MATCH_RETAIN_SENTENCE,
    POP_CLIP,
    POP_SENTENCE,
    Move,
    State,
    replay,
)
from reelmatch.aligners.neumatch.aligner import SHIPPED
from reelmatch.aligners.neumatch.checkpoint import save_network
from reelmatch.aligners.neumatch.decoding import greedy
from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.evidence import Comparisons, LatticeOpinion
from reelmatch.aligners.neumatch.matching import owners_of
from reelmatch.aligners.neumatch.network import Network, Workspace
from reelmatch.aligners.plain import plain_lattice, running_total
from reelmatch.aligners.sequences import Sequences
from reelmatch.arrays import Floats, Ints
from reelmatch.research.alignment.config import ModelSettings, TrainingSettings
from reelmatch.research.alignment.examples import owners_by_overlap
from reelmatch.research.alignment.fitting import Phase, fit
from reelmatch.research.alignment.lessons import Lesson, lesson_of
from reelmatch.research.alignment.model import NeuMatch, network_of
from training import lattice

DESIGN = Design(("one-to-many",), inputs="lattice", features="siglip")
SIZES = ModelSettings(stack_size=8, matched_size=8, hidden_size=32)
EPOCHS, LEARNING_RATE, BATCH_SIZE, WEIGHT_DECAY = 12, 0.005, 8, 0.03

LatticeWithout = Callable[[frozenset[str]], Weights]


def best_move(state: State, owners: Ints) -> Move:
    """A dynamic oracle: the best move from any state, even one that earlier mistakes led to."""
    clip, line = state.tops
    if clip == len(owners) or owners[clip] > line:
        return Move(POP_SENTENCE)
    return Move(MATCH_RETAIN_SENTENCE if owners[clip] == line else POP_CLIP)


def walk(owners: Ints, sizes: Sequence[int]) -> list[Move]:
    state, moves = State.initial(sizes), []
    while not state.done:
        moves.append(best_move(state, owners))
        state = state.after(moves[-1])
    return moves


def lessons_of(sequences: Sequences, truth: Floats, weights: Weights) -> Iterator[Lesson]:
    """On the true path the network would never learn to recover, so it is led along two lattices' paths."""
    edges = running_total(sequences.clip_seconds)
    owners = owners_by_overlap(np.column_stack([edges[:-1], edges[1:]]), [[span] for span in truth])
    evidence, sizes = Comparisons(sequences, DESIGN, lattice=weights), (len(owners), len(truth))
    for followed in (LatticeOpinion(sequences, weights).owners[:-1], plain_lattice(sequences)):
        moves = walk(followed, sizes)
        wanted = [best_move(state, owners) for state in replay(sizes, moves)[:-1]]
        yield lesson_of(evidence, moves, DESIGN.inventory, wanted=wanted)


def train(
    texts: Sequence[Text], without: LatticeWithout, *, left_out: frozenset[str] = frozenset()
) -> Network:
    rng = np.random.default_rng(0)
    lessons = [
        lesson
        for text in texts
        if text.film_name not in left_out
        for reading, truth in [(text.reading, text.truth), *lattice.variants(text, rng)]
        for lesson in lessons_of(reading.sequences, truth, without(left_out | {text.film_name}))
    ]
    torch.manual_seed(0)
    model = NeuMatch(DESIGN, SIZES, lessons)
    # No film can be spared to stop early on: the weight decay does that job.
    phase = Phase(
        "Training",
        list(model.parameters()),
        model,
        lessons,
        lessons,
        EPOCHS,
        LEARNING_RATE,
        BATCH_SIZE,
        WEIGHT_DECAY,
    )
    with tempfile.TemporaryDirectory() as folder:
        fit(
            model,
            [phase],
            TrainingSettings(patience=EPOCHS, device="cpu"),
            seed=0,
            saved=Path(folder) / "unfinished",
        )
    return network_of(model, DESIGN)


def scores_left_out(texts: Sequence[Text], without: LatticeWithout) -> Iterator[tuple[str, list[float]]]:
    """Shot accuracy and line IoU of NeuMATCH, then of the lattice that it reads. The film is new to both."""
    for film in dict.fromkeys(text.film_name for text in texts):
        network, weights = train(texts, without, left_out=frozenset([film])), without(frozenset([film]))
        for text in (text for text in texts if text.film_name == film):
            sequences = text.reading.sequences
            path = greedy(Workspace(network, Comparisons(sequences, DESIGN, lattice=weights)))
            answers = (
                owners_of(path.state.matching, len(sequences.clips)),
                LatticeOpinion(sequences, weights).owners[:-1],
            )
            yield (
                f"{film} {text.name}",
                [s for each in answers for s in text.score(spans_of_owners(each, sequences))],
            )


def baseline_rows(texts: Sequence[Text]) -> Iterator[list[str]]:
    for name in ("length", *BASELINES):
        aligner, scores = aligner_named(name), []
        for text in texts:
            sequences = text.reading.sequences
            scores.append(text.score(spans_of_owners(aligner(sequences), sequences)))
        yield [name, *(f"{score:.1f}" for score in np.mean(scores, axis=0))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("films", type=Path)
    parser.add_argument("--leave-out", action="store_true", help="print scores, and write nothing")
    arguments = parser.parse_args()
    texts = load_texts(arguments.films)
    examples = lattice.examples_of(texts)

    @cache
    def without(films: frozenset[str]) -> Weights:
        return lattice.fit([example for example in examples if example.film_name not in films])

    if arguments.leave_out:
        scores = dict(scores_left_out(texts, without))
        scores["mean"] = np.mean(list(scores.values()), axis=0)
        header = ["Text", "shot accuracy", "line IoU", "its lattice: shot accuracy", "line IoU"]
        print_table(header, ([name, *(f"{score:.1f}" for score in row)] for name, row in scores.items()))
        print_table(["Baseline", "shot accuracy", "line IoU"], baseline_rows(texts))
    else:
        SHIPPED.parent.mkdir(exist_ok=True)
        save_network(train(texts, without), SHIPPED)


if __name__ == "__main__":
    main()
