import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.aligners.novelty import LEAST_MEAN, MEMORY_CLIPS, SCENE_CLIPS, novelty_of
from reelmatch.arrays import unit


@given(st.integers(1, 40), st.integers(0, 1000))
def test_novelty_equals_comparing_every_pair(count, seed):
    clips = unit(np.random.default_rng(seed).standard_normal((count, 4), np.float32))
    alike = clips @ clips.T
    fresh = np.array([1 - alike[max(i - MEMORY_CLIPS, 0) : i, i].max(initial=0) for i in range(count)])
    scene = [1 - alike[max(i - SCENE_CLIPS, 0) : i, i : i + SCENE_CLIPS].max(initial=0) for i in range(count)]
    np.testing.assert_allclose(novelty_of(clips), [fresh / max(fresh.mean(), LEAST_MEAN), scene], atol=1e-5)


def test_a_reverse_shot_is_new_once_and_starts_no_scene():
    fresh, scene = novelty_of(np.eye(3, dtype=np.float32)[[0, 1, 0, 1, 2]])
    assert (fresh > 0).tolist() == [True, True, False, False, True]
    assert scene.tolist() == [1, 0, 0, 0, 1]
