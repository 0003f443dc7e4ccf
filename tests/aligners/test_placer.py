from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reelmatch.aligners import learned
from reelmatch.aligners.band import Band
from reelmatch.aligners.belonging import belonging
from reelmatch.aligners.clues import gather_clues
from reelmatch.aligners.fixed import Fixed, in_order, without
from reelmatch.aligners.focus import focused_clues
from reelmatch.aligners.order import film_order
from reelmatch.aligners.placer import Placer
from reelmatch.aligners.rough import DISTANCE, LEAST_SIMILARITY, LEFT_OUT, rough_path
from reelmatch.aligners.sequences import Sequences
from reelmatch.arrays import unit
from tests.aligners.stories import sequences_of, story


def share_right(spans, truth):
    return (spans == truth).all(axis=1).mean()


@pytest.mark.parametrize("num_lines", [2, 12, 600])
def test_lines_find_their_shots(num_lines):
    clues, truth = story(num_lines)
    placed = Placer(clues).place()
    assert share_right(placed.spans, truth) >= 0.95
    assert placed.chances.mean() > 0.7


def test_a_band_gives_what_the_full_lattice_gives(monkeypatch):
    clues, _ = story(150, likeness=0.1)
    full = Placer(clues).place()
    monkeypatch.setattr(learned, "FULL_WIDTH_CELLS", 1)
    assert learned.learned_scores(clues).runs.shape[2] < len(clues.clips) / 2
    banded = Placer(clues).place()
    np.testing.assert_array_equal(banded.spans, full.spans)
    np.testing.assert_allclose(banded.chances, full.chances, atol=0.01)


def test_a_script_of_one_scene_is_not_stretched_over_the_film():
    whole, truth = sequences_of(400, likeness=0.15)
    assert len(focused_clues(whole).clips) == len(whole.clips)
    scene = focused_clues(replace(whole, lines=whole.lines[200:230], line_lengths=whole.line_lengths[:30]))
    assert len(scene.clips) < len(whole.clips) / 8
    assert share_right(Placer(scene).place().spans, truth[200:230]) > 0.9


def test_a_short_recap_of_a_long_film_is_placed_on_merged_clips():
    whole, _ = sequences_of(400)
    recap = focused_clues(replace(whole, lines=whole.lines[20::40], line_lengths=whole.line_lengths[:10]))
    assert len(recap.clips) == 200
    assert (recap.clips.starts[0], recap.clips.ends[-1]) == (0, whole.clip_seconds.sum())
    np.testing.assert_array_equal(recap.clips.starts[1:], recap.clips.ends[:-1])
    assert recap.clips.cut.all()


def test_confidence_falls_with_the_evidence():
    clear, murky = (Placer(story(40, likeness=likeness)[0]).place() for likeness in (0.2, 0.03))
    assert clear.chances.mean() > murky.chances.mean() + 0.15
    offered = ~np.isnan(murky.next_best[:, 0])
    assert offered.mean() > 0.8
    assert (murky.next_best[offered] != murky.spans[offered]).any(axis=1).all()


@given(st.integers(1, 6), st.integers(1, 9), st.integers(0, 1000), st.data())
def test_any_pins_are_kept_and_the_rest_stay_in_order_and_clear_of_them(num_lines, num_clips, seed, data):
    rng = np.random.default_rng(seed)
    lines, clips = (unit(rng.standard_normal((count, 16)) + 0.4) for count in (num_lines, num_clips))
    seconds, cuts = rng.uniform(0.04, 2, num_clips), np.append(True, rng.random(num_clips - 1) < 0.5)
    clues = gather_clues(Sequences(lines, clips, rng.uniform(1, 300, num_lines), seconds, cuts))
    times = st.floats(0, seconds.sum())
    spans = st.tuples(times, times).map(lambda pair: Fixed(*sorted(pair)))
    pins = data.draw(st.dictionaries(st.integers(0, num_lines - 1), spans))

    placed = Placer(clues).place(pins)
    assert ((placed.chances >= 0) & (placed.chances <= 1)).all()
    assert all(tuple(placed.spans[line]) == pin[:2] for line, pin in pins.items())
    free = [
        line
        for line in range(num_lines)
        if line not in pins and placed.spans[line, 0] < placed.spans[line, 1]
    ]
    for a, b in combinations(sorted([*free, *in_order(pins)]), 2):
        assert {a, b} <= set(pins) or placed.spans[a, 1] <= placed.spans[b, 0]


@settings(max_examples=12)
@given(
    st.lists(st.tuples(st.integers(0, 289), st.sampled_from([None, 0, 2, 9, -120])), min_size=1, max_size=3)
)
def test_placing_again_near_a_pin_equals_placing_afresh(changes):
    clues, truth = story(300, likeness=0.1)
    placer, pins = Placer(clues), {}
    placer.place()
    for line, shift in changes:
        pins[line] = Fixed(0, 0) if shift is None else Fixed(*truth[line + shift])
        placer.place(pins)
    del pins[changes[0][0]]
    again, afresh = placer.place(pins), Placer(clues).place(pins)
    np.testing.assert_array_equal(again.spans, afresh.spans)
    np.testing.assert_allclose(again.chances, afresh.chances, atol=0.02)


def test_action_between_two_close_speeches_plays_under_them_and_is_doubtful():
    clues, _ = story(8)
    speeches = {1: Fixed(3, 8, 0.9), 3: Fixed(8.1, 15, 0.9)}
    placed = Placer(clues, anchors=speeches).place()
    assert (placed.spans[2].tolist(), placed.chances[2]) == ([8, 9], 0.4)
    placed = Placer(clues).place(speeches)  # Pinned neighbours leave it out, but not with confidence.
    assert (placed.spans[2].tolist(), placed.chances[2]) == ([0, 0], 0.4)


def test_a_pin_pulls_its_neighbours_right():
    clues, truth = story(40, likeness=0.02)
    pins = {line: Fixed(*truth[line]) for line in range(0, 40, 4)}
    others = [line for line in range(40) if line not in pins]
    before, after = (
        share_right(Placer(clues).place(each).spans[others], truth[others]) for each in ({}, pins)
    )
    assert after > before + 0.1


@pytest.mark.parametrize(("num_lines", "scene"), [(40, 6), (500, 30)])
def test_swapped_scenes_are_found_and_a_script_in_order_is_left_alone(num_lines, scene):
    clues, truth = story(num_lines, likeness=0.15)
    assert film_order(clues).tolist() == list(range(num_lines))
    script = np.arange(num_lines)
    script[scene : 2 * scene], script[4 * scene : 5 * scene] = np.add.outer(
        [4 * scene, scene], np.arange(scene)
    )
    swapped = replace(clues, lines=clues.lines[script])
    assert share_right(Placer(swapped, order=film_order(swapped)).place().spans, truth[script]) > 0.9


@pytest.mark.parametrize("num_lines", [14, 40, 600])
def test_a_script_of_another_film_does_not_belong(num_lines):
    own, other = (story(num_lines, likeness=0.12, film_seed=seed)[0] for seed in (None, 1))
    assert belonging(own) > 0 > belonging(other)


@given(st.integers(0, 1000), st.integers(1, 4), st.integers(1, 5), st.sampled_from([1.0, np.inf]))
def test_the_rough_path_is_the_best_of_all(seed, num_lines, num_clips, jump):
    similarity = np.random.default_rng(seed).normal(1, 2, (num_lines, num_clips)).astype("f")

    def score(picks):
        taken = [(line, clip) for line, clip in enumerate(picks) if clip != LEFT_OUT]
        steps = np.diff([clip for _, clip in taken])
        costs = np.minimum(
            np.where(steps > 0, steps * DISTANCE * min(num_lines / num_clips, 1), np.inf), jump
        )
        return sum(similarity[each] - LEAST_SIMILARITY for each in taken) - costs.sum()

    every = [np.array(picks) - 1 for picks in np.ndindex((num_clips + 1,) * num_lines)]
    best = max(score(picks) for picks in every if (picks != LEFT_OUT).any())
    picks, total = rough_path(similarity, jump=jump)
    assert total == pytest.approx(best, abs=1e-4)
    assert score(picks) == pytest.approx(best, abs=1e-4)


def test_the_bands_sums_equal_plain_loops():
    clips = without(story(6)[0].clips, np.array([[4.0, 5.0]]))
    firsts, longest, width = np.array([1, 1, 4]), 3, 6
    band = Band(clips, firsts, longest, width)
    values, seconds = np.random.default_rng(0).normal(size=(3, width)).astype("f"), clips.ends - clips.starts
    ends = band.at_both_ends(np.append(band.clips.change, np.float32(1)))
    for line, extra, offset in np.ndindex(3, longest, width):
        if offset + extra < width:
            run, first = values[line, offset : offset + extra + 1], firsts[line] + offset
            at = line, extra, offset
            weights = seconds[first : first + extra + 1]
            assert band.mean(values)[at] == pytest.approx(np.average(run, weights=weights), abs=1e-5)
            assert band.inside(values)[at] == pytest.approx(run[1:].sum(), abs=1e-5)
            assert (band.most(values)[at], band.last(values)[at]) == (run.max(), run[-1])
            assert ends[at] == pytest.approx(clips.change[first] + clips.change[first + extra + 1])
