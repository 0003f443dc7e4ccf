from fractions import Fraction

import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.script.read import read_script
from reelmatch.script.subtitles import read_cues
from reelmatch.time import Span
from tests.script.samples import ASS, SRT, TTML, VTT, read, texts


@pytest.mark.parametrize(("suffix", "content"), [("srt", SRT), ("vtt", VTT), ("ass", ASS), ("ttml", TTML)])
@pytest.mark.parametrize("misnamed", [False, True])
def test_only_cue_text_with_exact_times(tmp_path, suffix, content, misnamed):
    script = read(tmp_path, "a.txt" if misnamed else f"a.{suffix}", content)
    assert [(line.text, line.cue) for line in script.lines] == [
        ("Élise opens the door, then enters.", Span(1, Fraction("2.5"))),
        ("2 < 3 & dogs run.", Span(3, Fraction("4.04"))),
    ]


def test_scrolling_captions_say_each_row_once(tmp_path):
    content = (
        "WEBVTT\n\n00:00.000 --> 00:02.000\n \none<00:01.000><c> two</c>\n\n"
        "00:02.000 --> 00:02.010\none two\n \n\n"
        "00:02.010 --> 00:04.000\none two\nthree<00:03.000><c> four</c>\n"
    )
    assert texts(read(tmp_path, "a.vtt", content)) == ["one two", "three four"]


@given(
    st.lists(
        st.tuples(
            st.integers(0, 10**7), st.integers(1, 9999), st.from_regex(r"[a-zé0-9]{1,9}", fullmatch=True)
        ),
        max_size=6,
    ),
    st.sampled_from(["srt", "vtt"]),
)
def test_reads_what_pysubs2_writes(cues, suffix):
    file = pysubs2.SSAFile()
    file.extend(
        pysubs2.SSAEvent(start, start + length, text)
        for start, length, text in sorted(cues, key=lambda c: c[:2])
    )
    found = read_cues(file.to_string(suffix)).passages
    assert [(1000 * each.cue.start, 1000 * each.cue.end, each.text) for each in found] == [
        (event.start, event.end, event.text) for event in file
    ]


def test_public_samples(shared):
    folder = shared / "data/formats"
    alike = ["srt/example-in.srt", "srt/example-in-non-utf8.srt", "srt/missing-sequence-in.srt"]
    alike += ["ass/example-in.ssa", "ttml/example-in.ttml"]
    cues = {tuple((line.text, line.cue) for line in read_script(folder / name).lines) for name in alike}
    assert [len(each) for each in cues] == [6]
    assert texts(read_script(folder / "vtt/wpt-ids.vtt")) == [f"text{n}" for n in range(5)]
    assert texts(read_script(folder / "vtt/wpt-stylesheets.vtt")) == ["text", "text"]
    assert len(read_script(folder / "vtt/comments.vtt").lines) == 3
