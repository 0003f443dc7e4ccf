import json
from fractions import Fraction

import av
import opentimelineio as otio
import pytest

import reelmatch
from reelmatch.errors import ReelmatchError
from reelmatch.script.speaking import speaking_seconds
from tests.whole_library.photo_films import RATE, where, write_photos

NARRATION = ["A red motorcycle.", "A herd of elephants.", "A cup of coffee.", "A rocket on its pad."]


@pytest.fixture(scope="module")
def assemble(indexed):
    return lambda script, **options: reelmatch.assemble(script, indexed[0], library=indexed[1], **options)


def test_each_line_gets_its_shot_for_as_long_as_it_takes_to_say(assemble):
    cut = assemble(NARRATION)
    shots = [[where(clip) for clip in line.clips] for line in cut.lines]
    assert shots == [[("space.mp4", 2)], [], [("home.mp4", 1)], [("space.mp4", 0)]]
    for line in cut.lines:
        assert float(line.duration) == pytest.approx(speaking_seconds(line.line.text), abs=1 / RATE)
        assert sum(clip.span.duration for clip in line.clips) in (0, line.duration)


def test_no_shot_plays_twice(assemble):
    lines = assemble(["A tabby cat."] * 3).lines
    assert sorted(where(clip) for line in lines for clip in line.clips) == [("home.mp4", 0), ("home.mp4", 3)]


def test_a_long_line_takes_several_shots(assemble):
    (line,) = assemble(["A tabby cat."], words_per_minute=50).lines
    assert len(line.clips) == 2 and sum(clip.span.duration for clip in line.clips) == line.duration > 2


def test_subtitles_keep_their_times_in_the_timeline(assemble, tmp_path):
    times = [
        "00:00:01,000 --> 00:00:02,400",
        "00:00:02,500 --> 00:00:04,000",
        "00:00:05,000 --> 00:00:06,500",
    ]
    cues = [f"{n}\n{when}\n{text}\n" for n, (when, text) in enumerate(zip(times, NARRATION, strict=False), 1)]
    (tmp_path / "voice.srt").write_text("\n".join(cues))
    cut = assemble(tmp_path / "voice.srt")
    reelmatch.write(cut, tmp_path / "cut.otio")
    timeline = otio.adapters.read_from_file(str(tmp_path / "cut.otio"))
    placed = [clip.range_in_parent() for clip in timeline.video_tracks()[0].find_clips()]
    assert [(each.start_time.to_seconds(), each.duration.to_seconds()) for each in placed] == [
        (1, 1.5),
        (5, 1.5),
    ]
    assert "A herd of elephants." in (tmp_path / "cut.otio").read_text()


def test_rounding_to_frames_never_adds_up(assemble):
    lines = ["A cat.", "Some coffee.", "Old coins.", "A motorcycle.", "An astronaut.", "A rocket."]
    lines = [f"{text[:-1]} here today." for text in lines]
    cut = assemble(lines)
    assert all(line.clips for line in cut.lines)
    spoken = sum(map(speaking_seconds, lines))
    assert float(sum(line.duration for line in cut.lines)) == pytest.approx(spoken, abs=0.51 / RATE)


def test_a_heading_takes_no_time_and_is_no_gap(assemble, tmp_path):
    (tmp_path / "a.md").write_text("## Morning\n\nA cup of coffee.\n\n## Evening\n\nA rocket on its pad.\n")
    lines = assemble(tmp_path / "a.md").lines
    assert [(line.duration > 0, line.is_gap) for line in lines] == [(False, False), (True, False)] * 2


def test_a_swap_keeps_the_length_and_frees_the_old_shot(assemble):
    cut = assemble(["A tabby cat.", "A cup of coffee."])
    old = cut.lines[0]
    new = cut.swapped(0, 0, 0).lines[0]
    assert where(new.clips[0]) == where(old.runners_up[0]) != where(old.clips[0])
    assert new.clips[0].span.duration == new.duration == old.duration
    assert where(old.clips[0]) in map(where, new.runners_up)
    playing = {where(clip) for line in cut.swapped(0, 0, 0).lines for clip in line.clips}
    assert not playing & {where(hit) for line in cut.swapped(0, 0, 0).lines for hit in line.runners_up}
    with pytest.raises(ReelmatchError, match="runners-up"):
        cut.swapped(0, 0, 99)


def test_a_film_of_one_frame_or_one_shot_will_do(tmp_path):
    from tests.footage import write_shots

    assert reelmatch.assemble(["A cat."], write_shots(tmp_path / "frame.mp4", [1])).lines[0].is_gap
    (line,) = reelmatch.assemble(
        ["A tabby cat."], write_photos(tmp_path / "cat.mp4", "cat"), words_per_minute=40
    ).lines
    assert [clip.span.duration for clip in line.clips] == [Fraction(2)] and line.duration > 3


@pytest.mark.parametrize(
    "options", [{"words_per_minute": 0}, {"match_cuts": -1}, {"match_cuts": float("nan")}]
)
def test_bad_options_are_refused_before_indexing(tmp_path, options):
    with pytest.raises(ReelmatchError, match="give a number"):
        reelmatch.assemble(NARRATION, tmp_path, **options)


def test_the_command_writes_every_timeline_and_the_preview(indexed, tmp_path, command):
    (tmp_path / "voice.txt").write_text("\n".join(NARRATION))
    outputs = [tmp_path / f"cut.{suffix}" for suffix in ("json", "otio", "edl", "xml", "fcpxml", "mp4")]
    options = [part for output in outputs for part in ("-o", output)]
    done = command("assemble", tmp_path / "voice.txt", indexed[0], "--library", indexed[1], *options)
    assert done.returncode == 0 and "1 of 4 lines" in done.stderr
    lines = json.loads(outputs[0].read_text())["lines"]
    assert [(line["text"], len(line["clips"])) for line in lines] == list(
        zip(NARRATION, [1, 0, 1, 1], strict=True)
    )
    assert all("elephants" in output.read_text() for output in outputs[:-1])
    with av.open(outputs[-1]) as preview:
        assert preview.duration / 1e6 == pytest.approx(sum(line["duration"] for line in lines), abs=0.15)
