"""The detector on generated films whose transitions are known. None of them is like its training data."""

import json
from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.shots_accuracy import mistakes
from reelmatch.media.probe import open_film
from reelmatch.transitions import detect
from reelmatch.transitions.boundaries import Steps, boundaries
from reelmatch.transitions.detect import detect_shots
from reelmatch.transitions.network import chances
from reelmatch.transitions.skipping import MAX_GAP, Treatment, treatments
from tests.footage import SIZE, reel, scene, write_film

# A fixed pattern of frames, as cameras write: cuts fall on any kind of frame.
FIXED = {"preset": "faster", "x264-params": "keyint=48:scenecut=0:bframes=3:b-adapt=0:ref=3"}
CODINGS = {
    "fixed pattern": {"options": FIXED},
    "long pattern": {"options": {"preset": "veryfast", "x264-params": "scenecut=0:bframes=7:b-adapt=0"}},
    "open groups": {"options": {**FIXED, "x264-params": FIXED["x264-params"] + ":open-gop=1"}},
    "no b-frames": {"options": {"preset": "ultrafast"}},
    "hevc": {"codec": "libx265", "options": {"preset": "ultrafast", "x265-params": "keyint=48:log-level=0"}},
    "intra": {"codec": "mjpeg", "pixel_format": "yuvj420p"},
}


@pytest.fixture
def detected(tmp_path):
    def run(pictures, **settings):
        pictures = np.clip(pictures, 0, 255).astype(np.uint8)
        return detect_shots(
            open_film(write_film(tmp_path / "film.mov", pictures, **settings or {"options": FIXED}))
        )

    return run


@pytest.mark.parametrize("coding", CODINGS)
def test_cuts_are_exact_wherever_they_fall(detected, coding):
    lengths = [21, 25, 17, 33, 22, 25, 18, 31, 14]
    assert detected(reel(lengths), **CODINGS[coding]).edges.tolist() == [0, *np.cumsum(lengths)]


@pytest.mark.parametrize("coding", CODINGS)
def test_skipped_frames_do_not_hide_a_brief_shot(detected, coding):
    pictures = scene(1, 150)
    starts = [21, 50, 83, 116]
    for start in starts:
        pictures[start : start + 3] = scene(start, 3)
    expected = [0, *(edge for start in starts for edge in (start, start + 3)), 150]
    assert detected(pictures, **CODINGS[coding]).edges.tolist() == expected


def dissolve(old, new, done):
    return old * (1 - done) + new * done


def through_black(old, new, done):
    return old * (1 - 2.5 * done).clip(0) + new * (2.5 * done - 1.5).clip(0)


def through_white(old, new, done):
    return 255 - through_black(255 - old, 255 - new, done)


def wipe(old, new, done):
    return np.where(np.linspace(0, 1, SIZE[0])[:, None] < done, new, old)


@pytest.mark.parametrize(
    ("mix", "length"),
    [
        (dissolve, 6),
        (dissolve, 24),
        (dissolve, 48),
        (through_black, 24),
        (through_black, 96),
        (through_white, 24),
        (wipe, 24),
    ],
)
def test_a_gradual_transition_is_one_boundary(detected, mix, length):
    old, new = scene(1, 40 + length, speed=0.2), scene(2, length + 40, speed=0.2)
    done = np.linspace(0, 1, length + 2, dtype=np.float32)[1:-1, None, None, None]
    found = detected(np.concatenate([old[:40], mix(old[40:], new[:length], done), new[length:]]))
    (boundary,), ((first, end),) = found.edges[1:-1], found.gradual
    assert 40 <= boundary <= 40 + length
    assert 32 <= first <= boundary <= end <= 48 + length


def test_a_figure_that_appears_in_a_still_view_is_no_transition(detected):
    pictures = scene(1, 120, speed=0).astype(np.float32)
    done = np.interp(np.arange(120), [40, 70], [0, 1])[:, None, None, None]
    pictures[:, :, :64] = dissolve(pictures, scene(2, 120, speed=0), done)[:, :, :64]
    assert detected(pictures).edges.tolist() == [0, 120]


def test_fades_at_both_ends_leave_one_shot(detected):
    shown = np.interp(np.arange(120), [10, 34, 86, 110], [0, 1, 1, 0])[:, None, None, None]
    assert detected(scene(3, 120) * shown).edges.tolist() == [0, 120]


def test_camera_flashes_and_lightning_are_not_cuts(detected):
    pictures = scene(4, 200) * np.float32(0.5)
    for start, gains in {
        20: [3],
        41: [2],
        44: [4],
        70: [9, 9],
        111: [4, 1.5, 5, 3, 2, 1.4],
        163: [2, 2, 2],
    }.items():
        for frame, gain in enumerate(gains, start):
            pictures[frame] = (pictures[frame] + 15) * gain
    assert detected(pictures).edges.tolist() == [0, 200]


@pytest.mark.parametrize("length", [8, 16])
def test_a_whip_pan_is_not_a_cut(detected, length):
    width, height = SIZE
    view = np.hstack(scene(5, 3, speed=width))
    places = 2 * width * (1 - np.cos(np.pi * np.clip((np.arange(81) - 30) / length, 0, 1))) / 2
    pictures = [
        cv2.blur(view, (int(after - place) // 2 + 1, 1))[:height, int(place) : int(place) + width]
        for place, after in pairwise(places)
    ]
    assert detected(pictures).edges.tolist() == [0, 80]


@pytest.mark.parametrize("length", [1, 2, 60])
@pytest.mark.parametrize("coding", ["fixed pattern", "intra"])
def test_one_shot(detected, length, coding):
    found = detected(scene(6, length), **CODINGS[coding])
    assert found.edges.tolist() == [0, length]
    assert found.glance_frames[0] == 0
    assert found.glances.shape == (len(found.glance_frames), 9, 16, 3)


def test_a_black_film_is_one_shot(detected):
    found = detected(np.zeros((50, 90, 160, 3)))
    assert (found.edges.tolist(), found.area.tolist()) == ([0, 50], [0, 0, 1, 1])


@pytest.mark.parametrize("name", ["film.mp4", "film.ts", "film.h264"])
def test_cuts_at_the_seams_of_stretches_windows_and_threads(tmp_path, monkeypatch, name):
    monkeypatch.setattr(detect, "WINDOW_SECONDS", 2)
    monkeypatch.setattr(detect, "STRETCH_FRAMES", (1, 200))
    lengths = [*np.random.default_rng(0).integers(9, 30, 20), *[25] * 20]
    film = open_film(write_film(tmp_path / name, reel(lengths, (96, 54)), options=FIXED))
    assert len(detect.stretches_of(film)) == 5
    found = detect_shots(film)
    assert found.edges.tolist() == [0, *np.cumsum(lengths)]
    assert np.all(np.diff(found.glance_frames) > 0)
    assert 3.5 < len(found.glance_frames) / film.clock.duration < 4.3


def test_plain_colours(detected):
    colours = np.repeat([(200, 30, 30), (30, 30, 200), (30, 160, 60), (0, 0, 0), (230, 230, 230)], 25, axis=0)
    found = detected(np.broadcast_to(colours[:, None, None], (125, 90, 160, 3)))
    assert found.edges.tolist() == [0, 25, 50, 75, 100, 125]


@given(st.lists(st.tuples(st.integers(1, 4), st.floats(0, 1), st.floats(0, 1), st.booleans()), min_size=1))
def test_shots_tile_the_film_whatever_the_network_says(rows):
    lengths, cut, gradual, blank = map(np.array, zip(*rows, strict=True))
    frames = np.cumsum(lengths) - lengths[0]
    edges, spans = boundaries(Steps(frames, np.column_stack([cut, gradual]), blank), frames[-1] + 1, 24)
    assert edges[0] == 0 and edges[-1] == frames[-1] + 1 and np.all(np.diff(edges) > 0)
    assert all(np.any((first <= edges) & (edges <= end)) for first, end in spans)


@given(st.lists(st.integers(0, 16), min_size=1), st.randoms())
def test_decoded_frames_are_never_far_apart(b_frames, random):
    numbers = [0]
    for count in b_frames:
        last = max(numbers)
        numbers += [last + count + 1, *random.sample(range(last + 1, last + count + 1), count)]
    plan = treatments(np.array(numbers), np.full(len(numbers), 100), droppable=2)
    assert np.diff(np.sort(np.array(numbers)[plan == Treatment.DECODE])).max() <= MAX_GAP


def test_the_numpy_network_equals_the_one_that_is_trained():
    torch = pytest.importorskip("torch")
    from reelmatch.transitions.network import WEIGHTS
    from training.train_transitions import Network

    stored = {name: torch.from_numpy(values).float() for name, values in np.load(WEIGHTS).items()}
    mean, spread = stored.pop("mean"), stored.pop("spread")
    measures = mean[0] + spread[0] * torch.randn(1, 50, mean.shape[1], generator=torch.manual_seed(0))
    network, log_odds = Network(mean.shape[1]), []
    for member in range(len(mean)):
        network.load_state_dict({name: values[member] for name, values in stored.items()})
        log_odds.append(network((measures - mean[member]) / spread[member])[0].detach())
    np.testing.assert_allclose(
        chances(measures[0].numpy()), torch.stack(log_odds).mean(0).sigmoid(), atol=1e-4
    )


@pytest.mark.parametrize("name", ["sintel_trailer", "tears_of_steel"])
def test_real_films(shared, name):
    folder = shared / "data/films" / name
    edges = detect_shots(open_film(folder / f"{name}.mp4")).edges
    false, missed = mistakes(edges[1:-1], json.loads((folder / "shots.json").read_text()))
    assert len(false) + len(missed) <= 1
