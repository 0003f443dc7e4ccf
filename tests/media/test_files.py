"""Odd, wrong and damaged files end in a result or a clear error."""

import os
import socket
import sys

import av
import numpy as np
import pytest

import reelmatch
from reelmatch.errors import FilmError
from reelmatch.library.films import add_film
from reelmatch.media.folders import find_films
from reelmatch.media.frames import read_frames
from reelmatch.media.probe import open_film
from reelmatch.media.sound import read_sound
from tests.footage import number_of, numbered, scene, tone, write_film, write_shots

SHORT_GROUPS = {"preset": "veryfast", "x264-params": "keyint=24"}
INDEX_FIRST = {"movflags": "+faststart"}


def starts(path, **options):
    return [shot.start_frame for shot in reelmatch.shots(path, **options).shots]


def with_cover(path, *, film=None):
    """A file whose first video stream is large cover art, with sound, and `film`'s pictures if given."""
    with av.open(path, "w") as output:
        cover = output.add_stream("mjpeg")
        cover.codec_context.width, cover.codec_context.height = 320, 320
        cover.codec_context.pix_fmt = "yuvj420p"
        cover.disposition = av.stream.Disposition.attached_pic.value
        with av.open(film or write_shots(path.with_name("source.mp4"), sound=tone(1))) as source:
            kept = source.streams if film else source.streams.audio
            copies = {stream.index: output.add_stream_from_template(stream) for stream in kept}
            output.mux(cover.encode(av.VideoFrame.from_ndarray(scene(9, 1, (320, 320))[0], "rgb24")))
            for packet in source.demux(*kept):
                if packet.size:
                    packet.stream = copies[packet.stream.index]
                    output.mux(packet)
    return path


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_cover_art_is_not_the_film(tmp_path, suffix):
    assert starts(with_cover(tmp_path / f"a.{suffix}", film=write_shots(tmp_path / "film.mp4"))) == [
        0,
        30,
        54,
    ]


def test_sound_with_a_cover_is_sound_only(tmp_path):
    with pytest.raises(FilmError, match="has sound only"):
        open_film(with_cover(tmp_path / "song.mp4"))


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_tags_that_are_not_utf8(tmp_path, suffix):
    path = write_shots(
        tmp_path / f"a.{suffix}", prepare=lambda film, _: film.metadata.update(title="CAFE-TITLE")
    )
    path.write_bytes(path.read_bytes().replace(b"CAFE-TITLE", b"Caf\xe9-\xff\xfetle"))
    assert starts(path) == [0, 30, 54]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid some of these names")
@pytest.mark.parametrize(
    "name",
    ["café & thé #1.mp4", "take %03d 100%.mp4", "concat:a|b.mp4", "12:30.mp4", "-o.mp4", "caf\udce9.mp4"],
)
def test_awkward_names(tmp_path, monkeypatch, name):
    write_shots(tmp_path / "film.mp4").rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert starts(name) == [0, 30, 54]


PLAYLISTS = {
    "list.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{}\n#EXT-X-ENDLIST\n",
    "list.ffconcat": "ffconcat version 1.0\nfile {}\n",
    "disguised.mp4": "ffconcat version 1.0\nfile {}\n",
}


@pytest.mark.parametrize("name", PLAYLISTS)
def test_a_playlist_opens_neither_an_address_nor_another_file(tmp_path, name):
    write_shots(tmp_path / "other.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for named in (f"http://127.0.0.1:{server.getsockname()[1]}/other.ts", "other.ts"):
            (tmp_path / name).write_text(PLAYLISTS[name].format(named))
            with pytest.raises(FilmError, match="playlist"):
                open_film(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"", "not a video file"),
        (b"INT. KITCHEN - DAY\n" * 100, "not a video file"),
        (b"YUV4MPEG2 W12000 H9000 F25:1 Ip C420\nFRAME\n", "12000 × 9000; the limit is"),
    ],
)
def test_what_is_not_a_film_is_named(tmp_path, content, message):
    if content is not None:
        (tmp_path / "film.mp4").write_bytes(content)
    with pytest.raises(FilmError, match=message):
        open_film(tmp_path / "film.mp4")


def test_damaged_packets_are_reported_and_later_times_hold(tmp_path, caplog):
    path = write_shots(tmp_path / "film.mp4", [48, 40, 40], options=SHORT_GROUPS)
    with av.open(path) as container:
        spoiled = [(packet.pos, packet.size) for packet in container.demux(video=0)][10:16]
    content = bytearray(path.read_bytes())
    for position, size in spoiled:
        content[position : position + size] = b"\xff" * size
    path.write_bytes(content)
    result = reelmatch.shots(path)
    assert [shot.span.end * 24 for shot in result.shots] == [48, 88, 128]
    assert "film.mp4 is damaged: at least" in caplog.text
    assert len(list(read_frames(result.film, range(128)))) == 128


@pytest.mark.parametrize(("name", "container_options"), [("film.mp4", INDEX_FIRST), ("film.mkv", {})])
def test_a_file_cut_short_gives_what_is_there(tmp_path, caplog, name, container_options):
    path = write_film(
        tmp_path / name, numbered(240), options=SHORT_GROUPS, container_options=container_options
    )
    with av.open(path) as container:
        fifth_second = [packet.pos for packet in container.demux(video=0)][125]
    os.truncate(path, fifth_second + 9)
    film = open_film(path)
    assert 5 <= film.clock.duration < 5.5
    assert "of 0:10.000, so the last 4." in caplog.text
    assert [number_of(picture) for picture in read_frames(film, [0, 119])] == [0, 119]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("film.mp4", {"options": SHORT_GROUPS, "container_options": INDEX_FIRST}),
        ("film.mkv", {"options": SHORT_GROUPS}),
        ("film.ts", {"options": SHORT_GROUPS}),
        ("film.avi", {"codec": "mpeg4", "options": {"bf": "2"}, "sound_codec": "pcm_s16le"}),
        ("film.mov", {"codec": "prores_ks", "pixel_format": "yuv422p10le", "container_options": INDEX_FIRST}),
    ],
)
def test_fuzzed_films_end_in_a_result_or_an_error(tmp_path, name, settings):
    """`REELMATCH_FUZZ=500 pytest -k fuzzed_films` tries more."""
    path = write_shots(
        tmp_path / name, [20, 20], size=(64, 48), sound=tone(1, rate=8000), sound_rate=8000, **settings
    )
    library = reelmatch.Library()
    whole = add_film(library, path)
    library.decide(whole.id, "pin", {"line": 1})
    content, results = np.fromfile(path, np.uint8), 0
    for seed in range(int(os.environ.get("REELMATCH_FUZZ", 16))):
        rng = np.random.default_rng(seed)
        spoiled = content[: rng.integers(len(content)) if seed % 3 == 0 else None].copy()
        # Half of the cases aim at the header, where a bit changes most.
        places = rng.integers(
            min(len(spoiled), 2000 if seed % 2 else len(spoiled)) or 1, size=rng.choice([1, 5, 50])
        )
        if len(spoiled):
            spoiled[places] ^= np.uint8(1) << rng.integers(8, size=len(places), dtype=np.uint8)
        spoiled.tofile(tmp_path / f"{seed}{path.suffix}")
        try:
            result = reelmatch.shots(tmp_path / f"{seed}{path.suffix}")
            clock, found = result.film.clock, result.shots
            pictures = list(read_frames(result.film, [0, clock.num_frames - 1], size=(8, 8)))
            read_sound(result.film, reelmatch.Span(0, min(clock.duration, 3)))
        except FilmError as error:
            assert f"{seed}{path.suffix}" in str(error)
            continue
        results += 1
        assert [0] + [shot.end_frame for shot in found] == [shot.start_frame for shot in found] + [
            clock.num_frames
        ]
        assert len(pictures) == 2 and np.all(np.diff(clock.ticks) > 0)
    assert results
    assert library.decisions(whole.id, "pin") == {"line": 1}


def test_folders(tmp_path):
    names = "b.MOV a.mp4 day/c.mkv ._b.MOV .DS_Store a.srt a.mp4.xmp .hidden/d.mp4"
    for name in names.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "day/loop").symlink_to(tmp_path)
    found = find_films([tmp_path, tmp_path / "a.mp4"])
    assert [path.relative_to(tmp_path).as_posix() for path in found] == ["a.mp4", "b.MOV", "day/c.mkv"]


def test_a_missing_or_empty_folder_is_named(tmp_path):
    with pytest.raises(FilmError, match="no file or folder"):
        find_films([tmp_path / "missing"])
    with pytest.raises(FilmError, match="no video files"):
        find_films([tmp_path])
