from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentimelineio import opentime

from reelmatch.errors import DataError
from reelmatch.timecode import Timecode, format_rate
from tests.export.examples import NTSC_24, NTSC_30, NTSC_60

MODES = [Timecode(NTSC_24), Timecode(Fraction(25))] + [
    Timecode(rate, drop_frame) for rate in (NTSC_30, NTSC_60) for drop_frame in (False, True)
]


@given(st.sampled_from(MODES), st.integers(0, 2_000_000))
def test_labels_agree_with_opentimelineio(timecode, frame):
    rate = float(timecode.rate)
    label = timecode.label(frame)
    assert label == opentime.RationalTime(frame, rate).to_timecode(rate, timecode.drop_frame)
    assert timecode.frame(label) == frame


@pytest.mark.parametrize(("rate", "base", "dropped"), [(NTSC_30, 30, 2), (NTSC_60, 60, 4)])
def test_drop_frame_is_counting_with_some_labels_left_out(rate, base, dropped):
    labels = [
        f"00:{minute:02}:{second:02};{frame:02}"
        for minute in range(12)
        for second in range(60)
        for frame in range(base)
        if second or frame >= dropped or minute % 10 == 0
    ]
    timecode = Timecode(rate, drop_frame=True)
    assert [timecode.label(frame) for frame in range(len(labels))] == labels
    assert [timecode.frame(label) for label in labels] == list(range(len(labels)))


@pytest.mark.parametrize(
    ("label", "rate", "drop_frame"),
    [
        ("01:00:00;00", NTSC_30, True),
        ("01:00:00:00", NTSC_30, False),
        (None, NTSC_30, False),
        ("01:00:00;00", Fraction(30), False),
        ("01:00:00;00", NTSC_24, False),
    ],
)
def test_drop_frame_only_where_the_source_says_so_and_the_rate_allows(label, rate, drop_frame):
    assert Timecode.like(label, rate).drop_frame == drop_frame


def test_a_malformed_label_is_named():
    with pytest.raises(DataError, match="'1:2'"):
        Timecode(NTSC_24).frame("1:2")


def test_rates_read_as_editors_say_them():
    assert [format_rate(rate) for rate in (NTSC_24, NTSC_30, Fraction(100))] == ["23.976", "29.97", "100"]
