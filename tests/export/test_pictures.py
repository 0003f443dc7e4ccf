"""Previews, contact sheets and reports, made from films whose frames show their own numbers."""

import base64
import io
from fractions import Fraction

import av
import numpy as np
import pytest
from lxml import html
from PIL import Image

from reelmatch import write
from reelmatch.export import contact_sheet, lettering, report
from reelmatch.export.stills import FLOW_COLOUR, SILHOUETTE_COLOUR
from reelmatch.export.write import SUFFIXES
from reelmatch.media.probe import open_film
from reelmatch.results.search import Hits
from tests.export import examples as make
from tests.footage import number_of, numbered, tone, write_film


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Two seconds at 24 frames a second: a silent one, then a tone."""
    sound = np.concatenate([np.zeros(48_000), tone(1)])
    return open_film(write_film(tmp_path_factory.mktemp("films") / "<i>a & b.mp4", numbered(48), sound=sound))


def played(path):
    """Each frame's time and the number that it shows above the captions; black shows 0."""
    with av.open(path) as container:
        return [
            (frame.time, number_of(frame.to_ndarray(format="rgb24")[:20]))
            for frame in container.decode(video=0)
        ]


def thumbnails(page):
    sources = [image.get("src").removeprefix("data:image/jpeg;base64,") for image in page.iter("img")]
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(source)))) for source in sources]


def test_every_result_is_written_in_every_format(tmp_path, film):
    for kind, result in make.every_kind(film).items():
        for suffix in SUFFIXES:
            write(result, tmp_path / f"{kind}{suffix}")
        assert played(tmp_path / f"{kind}.mp4")
        assert [Image.open(tmp_path / f"{kind}{suffix}").format for suffix in (".png", ".jpg")] == [
            "PNG",
            "JPEG",
        ]
    assert len(list(tmp_path.iterdir())) == 8 * len(SUFFIXES)


def test_a_preview_cuts_on_the_frame_with_its_sound(tmp_path, film):
    sides = [(6, 18, 20), (20, 30, 42), (28, 40, 48), (1, 2, 14)]
    write(make.match_cuts(*(make.side(film, *frames) for frames in sides)), tmp_path / "a.mp4")
    expected = [*range(6, 18), *range(30, 42), *[0] * 12, *range(28, 40), *range(2, 14)]
    assert [number for _, number in played(tmp_path / "a.mp4")] == expected
    with av.open(tmp_path / "a.mp4") as container:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    loud = sound[: 60 * 2000].reshape(60, 2000).std(axis=1) > 0.1
    assert loud.tolist() == [number >= 24 for number in expected]


def test_a_preview_joins_films_of_other_rates_and_shapes(tmp_path, film):
    fast = open_film(write_film(tmp_path / "fast.mp4", numbered(48, (160, 40)), rate=48))
    write(Hits("", (make.hit(film, 1, 4), make.hit(fast, 10, 20), make.hit(film, 4, 6))), tmp_path / "a.mp4")
    with av.open(tmp_path / "a.mp4") as container:
        numbers = [number_of(frame.to_ndarray(format="rgb24")) for frame in container.decode(video=0)]
    assert numbers == [1, 2, 3, 10, 12, 14, 16, 19, 4, 5]


def test_a_preview_of_a_whole_film_keeps_its_uneven_times_and_shows_its_lines(tmp_path):
    times = [Fraction(tenths, 10) for tenths in (0, 1, 2, 7, 8, 15, 16, 17)]
    film = open_film(write_film(tmp_path / "phone.mp4", numbered(8), rate=10, times=times))
    write(make.alignment(film, make.aligned(film, "A dog runs. " * 4, (3, 5))), tmp_path / "a.mp4")
    assert played(tmp_path / "a.mp4") == [
        (pytest.approx(float(time)), number) for number, time in enumerate(times)
    ]
    with av.open(tmp_path / "a.mp4") as container:
        pictures = [frame.to_ndarray(format="gray").astype(int) for frame in container.decode(video=0)]
    captioned = [np.abs(picture[-12] - picture[0]).mean() > 10 for picture in pictures]
    assert np.flatnonzero(captioned).tolist() == [3, 4]


def test_a_report_shows_the_frames_on_both_sides_of_the_cut(film):
    page = html.fromstring(report.render(make.every_kind(film)["match cuts"]))
    assert [number_of(picture) for picture in thumbnails(page)] == [5, 30]


def test_a_report_shows_each_line_beside_its_own_frames(film):
    cards = html.fromstring(report.render(make.every_kind(film)["alignment"])).findall(".//li")
    assert [[number_of(picture) for picture in thumbnails(card)] for card in cards] == [
        [1, 5, 8],
        [],
        [13, 30, 36],
    ]
    assert [card.get("class") for card in cards] == ["sure", "sure", "doubtful"]


@pytest.mark.parametrize("kind", ["alignment", "match cuts", "hits", "rough cut"])
def test_a_report_keeps_text_as_text_and_loads_nothing(film, kind):
    text = '</title><script>alert("x")</script> <b>&amp; -->'
    page = html.fromstring(report.render(make.every_kind(film, text)[kind]))
    assert text in page.body.text_content()
    assert "<i>a & b.mp4" in page.body.text_content()
    assert not page.xpath("//script | //b | //i[not(@style)]")
    assert all(link.startswith(("data:image/jpeg", "#")) for _, _, link, _ in page.iterlinks())


def test_a_huge_report_keeps_every_entry_and_says_that_thumbnails_end(film, monkeypatch):
    monkeypatch.setattr(report, "MAX_THUMBNAILS", 2)
    page = html.fromstring(report.render(make.every_kind(film)["shots"]))
    assert (len(page.findall(".//li")), len(thumbnails(page))) == (3, 2)
    assert "first 2 of 3" in page.text_content()


def test_a_sheet_draws_what_made_the_match(film):
    silhouette, flow = np.zeros((56, 56)), np.zeros((9, 16, 2))
    silhouette[10:40, :14], flow[:, 12:, 0] = 1, 0.3
    sides = make.side(film, 0, 6, 10, silhouette=silhouette), make.side(film, 25, 30, 40, flow=flow)
    sheet = np.asarray(contact_sheet.draw(make.match_cuts(*sides))).astype(int)[130:300]
    # The two stills lie side by side in the left half: a quarter of a still is a sixteenth of the sheet.
    for colour, sixteenths in ((SILHOUETTE_COLOUR, (0, 1.4)), (FLOW_COLOUR, (6.9, 8))):
        columns = np.nonzero(np.abs(sheet - colour).max(axis=2) < 25)[1] * 16 / contact_sheet.WIDTH
        assert len(columns) > 100
        assert sixteenths[0] <= columns.min() <= columns.max() <= sixteenths[1]


def test_a_large_result_makes_a_bounded_sheet(film):
    lines = [make.aligned(film, "word " * 10_000, (0, 9))] + [make.aligned(film, "No.")] * 5000
    sheet = contact_sheet.draw(make.alignment(film, *lines, dropped_scenes=("INT. LAB",) * 1000))
    assert sheet.width == contact_sheet.WIDTH
    assert contact_sheet.MAX_HEIGHT - 200 < sheet.height <= contact_sheet.MAX_HEIGHT


@pytest.mark.parametrize("text", ["a few short words " * 3, "unbroken" * 6])
def test_wrapping_fits_and_marks_what_it_leaves_out(text):
    font = lettering.font_for([text], 20)
    lines = lettering.wrapped(text.strip(), font, 150, max_lines=9)
    assert all(75 < font.getlength(line) <= 150 for line in lines[:-1])
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert lettering.wrapped(text, font, 150, max_lines=2)[-1].endswith("…")
