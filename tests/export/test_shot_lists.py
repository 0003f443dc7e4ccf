import json
import random
import re
from fractions import Fraction

import numpy as np
import opentimelineio as otio
import pytest

from reelmatch import write
from reelmatch.errors import DataError
from reelmatch.time import Clock
from reelmatch.transitions.shot_lists import READERS, read_shot_list
from tests.export import examples as make
from tests.export.examples import NTSC_24, NTSC_30, STANDARDS

FILM = make.film(rate=24, num_frames=100)


def edges_from(text, path, film=FILM):
    path.write_text(text, encoding="utf-8")
    return read_shot_list(path, film).tolist()


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("standard", STANDARDS)
def test_our_own_export_reads_back_to_the_same_frames(tmp_path, standard, suffix, caplog):
    rate, label, _ = STANDARDS[standard]
    film, edges = make.long_film(rate, label)
    write(make.shots(film, edges), tmp_path / f"a{suffix}")
    proxy = make.film("/proxy.mp4", rate=rate, clock=film.clock)
    assert read_shot_list(tmp_path / f"a{suffix}", film).tolist() == edges
    assert read_shot_list(tmp_path / f"a{suffix}", proxy).tolist() == edges
    assert not caplog.text


@pytest.mark.parametrize("suffix", READERS)
def test_a_variable_rate_reads_back(tmp_path, suffix):
    ticks = np.cumsum([0, *np.random.default_rng(0).integers(20, 90, 200)])
    film = make.film(rate=30, clock=Clock(ticks, Fraction(1, 600)))
    edges = [0, 1, 2, 50, 123, 199, 200]
    write(make.shots(film, edges), tmp_path / f"a{suffix}")
    assert read_shot_list(tmp_path / f"a{suffix}", film).tolist() == edges


@pytest.mark.parametrize("suffix", [".edl", ".otio", ".xml", ".fcpxml"])
def test_clips_of_the_film_itself_count_by_their_source_times(tmp_path, suffix, caplog):
    film = make.film("/a b é%20.mov", start_timecode="01:00:00:00")
    cuts = make.match_cuts(make.side(film, 500, 520, 600), make.side(make.film("/other.mov"), 0, 5, 9))
    write(cuts, tmp_path / f"a{suffix}")
    assert read_shot_list(tmp_path / f"a{suffix}", film).tolist() == [0, 500, 520, 1000]
    assert "covers only 0:20.000 to 0:20.800" in caplog.text


SCENE_LIST = """Timecode List:,00:00:01.001,00:00:02.544
Scene Number,Start Frame,Start Timecode,Start Time (seconds),End Frame,End Timecode,End Time (seconds)
1,1,00:00:00.000,0.000,24,00:00:01.001,1.001
2,25,00:00:01.001,1.001,61,00:00:02.544,2.544
3,62,00:00:02.544,2.544,100,00:00:04.171,4.171
"""


@pytest.mark.parametrize(
    "text",
    [
        SCENE_LIST,
        SCENE_LIST.split("\n", 1)[1].replace(",2.544", ",2.544E+00"),
        "\ufeff" + SCENE_LIST.replace(",", ";").replace(".", ",").replace("\n", "\r\n") + ";;;\r\n",
        "Reel 1\n\nSTART_FRAME\t End_Frame\n0\t24\n24\t61\n61\t100\n",
    ],
    ids=["PySceneDetect", "no cut list", "a French spreadsheet", "frames"],
)
def test_tables(tmp_path, text):
    assert edges_from(text, tmp_path / "a.csv", make.film(rate=NTSC_24, num_frames=100)) == [0, 24, 61, 100]


EDL = """TITLE: Locked cut
FCM: NON-DROP FRAME
001  A001     V     C        05:00:00:00 05:00:01:00 01:00:00:00 01:00:01:00
002  MUSIC    A     C        00:00:00:00 00:00:03:05 01:00:00:07 01:00:03:12
* FROM CLIP NAME: a.mov
003  A001     V     C        05:00:01:00 05:00:01:00 01:00:01:00 01:00:01:00
003  A002     V     D    010 06:00:00:28 06:00:02:28 01:00:01:00 01:00:03:00
M2   A002       012.0                06:00:00:28
004  A003     AA/V  C        07:00:00:00 07:00:01:04 01:00:03:00 01:00:04:04
"""


def test_an_editors_edl_gives_one_boundary_for_a_dissolve_and_none_for_sound(tmp_path):
    assert edges_from(EDL, tmp_path / "a.edl") == [0, 29, 72, 100]
    converted = otio.adapters.read_from_string(EDL, "cmx_3600", rate=30, ignore_timecode_mismatch=True)
    assert edges_from(
        converted.to_json_string(), tmp_path / "a.otio", make.film(rate=30, num_frames=124)
    ) == [0, 35, 90, 124]


@pytest.mark.parametrize(
    ("first", "last", "label", "edges"),
    [
        ("01:00:00:10", "01:00:04:04", None, [0, 10, 100]),
        ("00:59:58:00", "01:00:02:04", None, [0, 100]),
        ("01:00:00:00", "01:00:02:04", "00:59:58:00", [0, 48, 100]),
        ("01:00:00:00", "01:00:04:04", "00:00:00:00", [0, 100]),
    ],
)
def test_where_an_edl_starts(tmp_path, first, last, label, edges):
    film = make.film(rate=24, num_frames=100, start_timecode=label)
    assert edges_from(f"001 AX V C {first} {last} {first} {last}", tmp_path / "a.edl", film) == edges


def test_drop_frame_may_be_said_by_the_fcm_line_alone(tmp_path):
    text = "FCM: DROP FRAME\n001 AX V C 00:00:00:00 00:01:00:02 00:00:00:00 00:01:00:02"
    assert edges_from(text, tmp_path / "a.edl", make.film(rate=NTSC_30, num_frames=2000)) == [0, 1800, 2000]


def test_nested_upper_and_disabled_clips_in_otio(tmp_path):
    def lasting(start, length):
        return otio.opentime.TimeRange(
            otio.opentime.RationalTime(start, 24), otio.opentime.RationalTime(length, 24)
        )

    def clip(length):
        return otio.schema.Clip(source_range=lasting(500, length))

    nested = otio.schema.Stack(
        children=[otio.schema.Track(children=[clip(5), clip(25), clip(90)])], source_range=lasting(10, 60)
    )
    hidden = clip(7)
    hidden.enabled = False
    tracks = [
        otio.schema.Track(children=[clip(40), nested]),
        otio.schema.Track(children=[hidden, otio.schema.Gap(source_range=lasting(0, 73)), clip(10)]),
        otio.schema.Track(children=[clip(33)], kind="Audio"),
    ]
    assert edges_from(otio.schema.Timeline(tracks=tracks).to_json_string(), tmp_path / "a.otio") == [
        0,
        40,
        60,
        80,
        90,
        100,
    ]


FCPXML = """<fcpxml><resources><asset id="a" hasVideo="1"/><asset id="music"/>
<media id="m"><sequence><spine>
  <asset-clip ref="a" offset="0s" duration="30/24s"/><asset-clip ref="a" offset="30/24s" duration="9s"/>
</spine></sequence></media></resources>
<project><sequence tcStart="3600s"><spine>
  <asset-clip ref="a" offset="3600s" start="10s" duration="40/24s">
    <asset-clip ref="a" lane="1" offset="11s" duration="6/24s"/>
    <title lane="2" offset="10s" duration="3/24s"/>
    <asset-clip ref="music" lane="-1" offset="10s" duration="5/24s"/>
  </asset-clip>
  <ref-clip ref="m" offset="86440/24s" start="10/24s" duration="60/24s"/>
</spine></sequence></project></fcpxml>"""


def test_connected_and_compound_clips_in_fcpxml(tmp_path):
    assert edges_from(FCPXML, tmp_path / "a.fcpxml") == [0, 24, 30, 40, 60, 100]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "", "suffix is not one of"),
        ("a.edl", "", "no clips"),
        ("a.edl", EDL.replace("01:00:04:04", "01:00:09:00"), "runs for 0:09.000, and a.mov for 0:04.167"),
        ("a.edl", EDL.replace("01:00:04:04", "01:00:03:24"), "line 9: 01:00:03:24 is no timecode at .* 24"),
        ("a.edl", EDL.replace("NON-", ""), "drop-frame, and the film has 24"),
        ("a.edl", EDL[:-20], "line 9"),
        ("a.csv", "a,b\n1,2", "needs the columns"),
        ("a.csv", "start,end\n0,1\n1,1e999999999", "shot 2: '1e999999999' is not a number"),
        ("a.json", '{"shots": [{"start_frame": 0, "end_frame": 101}]}', "no frame 101"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.otio", "[" * 1_000_000, "nested too deeply"),
        ("a.otio", "{}", "0 timelines"),
        ("a.xml", "<tt/>", "neither"),
        ("a.xml", '<!DOCTYPE x [<!ENTITY a "b">]><xmeml>&a;</xmeml>', "not valid XML"),
        (
            "a.fcpxml",
            FCPXML.replace('<asset-clip ref="a" offset', '<ref-clip ref="m" offset', 2),
            "nested too deeply",
        ),
    ],
    ids=range(15),
)
def test_a_bad_list_gets_its_cause(tmp_path, name, text, cause):
    with pytest.raises(DataError, match=cause):
        edges_from(text, tmp_path / name)


PUBLIC = {
    "edl/25fps.edl": (25, [0, 161, 361, 447, 496]),
    "edl/avid_example.edl": (24, [0, 31, 81]),
    "edl/premiere_example.edl": (24, [0, 31, 81]),
    "edl/dissolve_test.edl": (24, [0, 14, 19, 20]),
    "edl/screening_example.edl": (24, [0, 31, 81, 109, 224, 325, 486, 656, 792, 1049]),
    "otio/screening_example.otio": (24, [0, 31, 81, 109, 224, 325, 486, 656, 792, 1049]),
    "fcp7xml/hiero_xml_export.xml": (24, [0, 14, 1069, 1085, 1324]),
}


@pytest.mark.parametrize("name", PUBLIC)
def test_public_samples_give_their_cuts(shared, name):
    rate, edges = PUBLIC[name]
    film = make.film(rate=rate, num_frames=edges[-1])
    assert read_shot_list(shared / "data/formats" / name, film).tolist() == edges


def test_every_public_timeline_imports_or_names_the_cause(shared):
    refused = {}
    paths = [
        path
        for kind in ("edl", "otio", "fcp7xml", "fcpxml")
        for path in (shared / "data/formats" / kind).iterdir()
    ]
    for path in paths:
        try:
            assert len(read_shot_list(path, make.film(num_frames=10_000))) > 2
        except DataError as error:
            refused[path.name] = str(error)
    assert len(paths) == 14
    assert list(refused) == ["fcpx_library.fcpxml"]
    assert re.search(r"holds \d projects", refused["fcpx_library.fcpxml"])


ODD_VALUES = [
    "",
    "0",
    "-1",
    "1e308",
    "NaN",
    "null",
    "[]",
    "{}",
    '""',
    "9" * 400,
    "1/0",
    "99:99:99;99",
    "é",
    "true",
]


def mutated(data, rng):
    at = rng.randrange(len(data))
    rows = data.splitlines(keepends=True)
    row = rng.randrange(len(rows))
    match rng.randrange(8):
        case 0:
            return data[: at + 1]
        case 1:
            return data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
        case 2:
            return b"".join(rows[:row] + rows[row + 1 :]) or b"\n"
        case 3:
            return b"".join([*rows[:row], rng.choice(rows), *rows[row:]])
    start, end = rng.choice(
        [found.span() for found in re.finditer(rb"[\w.]+" if at % 2 else rb"\d[\d.]*", data)] or [(0, 0)]
    )
    return data[:start] + rng.choice(ODD_VALUES).encode() + data[end:] or b"\n"


def mutated_tree(node, rng):
    """JSON with one value replaced, which reaches further than damage to its bytes."""
    if not isinstance(node, dict | list) or not node or rng.random() < 0.12:
        return rng.choice([None, 0, -1.0, 1e308, float("nan"), "", [], [None], {}, True])
    keys = list(node) if isinstance(node, dict) else list(range(len(node)))
    key = rng.choice(keys + [key for key in keys if node[key] and isinstance(node[key], dict | list)] * 8)
    node[key] = mutated_tree(node[key], rng)
    return node


@pytest.mark.parametrize("suffix", READERS)
def test_a_damaged_list_ends_in_shots_or_a_clear_error(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    write(make.shots(FILM, [0, 29, 72, 100]), path)
    seeds = [path.read_bytes()] + [
        text.encode()
        for kind, text in ((".edl", EDL), (".csv", SCENE_LIST), (".fcpxml", FCPXML))
        if kind == suffix
    ]
    rng = random.Random(suffix)
    outcomes = set()
    for trial in range(400):
        data = rng.choice(seeds)
        if suffix in (".json", ".otio") and trial % 2:
            data = json.dumps(mutated_tree(json.loads(data), rng)).encode()
        else:
            for _ in range(rng.randint(1, 3)):
                data = mutated(data, rng)
        path.write_bytes(data)
        try:
            edges = read_shot_list(path, FILM)
        except DataError as error:
            assert str(error).isprintable()
            assert len(str(error)) < len(str(path)) + 260
            outcomes.add("error")
        else:
            assert (edges[0], edges[-1]) == (0, 100)
            assert (np.diff(edges) > 0).all()
            outcomes.add("shots")
    assert outcomes == {"error", "shots"}


def test_a_final_cut_7_sequence_may_lie_straight_in_a_project(tmp_path):
    write(make.shots(FILM, [0, 29, 100]), tmp_path / "a.xml")
    text = (tmp_path / "a.xml").read_text()
    text = text.replace("<sequence", "<project><sequence").replace("</sequence>", "</sequence></project>")
    assert edges_from(text, tmp_path / "a.xml") == [0, 29, 100]
