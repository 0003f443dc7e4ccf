import csv
import json
import math
import os
import re
from fractions import Fraction
from html import unescape
from itertools import pairwise

import av
import pysubs2
import pytest
import webvtt
from hypothesis import given
from hypothesis import strategies as st

from reelmatch import write
from reelmatch.export import subtitles, table
from reelmatch.export.write import print_table
from reelmatch.script.lines import Kind, Line
from tests.export import examples as make
from tests.export.examples import STANDARDS

FILM = make.film()
RESULTS = make.every_kind(FILM)


def as_json(result, tmp_path):
    write(result, tmp_path / "a.json")
    return json.loads((tmp_path / "a.json").read_bytes())


def as_csv(result, tmp_path):
    write(result, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def span(start_frame, end_frame):
    return {
        "start_frame": start_frame,
        "end_frame": end_frame,
        "start": start_frame / 25,
        "end": end_frame / 25,
    }


def test_json_has_the_documented_fields(tmp_path):
    film = {"film": "/footage/a.mov"}
    assert as_json(RESULTS["shots"], tmp_path)["shots"] == [span(0, 10), span(10, 25), span(25, 1000)]
    lines = as_json(RESULTS["alignment"], tmp_path)["lines"]
    assert [(line["text"], line["spans"], line["confidence"], line["doubtful"]) for line in lines] == [
        ("A dog runs.", [span(0, 10)], 0.9, False),
        ("Nobody filmed this.", [], 0.9, False),
        ("It sleeps.", [span(10, 20), span(30, 40)], 0.3, True),
    ]
    assert as_json(RESULTS["match cuts"], tmp_path)["pairs"] == [
        {
            "score": 0.9,
            "why": "A dog runs.",
            "from": film | span(0, 10) | {"cut": 0.24, "cut_frame": 6},
            "to": film | span(25, 40) | {"cut": 1.2, "cut_frame": 30},
        }
    ]
    hit = film | span(25, 40) | {"score": 0.25}
    assert as_json(RESULTS["hits"], tmp_path)["hits"][0] == hit
    assert [line["clips"] for line in as_json(RESULTS["rough cut"], tmp_path)["lines"]] == [[hit], []]
    assert as_json(RESULTS["no match cuts"], tmp_path)["reason"] == "The footage has one shot."


def test_json_keeps_text_and_paths_exactly(tmp_path):
    film = make.film(os.fsdecode(b"/latin \xe9.mov"))
    record = as_json(make.alignment(film, make.aligned(film, "日本\n\x1b\\")), tmp_path)
    assert (record["film"], record["lines"][0]["text"]) == (str(film.path), "日本\n\x1b\\")


def milliseconds(stamp):
    return Fraction(
        sum(
            int(part) * unit
            for part, unit in zip(re.split("[:.]", stamp), (3_600_000, 60_000, 1000, 1), strict=True)
        )
    )


@given(st.sampled_from(list(STANDARDS.values())), st.sets(st.integers(0, 60), min_size=2))
def test_subtitles_keep_their_frames_and_never_overlap(standard, steps):
    rate, label, _ = standard
    film, _ = make.long_film(rate, label)
    edges = [round(7200 * rate) + step for step in sorted(steps)]
    result = make.shots(film, edges)
    srt = [(cue.start, cue.end) for cue in pysubs2.SSAFile.from_string(subtitles.render_srt(result))]
    vtt = [
        (milliseconds(cue.start), milliseconds(cue.end))
        for cue in webvtt.from_string(subtitles.render_vtt(result))
    ]
    assert srt == vtt
    for to_frame in (math.floor, round):
        assert [tuple(to_frame(time * rate / 1000) for time in cue) for cue in srt] == list(pairwise(edges))
    assert all(before[1] == after[0] for before, after in pairwise(srt))


def test_subtitles_use_the_describers_cue_and_the_films_order():
    result = make.alignment(
        FILM,
        make.aligned(FILM, "Later.", (100, 150), (200, 250), cue=FILM.clock.span(110, 135), moved=True),
        make.aligned(FILM, Line("Hello.", Kind.DIALOGUE, "ANA"), (0, 25), confidence=0.1),
        make.aligned(FILM, "Not shown."),
        make.aligned(FILM, Line("INT. HALL", Kind.HEADING), (0, 250)),
    )
    assert [(cue.start, cue.end, cue.text) for cue in webvtt.from_string(subtitles.render_vtt(result))] == [
        ("00:00:00.000", "00:00:01.000", "ANA: Hello."),
        ("00:00:04.400", "00:00:05.400", "Later."),
    ]


@pytest.mark.parametrize(
    "text",
    ["<b>bold</b> &amp; 1 < 2", "a\n\n2\n00:00:09,000 --> 00:00:10,000\nb", r"{\an8}C:\Notes", "NOTE this"],
)
def test_a_line_stays_text_in_subtitles(text):
    result = make.alignment(FILM, make.aligned(FILM, text, (0, 25)))
    expected = [" ".join(text.split())]
    assert [unescape(cue.raw_text) for cue in webvtt.from_string(subtitles.render_vtt(result))] == expected
    cues = pysubs2.SSAFile.from_string(subtitles.render_srt(result), format_="srt")
    # pysubs2 hides anything in braces, as ASS does, so look at the text before that step.
    assert [cue.text.replace("\u2060", "") for cue in cues] == expected
    assert not re.search(r"\{\\|\\N|-->", cues[0].text)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=SUM(A1)", "'=SUM(A1)"),
        ("\t@cmd", "' @cmd"),
        ("\r\n-1+1", "'\n-1+1"),
        ('a, "b"\nc <b>', 'a, "b"\nc <b>'),
    ],
)
def test_a_line_stays_text_in_csv(tmp_path, text, cell):
    assert [row["text"] for row in as_csv(make.alignment(FILM, make.aligned(FILM, text)), tmp_path)] == [cell]


def test_csv_has_a_full_row_for_each_thing(tmp_path):
    tables = {kind: as_csv(result, tmp_path) for kind, result in RESULTS.items()}
    assert [len(rows) for rows in tables.values()] == [3, 4, 1, 2, 2, 0, 0, 1]
    assert all(None not in (*row, *row.values()) for rows in tables.values() for row in rows)
    assert [(row["line"], row["start"], row["remarks"]) for row in tables["alignment"]] == [
        ("1", "0.0", ""),
        ("2", "", ""),
        ("3", "0.4", "doubtful"),
        ("3", "1.2", "doubtful"),
    ]
    pair = tables["match cuts"][0]
    assert (pair["from_cut_frame"], pair["to_cut"], pair["to_cut_timecode"]) == ("6", "1.2", "00:00:01:05")


def test_csv_timecodes_include_the_films_start(tmp_path):
    film = make.film(rate=make.NTSC_30, num_frames=1800, start_timecode="01:00:00;00")
    assert as_csv(make.shots(film, [0, 1800]), tmp_path)[0]["end_timecode"] == "01:01:00;02"


def test_the_table_says_what_to_check(capsys):
    result = make.alignment(FILM, *RESULTS["alignment"].lines, wrong_film=True, dropped_scenes=("INT. LAB",))
    print_table(result)
    print_table(RESULTS["no match cuts"])
    printed = capsys.readouterr().out
    marked = [row for row in printed.splitlines() if row.startswith("?")]
    assert len(marked) == 1
    assert marked[0].endswith("It sleeps. [doubtful]")
    for words in ("not shown", "another film", "Dropped scene: INT. LAB", "The footage has one shot."):
        assert words in printed


@given(st.text(st.characters(exclude_categories=())), st.sampled_from([None, 40, 100]))
def test_the_table_holds_no_terminal_escapes(text, width):
    film = make.film("/\x1b[2J\x9b.mov")
    for result in make.every_kind(film, f"[red]\x1b]0;\x07{text}").values():
        printed = table.render(result, width=width)
        assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", printed.encode().decode())


def test_the_table_wraps_to_the_terminal_and_loses_no_word():
    words = [f"word{number}" for number in range(40)]
    printed = table.render(make.alignment(FILM, make.aligned(FILM, " ".join(words), (0, 9))), width=80)
    assert max(map(len, printed.splitlines())) <= 80
    assert re.findall(r"word\d+", printed) == words


def test_webvtt_names_the_cues_to_check_outside_any_cue():
    text = subtitles.render_vtt(RESULTS["alignment"])
    assert "NOTE Cues to check: 2, 3\n" in text
    assert [cue.text for cue in pysubs2.SSAFile.from_string(text)] == [
        "A dog runs.",
        "It sleeps.",
        "It sleeps.",
    ]


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_ffmpeg_reads_the_lines_and_nothing_else(tmp_path, suffix):
    write(RESULTS["alignment"], tmp_path / f"a{suffix}")
    with av.open(tmp_path / f"a{suffix}") as container:
        cues = [(packet.pts, bytes(packet)) for packet in container.demux() if packet.size]
    assert cues == [(0, b"A dog runs."), (400, b"It sleeps."), (1200, b"It sleeps.")]
