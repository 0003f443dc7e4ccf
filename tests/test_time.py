from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.features.sampling import sample_clips
from reelmatch.time import Clock, format_time, parse_time

clocks = st.lists(st.integers(1, 900), min_size=1, max_size=40).map(
    lambda lengths: Clock(np.cumsum([0, *lengths]), Fraction(1001, 600_000))
)


@given(clocks, st.fractions(0, 70))
def test_frames_and_edges_equal_a_plain_search(clock, time):
    starts = [clock.time_of(frame) for frame in range(clock.num_frames + 1)]
    assert clock.frame_at(time) == max(frame for frame, start in enumerate(starts[:-1]) if start <= time)
    assert abs(starts[clock.nearest_edge(time)] - time) == min(abs(start - time) for start in starts)


@given(st.integers(0, 10**8))
def test_a_printed_time_reads_back(milliseconds):
    assert parse_time(format_time(Fraction(milliseconds, 1000))) == Fraction(milliseconds, 1000)


@given(clocks, st.data())
def test_clips_tile_the_shots_and_show_a_frame_of_their_own_shot(clock, data):
    frames = st.sets(st.integers(0, clock.num_frames - 1))
    shots, glanced = (
        np.unique([0, *data.draw(frames), clock.num_frames]),
        np.array(sorted(data.draw(frames)), int),
    )
    glances = np.random.default_rng(0).integers(0, 2, (len(glanced), 1, 1, 1), np.uint8) * np.full(
        (9, 16, 3), 99, "u1"
    )
    clips = sample_clips(clock, shots, glanced, glances)
    assert set(shots) <= set(clips.edges)
    assert (np.diff(clips.edges) > 0).all()
    assert (np.diff(clips.frames) >= 0).all()
    for frames in (clips.edges[:-1], clips.frames):
        assert (np.searchsorted(shots, frames, side="right") - 1 == clips.shots).all()
