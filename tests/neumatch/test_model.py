"""The batched model against the step-by-step reference, and decoding against listing every path."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from reelmatch.aligners.neumatch.actions import POP_CLIP, POP_SENTENCE, Move
from reelmatch.aligners.neumatch.decoding import Path, beam_search, greedy
from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.evidence import Comparisons
from reelmatch.aligners.neumatch.network import Workspace
from reelmatch.aligners.sequences import Sequences
from reelmatch.arrays import unit
from reelmatch.research.alignment.model import network_of
from tests.neumatch.reference import random_embeddings, random_moves, step_by_step_loss, untrained

DESIGNS = [
    Design(("one-to-one",)),
    Design(("one-to-many",), positional=False),
    Design(("all",)),
    Design(("all", "match-with-history", "match-sentence-with-history")),
    Design(("match-retain", "match-with-history"), num_sequences=3),
    Design(without=("action-stack",)),
    Design(without=("matched-stack",)),
    Design(without=("action-stack", "matched-stack")),
    Design(without=("input-lstms",)),
    Design(inputs="similarities"),
    Design(inputs="lattice"),
]


def evidence_for(design, sizes, rng):
    if design.inputs == "embeddings":
        return random_embeddings(design, sizes, rng)
    clips, lines = (unit(rng.normal(size=(size, 64))) for size in sizes)
    lengths, seconds = rng.uniform(20, 80, len(lines)), rng.uniform(1, 2, len(clips))
    return Comparisons(Sequences(lines, clips, lengths, seconds, rng.random(len(clips)) < 0.5), design)


def batch(design, shapes, seed=0):
    rng = np.random.default_rng(seed)
    shapes = [sizes[: design.num_sequences] for sizes in shapes]
    evidences = [evidence_for(design, sizes, rng) for sizes in shapes]
    walks = [random_moves(design.inventory, sizes, rng) for sizes in shapes]
    return *untrained(design, evidences, walks, seed), evidences, walks


def every_path(policy, path):
    if path.state.done:
        return [path]
    following = [path.then(policy, *choice) for choice in policy.choices(path.state, path.memory)]
    return [end for each in following for end in every_path(policy, each)]


@pytest.mark.parametrize("design", DESIGNS, ids=range(len(DESIGNS)))
def test_a_batch_has_the_loss_and_the_gradients_of_the_loop(design):
    model, lessons, evidences, walks = batch(design, [(9, 6, 7), (1, 1, 1), (12, 4, 5), (6, 6, 2), (8, 8, 8)])
    batched = model(lessons)
    looped = sum(step_by_step_loss(model, *each) for each in zip(evidences, walks, strict=True))
    looped = looped / sum(map(len, walks))
    assert batched.item() == pytest.approx(looped.item(), rel=1e-5)
    gradients = [torch.autograd.grad(loss, list(model.parameters())) for loss in (batched, looped)]
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-5)


def test_reading_sequences_in_groups_changes_nothing(monkeypatch):
    model, lessons, _, _ = batch(Design(), [(9, 6), (1, 1), (12, 4), (6, 6), (8, 8)])
    together = model(lessons).item()
    monkeypatch.setattr("reelmatch.research.alignment.model.WIDE", 1)
    monkeypatch.setattr("reelmatch.research.alignment.model.GROUP", 2)
    assert model(lessons).item() == pytest.approx(together)


def test_a_batch_may_have_no_match_at_all():
    design, walk = Design(), [Move(POP_CLIP), Move(POP_SENTENCE)]
    evidence = random_embeddings(design, (1, 1), np.random.default_rng(0))
    model, lessons = untrained(design, [evidence], [walk])
    assert model(lessons).item() == pytest.approx(step_by_step_loss(model, evidence, walk).item() / 2)


@pytest.mark.parametrize("design", DESIGNS, ids=range(len(DESIGNS)))
def test_numpy_gives_a_path_the_probability_that_pytorch_does(design):
    model, lessons, [evidence], [walk] = batch(design, [(14, 9, 8)], seed=1)
    policy = Workspace(network_of(model, design), evidence)
    path = Path(0.0, (), *policy.start())
    for move in walk:
        [gain] = [gain for gain, each in policy.choices(path.state, path.memory) if each == move]
        path = path.then(policy, gain, move)
    assert -path.log_probability / len(walk) == pytest.approx(model(lessons).item(), rel=1e-4)


@settings(max_examples=30)
@given(st.sampled_from(DESIGNS[:5]), st.integers(0, 1000), st.integers(1, 8), st.integers(0, 6))
def test_a_beam_of_one_is_greedy(design, seed, num_lines, extra):
    model, _, [evidence], _ = batch(design, [(num_lines + extra, num_lines, 4)], seed)
    policy = Workspace(network_of(model, design), evidence)
    assert beam_search(policy, width=1)[:2] == greedy(policy)[:2]


@pytest.mark.parametrize("design", DESIGNS[:5], ids=range(5))
def test_a_wide_beam_is_exhaustive_search(design):
    greedy_fell_short = []
    for seed in range(16):
        sizes = (2, 1, 1) if design.num_sequences == 3 else (6, 3) if design is DESIGNS[0] else (3, 2)
        model, _, [evidence], _ = batch(design, [sizes], seed)
        policy = Workspace(network_of(model, design), evidence)
        paths = every_path(policy, Path(0.0, (), *policy.start()))
        best = max(paths, key=lambda path: path.log_probability)
        assert sum(np.exp(path.log_probability) for path in paths) == pytest.approx(1, abs=1e-4)
        assert beam_search(policy, width=len(paths)).moves == best.moves
        greedy_fell_short.append(greedy(policy).moves != best.moves)
    assert any(greedy_fell_short)
