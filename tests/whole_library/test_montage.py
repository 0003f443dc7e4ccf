"""The rough cut's solver, on arrays."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.arrays import unit
from reelmatch.matchcut.montage.context import context_of
from reelmatch.matchcut.montage.covers import MOMENTS, SHORTEST_CLIP, Offer
from reelmatch.matchcut.montage.path import Choices, best_path
from reelmatch.matchcut.montage.solve import lay_shots


def worth_of(lines, covers):
    shots = [
        shot for line, cover in zip(lines, covers, strict=True) for shot in line.shots[cover] if shot >= 0
    ]
    total, left = 0, 0
    for line, cover in zip(lines, covers, strict=True):
        total += line.joins[left, line.enters[cover]] + line.value[cover]
        left = line.leaves[cover]
    return total if len(set(shots)) == len(shots) else -np.inf


@given(st.integers(1, 4), st.integers(2, 7), st.integers(0, 10**6))
def test_the_path_is_the_best_of_all_that_play_no_shot_twice(num_lines, num_shots, seed):
    rng = np.random.default_rng(seed)
    lines = []
    for line in range(num_lines):
        shots = np.array([rng.permutation(num_shots)[:2] for _ in range(5)])
        shots[0], shots[1:3, 1] = -1, -1
        enters, leaves = rng.integers(0, 3, (2, 5))
        leaves[0] = 2
        lines.append(
            Choices(shots, rng.uniform(0, 3, 5), enters, leaves, rng.normal(size=(3 if line else 1, 3)))
        )
    best = max(worth_of(lines, covers) for covers in product(range(5), repeat=num_lines))
    path = best_path(lines)
    assert worth_of(lines, path.covers) == pytest.approx(best) == path.value
    assert path.bound >= best - 1e-9


def offer(shots, worth, *, seconds=None, duration=4.0, shows=None):
    seconds = np.minimum(np.full(len(shots), duration) if seconds is None else seconds, duration)
    shows = np.ones(len(shots), bool) if shows is None else np.array(shows, bool)
    return Offer(duration, np.array(shots, int), seconds, seconds / 2, np.array(worth, float), shows)


def played(offers, smooth=lambda a, b: 0, join_weight=1.0):
    def smoothness(outgoing, incoming):
        a, b = (offers[line].shots.repeat(MOMENTS) for line in (outgoing, incoming))
        return np.zeros((len(a), len(b))) + smooth(a[:, None], b)

    laid = lay_shots(offers, smoothness, join_weight=join_weight)
    return [
        (each.shots[places].tolist(), seconds) for each, (places, seconds) in zip(offers, laid, strict=True)
    ]


def test_a_line_gives_way_to_one_that_needs_its_shot_more():
    assert [shots for shots, _ in played([offer([0, 1], [5, 4.9]), offer([0, 2], [5, 2])])] == [[1], [0]]


def test_a_match_cut_decides_between_near_equals_but_not_against_the_text():
    def into_2(outgoing, incoming):
        return 0.7 * (incoming == 2)

    assert played([offer([0], [5]), offer([1, 2], [5, 4.9])], into_2)[1][0] == [2]
    assert played([offer([0], [5]), offer([1, 2], [5, 4.9])], into_2, join_weight=0)[1][0] == [1]
    assert played([offer([0], [5]), offer([1, 2], [5, 2])], into_2)[1][0] == [1]


def test_fillers_never_stand_alone():
    lines = played([offer([0], [9]), offer([0, 1], [5, 4], shows=[True, False]), offer([], [])])
    assert [shots for shots, _ in lines] == [[0], [], []]


@given(st.lists(st.floats(1, 12), min_size=1, max_size=4), st.integers(0, 10**6))
def test_lines_are_filled_exactly_with_no_flash_and_no_shot_twice(durations, seed):
    rng = np.random.default_rng(seed)
    lengths, offers = rng.uniform(1, 6, 40), []
    for duration in durations:
        shots = rng.permutation(40)[:24]
        offers.append(
            offer(shots, np.sort(rng.uniform(3, 6, 24))[::-1], seconds=lengths[shots], duration=duration)
        )
    lines = played(offers, lambda a, b: np.sin(a * 7 + b * 3) / 2)
    every = [shot for shots, _ in lines for shot in shots]
    assert len(every) == len(set(every))
    for duration, (shots, seconds) in zip(durations, lines, strict=True):
        assert seconds.sum() == pytest.approx(duration)
        assert (seconds >= SHORTEST_CLIP).all() and (seconds <= lengths[shots] + 1e-9).all()


def test_a_vague_line_leans_to_the_scene_of_its_neighbours():
    beach, city, swim, sunbathe, walk = np.eye(5)
    pictures = unit(np.array([beach + swim, beach + sunbathe, city + walk, beach + walk, city, city]))
    texts = 0.2 * np.array([swim, walk, sunbathe])
    context = context_of(texts, lambda: [pictures[:3], pictures[3:]])
    assert (texts @ pictures.T + context.gains(pictures)).argmax(axis=1).tolist() == [0, 3, 1]
    assert not context_of(texts[:1], lambda: [pictures]).gains(pictures).any()
