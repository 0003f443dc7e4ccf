from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.films import held
from reelmatch.aligners.focus import focused_clues
from reelmatch.aligners.placer import Placer
from reelmatch.aligners.sequences import Sequences
from reelmatch.aligners.tempo import at_usual_tempo
from reelmatch.arrays import unit
from tests.aligners.stories import sequences_of


@pytest.mark.parametrize("num_lines", [4, 30])
@pytest.mark.parametrize("times", [5, 15, 60])
def test_a_line_takes_the_whole_of_a_long_take(num_lines, times):
    sequences, truth = sequences_of(num_lines)
    spans = Placer(focused_clues(held(sequences, times))).place().spans
    assert (spans == times * truth).all(axis=1).mean() >= 0.9


def test_one_held_shot_in_a_quick_film_counts_for_ten_seconds():
    sequences, _ = sequences_of(30)
    sequences = replace(sequences, clips=sequences.clips[::2].repeat(2, axis=0))
    times = np.where(np.arange(len(sequences.clips)) // 2 == 5, 20, 1)
    pooled, _, tempo = at_usual_tempo(held(sequences, times), np.zeros(times.sum()))
    by_shot = np.bincount(np.cumsum(pooled.starts_shot) - 1, pooled.clip_seconds * tempo)
    assert by_shot == pytest.approx(np.where(np.arange(len(by_shot)) == 5, 10, 3))


def test_a_dense_script_keeps_every_clip_of_one_long_take():
    sequences, _ = sequences_of(30)
    take = replace(sequences, starts_shot=np.arange(len(sequences.clips)) == 0)
    pooled, _, tempo = at_usual_tempo(take, np.zeros(len(take.clips)))
    assert pooled is take and tempo == pytest.approx(1)


def test_a_recap_of_a_feature_takes_whole_scenes():
    sequences, truth = sequences_of(12, likeness=0.07)
    feature = held(replace(sequences, line_lengths=np.full(12, 130.0)), 60)
    feature = replace(feature, starts_shot=np.arange(len(feature.clips)) % 2 == 0)
    spans, truth = Placer(focused_clues(feature)).place().spans, 60 * truth
    shared = np.minimum(spans[:, 1], truth[:, 1]) - np.maximum(spans[:, 0], truth[:, 0])
    assert shared.clip(0).sum() > 0.75 * np.ptp(truth, axis=1).sum()


@given(st.lists(st.integers(1, 60), min_size=1, max_size=8), st.integers(1, 30), st.integers(0, 100))
def test_pooling_keeps_every_cut_where_it_was(counts, num_lines, seed):
    rng = np.random.default_rng(seed)
    shots = np.repeat(np.arange(len(counts)), counts)
    clips = unit(rng.standard_normal((len(counts), 8)))[shots]
    seconds, starts = rng.uniform(0.5, 2, len(shots)), np.diff(shots, prepend=-1) > 0
    sequences = Sequences(clips[:1].repeat(num_lines, axis=0), clips, np.ones(num_lines), seconds, starts)
    pooled, credits, tempo = at_usual_tempo(sequences, shots.astype(float))
    owners = np.cumsum(pooled.starts_shot) - 1
    np.testing.assert_allclose(np.bincount(owners, pooled.clip_seconds), np.bincount(shots, seconds))
    np.testing.assert_allclose(pooled.clips, clips[starts][owners], atol=1e-6)
    np.testing.assert_allclose(credits, owners)
    assert ((tempo > 0) & (tempo <= 1)).all()
