"""Timelines are read back by OpenTimelineIO and its adapters, and FCPXML by lxml and Apple's DTDs."""

import os
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlparse

import numpy as np
import opentimelineio as otio
import pytest
from lxml import etree

from reelmatch import write
from reelmatch.errors import OutputError
from reelmatch.results.search import Hits
from reelmatch.script.lines import Kind, Line
from reelmatch.time import Clock
from tests.export import examples as make
from tests.export.examples import NTSC_24, NTSC_30, STANDARDS

SUFFIXES = [".otio", ".edl", ".xml", ".fcpxml"]
WITH_MIXED_RATES = [".otio", ".xml", ".fcpxml"]


class Read(NamedTuple):
    """In frames at the rate asked for. Sources count from timecode 0, the rest from the timeline's start."""

    start: int
    sources: list
    records: list
    markers: list
    files: list
    sounds: list


def read_back(result, path, rate):
    write(result, path)
    return (read_fcpxml if path.suffix == ".fcpxml" else read_with_otio)(path, rate)


def read_with_otio(path, rate):
    def frames(time):
        return round(time.value_rescaled_to(float(rate)), 3)

    def ends(span, origin=0):
        return frames(span.start_time) - origin, frames(span.end_time_exclusive()) - origin

    is_edl = path.suffix == ".edl"
    timeline = otio.adapters.read_from_file(str(path), **({"rate": float(rate)} if is_edl else {}))
    track = timeline.video_tracks()[0]
    clips = list(track.find_clips())
    if is_edl:
        start = -frames(track.source_range.start_time) if track.source_range else 0
        markers = [(each.name, ends(each.marked_range, start)) for clip in clips for each in clip.markers]
    else:
        start = frames(timeline.global_start_time)
        markers = [(each.name, ends(each.marked_range)) for each in timeline.tracks.markers]
    return Read(
        start,
        [ends(clip.source_range) for clip in clips],
        [ends(clip.range_in_parent()) for clip in clips],
        markers,
        [clip.media_reference.target_url for clip in clips],
        [ends(clip.source_range) for sound in timeline.audio_tracks()[:1] for clip in sound.find_clips()],
    )


def read_fcpxml(path, rate):
    def frames(element, name):
        return Fraction(element.get(name).removesuffix("s")) * rate

    root = etree.parse(path)
    start = frames(root.find(".//sequence"), "tcStart")
    read = Read(start, [], [], [], [], [])
    reached = 0
    for item in root.find(".//spine"):
        first, length = frames(item, "start"), frames(item, "duration")
        assert frames(item, "offset") - start == reached
        for marker in item.iter("marker"):
            at = reached + frames(marker, "start") - first
            read.markers.append((marker.get("value"), (at, at + frames(marker, "duration"))))
        if item.tag == "asset-clip":
            asset = root.find(f".//asset[@id='{item.get('ref')}']")
            assert frames(asset, "start") <= first < frames(asset, "start") + frames(asset, "duration")
            read.sources.append((first, first + length))
            read.records.append((reached, reached + length))
            read.files.append(asset.find("media-rep").get("src"))
            read.sounds.extend(read.sources[-1:] if asset.get("hasAudio") else [])
        reached += length
    assert reached == frames(root.find(".//sequence"), "duration")
    return read


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("standard", STANDARDS)
def test_shots_read_back_to_the_same_frames_two_hours_in(tmp_path, standard, suffix):
    rate, label, start = STANDARDS[standard]
    film, edges = make.long_film(rate, label)
    read = read_back(make.shots(film, edges), tmp_path / f"shots{suffix}", rate)
    assert read.start == start
    assert read.records == list(pairwise(edges))
    assert read.sources == read.sounds == list(pairwise(start + edge for edge in edges))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("standard", STANDARDS)
def test_match_cuts_arrive_trimmed_to_the_cut(tmp_path, standard, suffix):
    rate, label, start = STANDARDS[standard]
    film, _ = make.long_film(rate, label)
    late = round(7200 * rate)
    sides = [(late, late + 7, late + 50), (5, 20, 31), (100, 101, 110), (late + 60, late + 69, late + 70)]
    result = make.match_cuts(*(make.side(film, *frames) for frames in sides))
    read = read_back(result, tmp_path / f"cuts{suffix}", rate)
    used = [(late, late + 7), (20, 31), (100, 101), (late + 69, late + 70)]
    assert read.sources == read.sounds == [(start + first, start + end) for first, end in used]
    second = round(18 + rate / 2)
    assert read.records == [(0, 7), (7, 18), (second, second + 1), (second + 1, second + 2)]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("standard", STANDARDS)
def test_lines_arrive_as_markers_on_the_film(tmp_path, standard, suffix):
    rate, label, start = STANDARDS[standard]
    film, edges = make.long_film(rate, label)
    late = round(7200 * rate)
    lines = [
        make.aligned(film, "One.", (3, 40)),
        make.aligned(film, "Cut."),
        make.aligned(film, "Two.", (late, late + 9)),
    ]
    path = tmp_path / f"lines{suffix}"
    read = read_back(make.alignment(film, *lines), path, rate)
    if suffix != ".edl":
        assert read.sources == [(start, start + edges[-1])]
        assert read.markers == [("One.", (3, 40)), ("Two.", (late, late + 9))]
        return
    assert read.records == list(pairwise([0, 3, 40, late, late + 9, edges[-1]]))
    # The adapter passes over drop-frame locators, so read them with OTIO's timecode alone.
    locators = [row.split()[2::2] for row in path.read_text().splitlines() if row.startswith("* LOC:")]
    found = [(otio.opentime.from_timecode(at, float(rate)).value - start, text) for at, text in locators]
    assert found == [(3, "One."), (late, "Two.")]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_rough_cut_keeps_to_its_narration(tmp_path, suffix):
    film = make.film(rate=NTSC_24)
    lines = [(f"Line {number}.", "1.3", [make.hit(film, number, number + 20)]) for number in range(200)]
    read = read_back(make.rough_cut(*lines), tmp_path / f"rough{suffix}", NTSC_24)
    starts = [round(Fraction("1.3") * number * NTSC_24) for number in range(200)]
    assert read.records == [(start, start + 20) for start in starts]
    assert [(text, span[0]) for text, span in read.markers] == [
        (line[0], at) for line, at in zip(lines, starts, strict=True)
    ]
    assert read.sounds == []


def test_a_dropped_scene_is_marked_where_it_would_have_been(tmp_path):
    film = make.film()
    kept, dropped = (Line("INT. HALL", Kind.HEADING, scene=scene) for scene in (0, 1))
    lines = [
        make.aligned(film, kept),
        make.aligned(film, Line("She runs.", scene=0), (0, 50)),
        make.aligned(film, dropped),
    ]
    read = read_back(make.alignment(film, *lines, dropped_scenes=("INT. HALL",)), tmp_path / "a.otio", 25)
    assert read.markers == [("She runs.", (0, 50)), ("Dropped scene: INT. HALL", (50, 51))]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_variable_rate_is_placed_by_time(tmp_path, suffix, caplog):
    ticks = np.concatenate([np.arange(0, 3000, 100), np.arange(3000, 6001, 20)])  # 6, then 30 frames a second
    film = make.film(rate=30, clock=Clock(ticks, Fraction(1, 600)))
    read = read_back(make.shots(film, [0, 30, 60, 180]), tmp_path / f"phone{suffix}", 30)
    assert read.sources == read.records == [(0, 150), (150, 180), (180, 300)]
    assert "variable frame rate" in caplog.text


def test_timestamps_rounded_to_milliseconds_are_a_steady_rate(tmp_path, caplog):
    film = make.film(
        rate=NTSC_30, clock=Clock(np.rint(np.arange(901) * 1001 / 30).astype(int), Fraction(1, 1000))
    )
    hits = Hits("", tuple(make.hit(film, start, start + 1) for start in range(300)))
    read = read_back(hits, tmp_path / "hits.edl", NTSC_30)
    assert read.sources == read.records == list(pairwise(range(301)))
    assert not caplog.text


def mixed_rates():
    pal, ntsc = make.film("/pal.mov", sound_channels=1), make.film("/ntsc.mov", rate=NTSC_24)
    return Hits("", tuple(make.hit(film, 100, 113) for film in [pal, ntsc] * 40 + [pal]))


@pytest.mark.parametrize("suffix", WITH_MIXED_RATES)
def test_mixed_rates_keep_their_in_points_and_do_not_drift(tmp_path, suffix):
    read = read_back(mixed_rates(), tmp_path / f"mixed{suffix}", 25)
    assert [float(first) for first, _ in read.sources[:2]] == pytest.approx([100, 2500 / NTSC_24], abs=0.001)
    assert float(read.records[-1][0]) == pytest.approx(40 * (13 + 13 * 25 / NTSC_24), abs=0.5)
    assert len(read.sounds) == 41


@pytest.mark.parametrize(
    ("result", "suffix", "cause"),
    [
        (mixed_rates(), ".edl", "pal.mov is 25, ntsc.mov is 23.976"),
        (make.shots(make.film(rate="12.5"), [0, 1000]), ".edl", "12.5 frames a second"),
        (make.shots(make.film(rate="12.5"), [0, 1000]), ".xml", "12.5 frames a second"),
        (make.shots(make.film(rate=240), [0, 1000]), ".edl", "up to 100 frames"),
        (make.shots(make.film(start_timecode="23:59:50:00"), [0, 1000]), ".edl", "midnight"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, result, suffix, cause):
    with pytest.raises(OutputError, match=cause):
        write(result, tmp_path / f"out{suffix}")
    assert not list(tmp_path.iterdir())


def test_two_files_never_share_a_reel(tmp_path):
    names = [
        "a/interview_01.mov",
        "b/interview_01.mov",
        "interview_02.mov",
        "BL.mov",
        "日本.mov",
        "東京.mov",
        "été.mov",
    ]
    films = [make.film(f"/{name}") for name in names]
    write(Hits("", tuple(make.hit(film, 0, 9) for film in films * 2)), tmp_path / "a.edl")
    clips = otio.adapters.read_from_file(str(tmp_path / "a.edl"), rate=25).find_clips()
    reels = [clip.metadata["cmx_3600"]["reel"] for clip in clips]
    assert reels[:7] == reels[7:]
    assert len(set(reels) - {"BL"}) == 7
    assert all(reel.isascii() and len(reel) <= 8 for reel in reels)


@pytest.mark.parametrize(
    ("rate", "label", "mode"),
    [(NTSC_30, "01:00:00;00", "DROP"), (NTSC_30, None, "NON-DROP"), (30, "01:00:00;00", "NON-DROP")],
)
def test_an_edl_states_its_frame_code_mode(tmp_path, rate, label, mode):
    write(make.shots(make.film(rate=rate, start_timecode=label), [0, 1000]), tmp_path / "a.edl")
    text = (tmp_path / "a.edl").read_text()
    assert text.splitlines()[1] == f"FCM: {mode} FRAME"
    assert (";" in text) == (mode == "DROP")


def test_drop_and_non_drop_sources_share_an_edl(tmp_path):
    films = [
        make.film(f"/{name}.mov", rate=NTSC_30, start_timecode=f"01:00:00{mark}00")
        for name, mark in ("a;", "b:")
    ]
    read = read_back(Hits("", tuple(make.hit(film, 0, 9) for film in films)), tmp_path / "a.edl", NTSC_30)
    assert read.sources == [(107_892, 107_901), (108_000, 108_009)]


@pytest.mark.parametrize("suffix", WITH_MIXED_RATES)
@pytest.mark.parametrize("name", [b"/my films/\xc3\xa9t\xc3\xa9 100% #1 & a:b?.mov", b"/latin \xe9.mov"])
def test_timelines_point_at_the_right_file(tmp_path, suffix, name):
    read = read_back(make.shots(make.film(os.fsdecode(name)), [0, 1000]), tmp_path / f"a{suffix}", 25)
    assert unquote_to_bytes(urlparse(read.files[0]).path) == name


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_line_stays_text(tmp_path, suffix):
    film = make.film()
    text = '=SUM(A1) <b>&amp; "]]>" -->\n002  AX V C 01:00:00:00 01:00:01:00\x1b\x00'
    read = read_back(make.alignment(film, make.aligned(film, text, (0, 1000))), tmp_path / f"a{suffix}", 25)
    assert len(read.sources) == 1
    assert [name for name, _ in read.markers] == [
        '=SUM(A1) <b>&amp; "]]>" --> 002 AX V C 01:00:00:00 01:00:01:00\ufffd\ufffd'
    ]


def test_each_channel_of_sound_is_linked_to_its_picture_in_final_cut_7(tmp_path):
    films = [
        make.film(f"/{channels}.mov", sound_channels=channels, sound_rate=48_000) for channels in (0, 1, 2)
    ]
    write(Hits("", tuple(make.hit(film, 0, 9) for film in films)), tmp_path / "a.xml")
    media = etree.parse(tmp_path / "a.xml").find("sequence/media")
    assert [len(track) for track in media.findall("*/track")] == [3, 2, 1]
    links = media.findall(".//link")
    assert len(links) == 2 * 2 + 3 * 3
    for link in links:
        kind, track, place = (link.findtext(tag) for tag in ("mediatype", "trackindex", "clipindex"))
        linked = media.find(f"{kind}/track[{track}]/clipitem[{place}]")
        assert linked.get("id") == link.findtext("linkclipref")
        assert linked.findtext("start") == link.getparent().findtext("start")


@pytest.mark.parametrize("version", ["1.9", "1.10", "1.11"])
def test_fcpxml_is_valid_by_apples_dtd(tmp_path, shared, version):
    dtd = etree.DTD(shared / f"data/formats/not-permissive/Final_Cut_Pro_XML_DTD_version_{version}.dtd")
    results = [mixed_rates()]
    for rate, label, _ in STANDARDS.values():
        results += make.every_kind(make.long_film(rate, label)[0]).values()
    for result in results:
        write(result, tmp_path / "a.fcpxml")
        root = etree.parse(tmp_path / "a.fcpxml").getroot()
        assert root.get("version") == "1.9"
        root.set("version", version)  # Each DTD accepts only its own number.
        dtd.assertValid(root)


@pytest.mark.parametrize("standard", STANDARDS)
def test_fcpxml_reads_back_through_another_projects_parser(tmp_path, standard):
    parser = pytest.importorskip("fcp_mcp.fcpxml.parser", reason="pip install --no-deps fcp-mcp==0.2.0")
    rate, label, start = STANDARDS[standard]
    film, edges = make.long_film(rate, label)
    write(make.shots(film, edges), tmp_path / "a.fcpxml")
    document = parser.FCPXMLParser().parse(tmp_path / "a.fcpxml")
    sequence = document.library.events[0].projects[0].sequence
    frame = document.formats[sequence.format_ref].frame_duration
    assert sequence.tc_start.to_frames(frame) == start
    assert [
        [time.to_frames(frame) for time in (clip.offset, clip.start, clip.duration)]
        for clip in sequence.spine.clips
    ] == [[start + first, start + first, end - first] for first, end in pairwise(edges)]
