"""However a film is stored, its pictures and its cuts are those of the plain copy."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from reelmatch.media.film import Area
from reelmatch.media.frames import read_frames
from reelmatch.media.probe import open_film
from reelmatch.transitions.detect import detect_shots
from tests.footage import reel, write_film

SIZE = (256, 144)
PLAIN = reel([14, 11, 15], SIZE)
EDGES = [0, 14, 25, 40]
QUIET_X265 = {"preset": "ultrafast", "x265-params": "log-level=0"}


def assert_looks_plain(path, *, within=6):
    film = open_film(path)
    found = detect_shots(film)
    assert found.edges.tolist() == EDGES
    (picture,) = read_frames(film, [20], size=SIZE, area=Area(*found.area))
    assert np.abs(picture.astype(int) - PLAIN[20]).mean() < within
    glances = [
        cv2.resize(PLAIN[frame], (16, 9), interpolation=cv2.INTER_AREA) for frame in found.glance_frames
    ]
    assert np.abs(found.glances.astype(int) - glances).mean() < 1.5 * within
    return film


@pytest.mark.parametrize(
    ("name", "codec", "pixel_format", "options"),
    [
        ("h264 10 bit.mp4", "libx264", "yuv422p10le", None),
        ("full range.mp4", "libx264", "yuvj420p", None),
        ("prores.mov", "prores_ks", "yuv422p10le", {"profile": "0"}),
        ("prores with alpha.mov", "prores_ks", "yuva444p10le", {"profile": "4"}),
        ("dnxhr.mxf", "dnxhd", "yuv422p", {"profile": "dnxhr_hq"}),
        ("hevc.mp4", "libx265", "yuv420p10le", QUIET_X265),
        ("vp9.webm", "libvpx-vp9", "yuv420p", {"deadline": "realtime", "cpu-used": "8"}),
        ("av1.mkv", "libsvtav1", "yuv420p", {"preset": "12"}),
        ("rgb.mov", "png", "rgb24", {"compression_level": "1"}),
    ],
)
def test_codecs(tmp_path, name, codec, pixel_format, options):
    assert_looks_plain(
        write_film(tmp_path / name, PLAIN, codec=codec, pixel_format=pixel_format, options=options)
    )


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_display_matrix(tmp_path, turns, mirrored):
    # A player turns the stored picture anticlockwise, and then mirrors it.
    stored = np.rot90(PLAIN[:, :, ::-1] if mirrored else PLAIN, -turns, axes=(1, 2))
    path = write_film(
        tmp_path / "phone.mp4",
        stored,
        prepare=lambda _, stream: stream.set_display_rotation(90 * turns, hflip=mirrored),
    )
    film = assert_looks_plain(path)
    assert (film.width, film.height) == SIZE


def test_non_square_pixels(tmp_path):
    def widen(_, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    squeezed = [cv2.resize(picture, (192, 144)) for picture in PLAIN]
    film = assert_looks_plain(write_film(tmp_path / "anamorphic.mp4", squeezed, prepare=widen))
    assert next(read_frames(film, [0])).shape == (144, 256, 3)


@pytest.mark.parametrize(("codec", "pixel_format"), [("libx264", "yuv444p"), ("ffv1", "yuv420p")])
def test_odd_size(tmp_path, codec, pixel_format):
    odd = [cv2.resize(picture, (255, 143)) for picture in PLAIN]
    film = assert_looks_plain(write_film(tmp_path / "odd.mkv", odd, codec=codec, pixel_format=pixel_format))
    assert next(read_frames(film, [0])).shape == (143, 255, 3)


@pytest.mark.parametrize(("rows", "columns"), [(24, 0), (0, 256), (36, 64)])
def test_bars_are_cropped(tmp_path, rows, columns):
    boxed = np.pad(PLAIN, ((0, 0), (rows, rows), (columns, columns), (0, 0)))
    path = write_film(tmp_path / "boxed.mp4", boxed)
    assert_looks_plain(path, within=9)
    left, top = columns / boxed.shape[2], rows / boxed.shape[1]
    np.testing.assert_allclose(detect_shots(open_film(path)).area, [left, top, 1 - left, 1 - top], atol=0.01)


def test_subtitles_in_a_bar_do_not_hide_it(tmp_path):
    boxed = np.pad(PLAIN, ((0, 0), (24, 24), (0, 0), (0, 0)))
    for picture in boxed[10:]:
        cv2.putText(picture, "Who goes there?", (60, 184), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255))
    area = detect_shots(open_film(write_film(tmp_path / "subtitled.mp4", boxed))).area
    np.testing.assert_allclose(area, [0, 0.125, 1, 0.875], atol=0.01)


def test_a_night_sky_is_not_a_bar(tmp_path):
    night = PLAIN.copy()
    night[:, :40] = 0
    assert detect_shots(open_film(write_film(tmp_path / "night.mp4", night))).area.tolist() == [0, 0, 1, 1]


def test_interlaced_pictures_show_one_field(tmp_path):
    woven = PLAIN.copy()
    woven[:, 1::2] = np.roll(PLAIN, 12, axis=2)[:, 1::2]
    options = {"crf": "12", "preset": "veryfast", "flags": "+ildct+ilme", "x264-params": "tff=1"}
    film = open_film(write_film(tmp_path / "interlaced.ts", woven, pixel_format="yuv422p", options=options))
    assert detect_shots(film).edges.tolist() == EDGES
    assert np.abs(next(read_frames(film, [20])).astype(int) - PLAIN[20]).mean() < 4


def perceptual_quantiser(light):
    power = (light * 203 / 10000) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)


def hybrid_log_gamma(light):
    scene = (light * 203 / 1000) ** (1 / 1.2)
    log = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), log)


@pytest.mark.parametrize(("transfer", "curve"), [(16, perceptual_quantiser), (18, hybrid_log_gamma)])
def test_high_dynamic_range(tmp_path, transfer, curve):
    bt709_to_bt2020 = np.float32(
        [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    )

    def convert(picture):
        signal = curve((picture / np.float32(255)) ** 2.4 @ bt709_to_bt2020.T)
        frame = av.VideoFrame.from_ndarray((signal * 65535).astype(np.uint16), "rgb48le")
        return frame.reformat(format="yuv420p10le", dst_colorspace=9, dst_color_range="MPEG")

    def tag(_, stream):
        encoder = stream.codec_context
        encoder.color_trc, encoder.color_primaries, encoder.colorspace = transfer, 9, 9

    path = write_film(tmp_path / "hdr.mp4", PLAIN, pixel_format="yuv420p10le", convert=convert, prepare=tag)
    assert_looks_plain(path, within=7)


def test_flat_log_footage_has_the_same_cuts(tmp_path):
    flat = 90 + 45 * np.log1p(5 * (0.6 * PLAIN + 0.4 * PLAIN.mean(axis=3, keepdims=True)) / 255)
    film = open_film(write_film(tmp_path / "log.mp4", flat.astype(np.uint8), pixel_format="yuv422p10le"))
    assert detect_shots(film).edges.tolist() == EDGES
