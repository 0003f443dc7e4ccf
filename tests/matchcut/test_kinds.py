import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.errors import ReelmatchError
from reelmatch.features import silhouettes
from reelmatch.matchcut.cues import motion_cues
from reelmatch.matchcut.guesses import with_guesses
from reelmatch.matchcut.kinds.framing import FRAME
from reelmatch.matchcut.kinds.mix import Mix
from reelmatch.matchcut.kinds.motion import MOTION


def bust(x=28, size=10):
    mask = cv2.circle(np.zeros((56, 56), np.uint8), (x, 22), size, 1, -1)
    return cv2.rectangle(mask, (x - 3 * size // 2, 22 + size), (x + 3 * size // 2, 55), 1, -1) > 0


def figures(*masks):
    parts = np.ones((len(masks), 14, 14, 6), np.float32)
    return {"figure": np.array(masks), "figure_certainty": np.ones(len(masks)), "parts": parts}


def moves(*cameras, action=0):
    ones = np.ones(len(cameras))
    fields = np.zeros((len(cameras), 9, 16, 2), np.float32) + action
    return {
        "camera": np.float32(cameras),
        "action": fields,
        "action_at_cut": fields,
        "pace": 0.3 * ones,
        "steadiness": ones,
        "surge": 0 * ones,
    }


def test_a_framing_scores_less_the_further_it_is_moved_or_scaled():
    for others in ([bust(x) for x in (28, 30, 34, 42)], [bust(size=size) for size in (10, 9, 7, 4)]):
        vectors = FRAME.describe(figures(*others))
        assert (np.diff(vectors @ vectors[0]) < 0).all()


def test_nobody_a_speck_and_a_full_picture_are_no_framing():
    speck = np.pad(np.ones((3, 3), bool), (20, 33))
    assert not FRAME.describe(figures(np.zeros((56, 56), bool), speck, np.ones((56, 56), bool))).any()


@pytest.mark.parametrize(
    "other", [(-0.3, 0, 0, 0), (0.2, 0.2, 0, 0), (0.06, 0, 0, 0), (0, 0, 0.3, 0), (0, 0, 0, 0), (3, 0, 0, 0)]
)
def test_a_pan_matches_only_its_own_direction_and_speed(other):
    pan, near, miss = MOTION.describe(moves((0.3, 0, 0, 0), (0.27, 0.02, 0, 0), other))
    assert pan @ near > 0.8
    assert pan @ miss < MOTION.floor


def test_a_moving_subject_is_no_moving_camera():
    action = np.zeros((9, 16, 2), np.float32)
    action[2:, 5:11, 0] = 0.3
    subject = MOTION.describe(moves((0, 0, 0, 0), action=action))[0]
    assert subject @ subject > 0.8
    assert subject @ MOTION.describe(moves((0.3, 0, 0, 0)))[0] == 0


def test_the_move_before_a_cut_is_read_for_leaving_and_the_one_after_for_entering():
    frames = np.arange(48)
    camera = np.where(frames[:, None] < 24, [0.2, 0, 0, 0], [0, 0.2, 0, 0])
    series = {"frames": frames, "camera": camera, "action": np.zeros((48, 9, 16, 2))}
    for frame, leaving, expected in ((23, True, camera[0]), (24, False, camera[-1])):
        cues = motion_cues(series, np.array([frame]), np.array([[0, 48]]), 24, leaving=leaving)
        assert cues["camera"][0] == pytest.approx(expected)


def test_a_subject_that_crosses_the_picture_is_cut_where_it_carries_on():
    frames = np.arange(48)
    action = np.zeros((48, 9, 16, 2))
    action[:, 3:, :, 0] = 0.5 * np.exp(-np.square(np.arange(16) - frames[:, None, None] / 3))
    series = {"frames": frames, "camera": np.zeros((48, 4)), "action": action}
    leave, enter = (
        MOTION.describe(motion_cues(series, frames, np.array([[0, 48]]), 24, leaving=leaving))
        for leaving in (True, False)
    )
    assert abs((enter @ leave[24]).argmax() - 25) <= 1


def test_a_walker_is_guessed_between_its_clips_and_a_cut_is_no_walk():
    cues = figures(bust(16, 5), bust(37, 5))
    guessed, clips = with_guesses(cues, np.array([0, 0]), of="figure")
    assert set(clips) == {0, 1}
    assert (FRAME.describe(guessed) @ FRAME.describe(figures(bust(25, 5)))[0]).max() > 0.8
    assert with_guesses(cues, np.array([0, 1]), of="figure")[1].tolist() == [0, 1]


def test_touching_people_are_split_by_their_votes():
    people = np.zeros((2, 56, 56), bool)
    people[0, 10:50, 8:26] = people[1, 20:56, 26:40] = True
    places = (np.indices((28, 28))[::-1] + 0.5) / 28
    offsets = np.zeros((2, 28, 28))
    for inside in people[:, ::2, ::2]:
        offsets[:, inside] = places[:, inside].mean(1, keepdims=True) - places[:, inside]
    found = silhouettes.people_in(people.any(0), np.round(offsets / silhouettes.OFFSET_STEP))
    assert np.array_equal(found, people)


@given(st.integers(1, 9), st.integers(1, 9))
def test_a_mix_scores_the_weighted_mean_of_its_kinds(one, other):
    cues = figures(bust(), bust(31)) | moves((0.3, 0, 0, 0), (0.2, 0.1, 0, 0))
    frame, motion, mixed = (
        np.dot(*Mix.parse(text).describe(cues)) for text in ("frame", "motion", f"frame:{one},motion:{other}")
    )
    assert mixed == pytest.approx((one * frame + other * motion) / (one + other), abs=1e-5)


@pytest.mark.parametrize("text", ["", "blur", "frame:0", "frame:-1", "frame:nan", "frame+h2", "frame,"])
def test_a_bad_mix_is_refused(text):
    with pytest.raises(ReelmatchError):
        Mix.parse(text)
