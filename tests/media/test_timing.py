"""Times come from timestamps, start at the first frame shown, and sound keeps in step with them."""

from fractions import Fraction

import av
import numpy as np
import pytest

import reelmatch
from reelmatch.media.encode import write_video
from reelmatch.media.frames import read_frames
from reelmatch.media.probe import open_film
from reelmatch.media.sound import read_sound
from reelmatch.time import Clock, Span
from tests.footage import number_of, numbered, reel, tone, write_film, write_shots


def beep_at(second, length):
    sound = np.zeros(length * 48000, np.float32)
    sound[round(second * 48000) :][:9600] = tone(0.2)
    return sound


def onset(sound, rate=16000):
    return np.argmax(np.abs(sound) > 0.15) / rate


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_variable_rate(tmp_path, suffix):
    times = np.cumsum(
        [Fraction(0)] + [Fraction(1, 50)] * 30 + [Fraction(1, 10)] * 24 + [Fraction(1, 25)] * 35
    )
    found = reelmatch.shots(write_shots(tmp_path / f"phone.{suffix}", times=times, rate=50)).shots
    assert [(shot.start_frame, shot.span.start) for shot in found] == [(0, 0), (30, Fraction(3, 5)), (54, 3)]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
@pytest.mark.parametrize(
    "rate", [Fraction(24000, 1001), 24, Fraction(30000, 1001), 30, Fraction(60000, 1001), 12]
)
def test_nominal_rate_survives_rounded_timestamps(tmp_path, suffix, rate):
    assert open_film(write_film(tmp_path / f"film.{suffix}", numbered(60, (48, 16)), rate=rate)).rate == rate


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
@pytest.mark.parametrize("sound_start", [9.5, 10.5])
def test_late_start_keeps_sound_in_step(tmp_path, suffix, sound_start):
    times = [10 + Fraction(frame, 25) for frame in range(100)]
    sound = beep_at(12.5 - sound_start, 5)
    path = write_film(
        tmp_path / f"late.{suffix}", numbered(100), rate=25, times=times, sound=sound, sound_start=sound_start
    )
    film = open_film(path)
    assert film.clock.duration == 4
    assert onset(read_sound(film)) == pytest.approx(2.5, abs=0.003)
    part = read_sound(film, Span(Fraction(9, 4), Fraction(3)), rate=8000, channels=2)
    assert part.shape == (6000, 2)
    assert onset(part[:, 1], 8000) == pytest.approx(0.25, abs=0.003)


def test_edit_list_hides_the_frames_before_the_trim(tmp_path):
    times = [Fraction(frame - 13, 25) for frame in range(400)]
    path = write_film(
        tmp_path / "trimmed.mp4",
        numbered(400),
        rate=25,
        times=times,
        sound=beep_at(1.52, 3),
        sound_start=-0.52,
    )
    film = open_film(path)
    assert film.clock.num_frames == 387
    assert [number_of(picture) for picture in read_frames(film, [0, 1, 300])] == [13, 14, 313]
    assert onset(read_sound(film)) == pytest.approx(1, abs=0.003)


def test_transport_stream_that_starts_between_key_frames(tmp_path):
    whole = write_film(tmp_path / "whole.ts", numbered(100), options={"x264-params": "keyint=25:scenecut=0"})
    with av.open(whole) as container:
        start = [packet.pos for packet in container.demux(video=0)][10]
    (tmp_path / "tuned in.ts").write_bytes(whole.read_bytes()[start:])
    film = open_film(tmp_path / "tuned in.ts")
    assert film.clock.num_frames == 75
    assert [number_of(picture) for picture in read_frames(film, [0, 74])] == [25, 99]


def test_joined_files_whose_clock_and_size_change_part_way(tmp_path):
    first = write_shots(tmp_path / "a.ts", [30, 20], rate=25)
    second = write_shots(tmp_path / "b.ts", [25, 25], rate=25, size=(240, 180), seed=1)
    (tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())
    result = reelmatch.shots(tmp_path / "joined.ts")
    assert [shot.span.end * 25 for shot in result.shots] == [30, 50, 75, 100]
    assert {picture.shape for picture in read_frames(result.film, [0, 60, 99])} == {(90, 160, 3)}


@pytest.mark.parametrize(
    ("name", "timecode", "rate"),
    [
        ("a.mov", "01:00:00:00", 25),
        ("b.mp4", "00:59:58;02", Fraction(30000, 1001)),
        ("c.mkv", "10:00:00:00", 24),
    ],
)
def test_start_timecode(tmp_path, name, timecode, rate):
    assert (
        open_film(write_film(tmp_path / name, numbered(3), rate=rate, timecode=timecode)).start_timecode
        == timecode
    )


def test_a_silent_film_has_sound_of_zeros(tmp_path):
    sound = read_sound(open_film(write_film(tmp_path / "silent.mp4", numbered(36))))
    assert sound.shape == (24000,) and not sound.any()


def test_written_video_reads_back(tmp_path):
    pictures = reel([10, 10], (161, 91))
    clock = Clock(np.cumsum([0] + [4] * 10 + [10] * 10), Fraction(1, 100))
    write_video(
        tmp_path / "out.mp4", iter(pictures), rate=25, clock=clock, sound=[beep_at(0.5, 1)], quality=14
    )
    film = open_film(tmp_path / "out.mp4")
    assert [film.clock.time_of(frame) for frame in range(20)] == [clock.time_of(frame) for frame in range(20)]
    assert np.abs(next(read_frames(film, [15])).astype(int) - pictures[15, :90, :160]).mean() < 4
    assert onset(read_sound(film)) == pytest.approx(0.5, abs=0.003)
