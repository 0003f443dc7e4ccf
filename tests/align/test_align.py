"""The whole job on the demo reel, whose takes last 3, 3, 2, 3, 2, 3, 4 and 3 seconds."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import opentimelineio as otio
import pytest
import webvtt
from PIL import Image

import reelmatch
from reelmatch.demo_reel.reel import DESCRIPTION
from reelmatch.features import encode
from reelmatch.models import texts

LINES = DESCRIPTION.splitlines()
TRUTH = [[(0, 3)], [(3, 6)], [], [(8, 11)], [(13, 16)], [(16, 20)], [(20, 23)]]


def seconds(alignment):
    return [[(span.start, span.end) for span in line.spans] for line in alignment.lines]


def test_the_demo_does_both_jobs(demo):
    result, _ = demo
    assert seconds(result.alignment) == TRUTH
    assert not result.alignment.wrong_film
    starts = [{pair.outgoing.shot.start, pair.incoming.shot.start} for pair in result.match_cuts.pairs]
    assert starts == [{8, 13}, {3, 20}]  # The two people, and the two pans to the right.
    assert Image.open(result.sheet).height > 1000


def test_the_command_writes_what_other_readers_open(film, command, tmp_path):
    (tmp_path / "script.txt").write_text(DESCRIPTION)
    outputs = [tmp_path / name for name in ("cues.vtt", "cut.otio", "result.json")]
    done = command(
        "align", film, tmp_path / "script.txt", *(part for each in outputs for part in ("-o", each))
    )
    assert (done.returncode, done.stdout) == (0, "")
    lines = json.loads(outputs[2].read_text())["lines"]
    assert [[(span["start"], span["end"]) for span in line["spans"]] for line in lines] == TRUTH
    assert [cue.text for cue in webvtt.read(outputs[0])] == LINES[:2] + LINES[3:]
    assert otio.adapters.read_from_file(str(outputs[1])).duration().to_seconds() == 23


def test_french_aligns_too(film):
    lines = [
        "Une tasse de café.",
        "Un chat nous regarde.",
        "Une astronaute sourit.",
        "Une fusée attend, le soir.",
    ]
    assert seconds(reelmatch.align(film, lines)) == [[(0, 3)], [(3, 6)], [(8, 11)], [(16, 20)]]


def test_a_repeat_encodes_nothing_and_an_edit_only_itself(film, monkeypatch):
    asked, encode_texts = [], texts.encode_texts
    monkeypatch.setattr(texts, "encode_texts", lambda each: asked.extend(each) or encode_texts(each))
    monkeypatch.setattr(encode, "picture_encoder", None)
    assert seconds(reelmatch.align(film, LINES)) == TRUTH
    reelmatch.align(film, [*LINES[:-1], "Stars."])
    assert asked == ["a film still Stars"]


def test_a_script_of_another_film_is_flagged(film, caplog):
    lines = [
        "A tractor ploughs a field.",
        "Children swim in a pool.",
        "A train leaves.",
        "A choir sings.",
    ] * 2
    alignment = reelmatch.align(film, lines)
    assert alignment.wrong_film
    assert all(line.doubtful for line in alignment.lines)
    assert "does not seem to describe" in caplog.text


SCREENPLAY = """\
INT. CAFE - DAY

An espresso steams in a red cup. A tabby cat stares at it.

EXT. LAWN - DAY

A man in a dark coat lines up his camera.

PHOTOGRAPHER
Hold it right there, nobody move a muscle.

EXT. BEACH - DAY

A dog chases a ball along the sand.

OWNER
Bring that back at once, you rascal!

INT. STUDIO - DAY

An astronaut in an orange suit smiles.

COMMANDER
We launch tonight, whatever the weather does.
"""
SUBTITLES = """\
1
00:00:10,000 --> 00:00:11,000
We launch tonight, whatever the weather.

2
00:00:15,000 --> 00:00:16,000
Hold it right there, nobody move a muscle.
"""


def test_a_screenplay_is_anchored_on_subtitles_with_its_dropped_and_moved_scenes(film, tmp_path):
    (tmp_path / "draft.fountain").write_text(SCREENPLAY)
    (tmp_path / "reel.srt").write_text(SUBTITLES)
    alignment = reelmatch.align(film, tmp_path / "draft.fountain")
    assert seconds(alignment) == [
        *([(0, 6)], [(0, 3)], [(3, 6)]),
        *([(13, 16)], [(13, 15)], [(15, 16)]),
        *([], [], []),
        *([(8, 11)], [(8, 10)], [(10, 11)]),
    ]
    assert alignment.dropped_scenes == ("EXT. BEACH - DAY",)
    assert sum(line.moved for line in alignment.lines) == 3


def test_cues_keep_clear_of_dialogue(film, tmp_path):
    (tmp_path / "said.srt").write_text(SUBTITLES)
    alignment = reelmatch.align(film, LINES, subtitles=tmp_path / "said.srt", cues=True)
    cues = [line.cue for line in alignment.lines if line.cue]
    assert len(cues) == 6
    assert not any(cue.start < end and start < cue.end for cue in cues for start, end in [(10, 11), (15, 16)])
    slow = reelmatch.align(film, LINES, subtitles=tmp_path / "said.srt", cues=True, words_per_minute=40)
    assert all(line.too_long for line in slow.lines if line.spans)


def test_another_method_gets_confidences_and_keeps_pins(film):
    reelmatch.pin(film, LINES, 1, 1, 2)
    alignment = reelmatch.align(film, LINES, method="length")
    assert seconds(alignment)[0] == [(1, 2)]
    assert alignment.lines[2].spans
    assert alignment.lines[2].doubtful


def test_a_method_that_scatters_a_line_gets_a_span_for_each_piece(film):
    people, *_ = seconds(reelmatch.align(film, ["A person.", "A cat.", "Old coins."], method="md"))
    assert {(8, 11), (13, 16)} <= set(people)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.mp4", "script.txt"], "No such file"),
        (["script.txt", "script.txt"], "script.txt"),
        (["reel.mp4", "empty.txt"], "empty"),
        (["reel.mp4", "script.txt", "-o", "out.xyz"], ".xyz"),
        (["reel.mp4", "script.txt", "--method", "magic"], "magic"),
        (["reel.mp4", "script.txt", "--subtitles", "missing.srt"], "missing.srt"),
    ],
)
def test_a_mistake_gets_one_line_before_any_long_work(film, command, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "script.txt").write_text(DESCRIPTION)
    (tmp_path / "empty.txt").write_text("")
    done = command("align", *arguments, "--library", "fresh")
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1
    assert cause in done.stderr
    assert not list(tmp_path.glob("fresh/features/*/shots*"))


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_ctrl_c_while_indexing_leaves_the_library_whole(film, tmp_path):
    (tmp_path / "script.txt").write_text(DESCRIPTION)
    reelmatch.pin(film, LINES, 3, not_shown=True)
    shutil.rmtree(tmp_path / "library" / "features")
    process = subprocess.Popen(
        [sys.executable, "-m", "reelmatch", "align", film, tmp_path / "script.txt"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not list(tmp_path.glob("library/features/*/shots*")):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    alignment = reelmatch.align(film, LINES)
    assert seconds(alignment) == TRUTH
    assert alignment.lines[2].pinned
