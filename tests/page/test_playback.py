"""Whatever the file, the picture on screen is the frame that the page names."""

from fractions import Fraction

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from reelmatch.library.films import add_film
from reelmatch.library.proxies import proxy_path
from reelmatch.library.shots import keep_shot_list
from reelmatch.timecode import Timecode
from tests.footage import number_of, numbered, tone, write_film
from tests.page.visitor import Client, press

NTSC = Fraction(30000, 1001)
UNEVEN = np.cumsum([0, *np.random.default_rng(0).uniform(0.02, 0.09, 59)])
FILES = {
    "plain.mp4": ({"rate": NTSC, "sound": tone(2), "timecode": "00:00:59;00"}, False),
    "uneven.mp4": ({"times": UNEVEN}, False),
    "picture-after-sound.mp4": ({"times": 0.5 + np.arange(60) / 24, "sound": tone(3)}, False),
    "late.mp4": ({"times": 10 + np.arange(60) / 24}, True),
    "prores.mov": (
        {"codec": "prores_ks", "pixel_format": "yuv422p10le", "rate": NTSC, "sound": tone(2)},
        True,
    ),
    "broadcast.mxf": ({"codec": "mpeg2video", "rate": 25}, True),
    "uneven.mkv": ({"times": UNEVEN}, True),
}

# Reads the twelve stripes of `tests.footage.numbered` from the picture that the browser decoded.
NUMBER_SHOWN = """(video) => {
  const pen = new OffscreenCanvas(120, 1).getContext("2d");
  pen.drawImage(video, 0, 0, 120, 1);
  const { data } = pen.getImageData(0, 0, 120, 1);
  return [...Array(12).keys()].reduce((sum, bit) => sum + (data[40 * bit + 21] > 128) * 2 ** bit, 0);
}"""


def numbered_film(library, path, **settings):
    entry = add_film(library, write_film(path, numbered(60, (192, 108)), **settings))
    keep_shot_list(entry, [0, 60])
    return entry


@pytest.mark.parametrize("name", FILES)
def test_playback_is_true_to_the_frame(visit, side, tmp_path, name):
    settings, needs_proxy = FILES[name]
    entry = numbered_film(side.library, tmp_path / name, **settings)
    page = visit(side.server, f"#/film/{entry.id}/")
    video = page.locator("video")
    expect(video).to_have_attribute("data-frame", "0")
    for frame in 1, 29, 30, 31, 59, 0:
        page.get_by_label("Playhead").fill(str(frame))
        expect(video).to_have_attribute("data-frame", str(frame))
        assert video.evaluate(NUMBER_SHOWN) == frame
        if start := settings.get("timecode"):
            timecode = Timecode.like(start, NTSC)
            expect(page.locator(".timecode")).to_have_text(timecode.label(timecode.frame(start) + frame))
    assert proxy_path(entry).exists() == needs_proxy


def test_a_browser_that_fails_on_the_film_gets_a_proxy(visit, side, tmp_path):
    entry = numbered_film(side.library, tmp_path / "film.mp4", rate=25)
    page = visit(side.server)
    page.route("**/media/*/*/film", lambda route: route.fulfill(body="not a video"))
    page.goto(f"{side.server.origin}/#/film/{entry.id}/")
    expect(page.locator(".transport")).to_contain_text("proxy")
    press(page, "ArrowRight")
    expect(page.locator("video")).to_have_attribute("data-frame", "1")


def test_a_proxy_is_made_once(side, tmp_path):
    entry = numbered_film(side.library, tmp_path / "film.mov", codec="mjpeg", pixel_format="yuvj420p")
    with Client(side.server) as client:
        jobs = [client.post(f"films/{entry.id}/source", json={}).json()["job"] for _ in range(2)]
        assert client.outcome(jobs[0])["state"] == "done"
        made = proxy_path(entry).stat()
        assert client.outcome(jobs[1])["result"] == client.work(f"films/{entry.id}/source")
    assert (proxy_path(entry).stat().st_ino, proxy_path(entry).stat().st_mtime_ns) == (
        made.st_ino,
        made.st_mtime_ns,
    )


def test_a_loop_has_each_frame_up_to_the_cut_and_no_gap(side, tmp_path):
    entry = numbered_film(side.library, tmp_path / "film.mp4", rate=NTSC)
    stretches = [{"film": entry.id, "start": start, "end": end} for start, end in ((40, 50), (7, 15))]
    with Client(side.server) as client:
        (tmp_path / "loop.mp4").write_bytes(client.post("excerpt", json={"stretches": stretches}).content)
    with av.open(tmp_path / "loop.mp4") as loop:
        frames = list(loop.decode(video=0))
    assert [number_of(frame.to_ndarray(format="rgb24")) for frame in frames] == [
        *range(40, 50),
        *range(7, 15),
    ]
    assert np.diff([frame.time for frame in frames]) == pytest.approx(float(1 / NTSC))
