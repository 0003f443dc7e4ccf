"""Any set of frames is read exactly, from any container: each test frame shows its own number."""

from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reelmatch.media.film import Area
from reelmatch.media.frames import read_frames
from reelmatch.media.probe import open_film
from tests.footage import number_of, numbered, reel, write_film

LENGTH = 700
SMALL = (96, 32)
PYRAMID = {"preset": "faster", "x264-params": "keyint=50:scenecut=0:bframes=3:b-adapt=0:ref=3"}
KINDS = {
    "plain.mp4": {"options": PYRAMID},
    "plain.mkv": {"options": PYRAMID},
    "plain.ts": {"options": PYRAMID},
    "plain.flv": {"options": PYRAMID},
    "no timestamps.avi": {"options": PYRAMID},
    "bare.h264": {"options": PYRAMID},
    "open groups.mp4": {"options": {**PYRAMID, "x264-params": PYRAMID["x264-params"] + ":open-gop=1"}},
    "one key frame.mp4": {"options": {"preset": "veryfast", "x264-params": "keyint=9999:scenecut=0"}},
    "hevc.mp4": {
        "codec": "libx265",
        "options": {"preset": "ultrafast", "x265-params": "keyint=40:log-level=0"},
    },
    "mpeg2.mpg": {
        "codec": "mpeg2video",
        "options": {"bf": "2", "g": "15"},
        "container_options": {"packetsize": "64"},  # smaller than a frame, as at real sizes
    },
    "mpeg4.avi": {"codec": "mpeg4", "options": {"bf": "2", "g": "30"}},
    "intra.mov": {"codec": "mjpeg", "pixel_format": "yuvj420p"},
}


@pytest.fixture(scope="module", params=KINDS)
def film(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("frames") / request.param
    return open_film(write_film(path, numbered(LENGTH, SMALL), rate=25, **KINDS[request.param]))


def test_every_frame_is_counted_and_timed(film):
    assert (film.clock.num_frames, film.rate, film.clock.duration) == (LENGTH, 25, Fraction(LENGTH, 25))


@settings(max_examples=12)
@given(st.lists(st.integers(0, LENGTH - 1), max_size=12))
def test_any_frames_are_exact(film, frames):
    frames.sort()
    assert [number_of(picture) for picture in read_frames(film, frames)] == frames


def test_frames_around_key_frames_and_at_both_ends_are_exact(film):
    frames = [0, 1, *range(346, 354), 649, 650, LENGTH - 2, LENGTH - 1]
    assert [number_of(picture) for picture in read_frames(film, frames)] == frames


def test_sparse_pictures_equal_those_of_a_plain_decode(tmp_path):
    path = write_film(tmp_path / "film.mp4", reel([70, 50]), options=PYRAMID)
    with av.open(path) as container:
        plain = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    frames = [3, 18, 49, 77, 119]
    for frame, picture in zip(frames, read_frames(open_film(path), frames), strict=True):
        np.testing.assert_array_equal(picture, plain[frame])


def test_area_and_size(tmp_path):
    pictures = np.zeros((2, 90, 160, 3), np.uint8)
    pictures[:, 45:, 40:120] = 200
    film = open_film(write_film(tmp_path / "film.mp4", pictures))
    (picture,) = read_frames(film, [1], size=(20, 30), area=Area(0.25, 0.5, 0.75, 1))
    assert picture.shape == (30, 20, 3)
    assert np.abs(picture[1:, 1:-1].astype(int) - 200).max() < 8


@pytest.mark.parametrize("frames", [[3, 2], [-1], [5]])
def test_frames_out_of_order_or_range_are_refused(tmp_path, frames):
    film = open_film(write_film(tmp_path / "film.mp4", numbered(5)))
    with pytest.raises(ValueError, match="must rise"):
        list(read_frames(film, frames))
