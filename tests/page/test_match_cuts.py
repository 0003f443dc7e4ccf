import json

import opentimelineio as otio
import pytest
from playwright.sync_api import expect

import reelmatch
from reelmatch.jobs.selects import kept_cuts
from reelmatch.library.verdicts import verdicts_in
from tests.page.visitor import assert_accessible, export, press, save


@pytest.fixture(scope="module")
def found(studio):
    pairs = reelmatch.match_cuts(studio.footage, top=2, library=studio.library).pairs
    assert len(pairs) == 2
    return pairs


@pytest.fixture
def page(visit, server, found):
    page = visit(server, "#/cuts")
    page.get_by_label("Pairs", exact=True).fill("2")
    press(page, "Enter")
    expect(page.get_by_role("listbox", name="Match cuts")).to_be_focused()
    return page


def cut_frames(pair):
    return int(pair.outgoing.cut * 24), int(pair.incoming.cut * 24)


def expect_frames(pictures, leave, enter):
    expect(pictures.nth(0)).to_have_attribute("data-frame", str(leave - 1))
    expect(pictures.nth(1)).to_have_attribute("data-frame", str(enter))


def test_the_grid_is_ranked_and_every_pair_loops(page, found):
    expect(page.locator(".card .caption .note")).to_have_text([f"{pair.score:.2f}" for pair in found])
    videos = page.locator("video")
    expect(videos).to_have_count(3)
    expect(videos.first).to_have_js_property("paused", True)  # This browser asks for reduced motion.
    press(page, "Space")
    for video in videos.all():
        expect(video).to_have_js_property("paused", False)
        expect(video).to_have_js_property("loop", True)
    press(page, "Space", "ArrowRight", "o")
    expect_frames(page.locator(".onion canvas"), *cut_frames(found[1]))
    page.get_by_label("Blend").fill("80")
    expect(page.locator(".onion canvas").last).to_have_css("opacity", "0.8")
    assert_accessible(page)


def test_kept_pairs_export_with_their_nudges(page, found, library, tmp_path):
    leave, enter = cut_frames(found[0])
    for key in "qqsyx":
        save(page, key)
    press(page, "Home")
    expect_frames(page.locator(".sides canvas"), leave - 2, enter + 1)
    assert [each.verdict for each in verdicts_in(library).values()] == ["kept", "rejected"]

    page.reload()
    expect(page.locator(".card .mark")).to_have_text(["kept", "rejected"])
    first, second = otio.adapters.read_from_file(str(export(page, ".otio", tmp_path))).video_tracks()[0]
    assert first.source_range.end_time_exclusive().value == leave - 2
    assert second.source_range.start_time.value == enter + 1
    (pair,) = json.loads(export(page, ".json", tmp_path, ticking="but the rejected").read_text())["pairs"]
    assert round(pair["from"]["cut"] * 24) == leave - 2


def test_a_verdict_can_be_undone(page, library):
    save(page, "y")
    page.get_by_role("button", name="Kept 1").click()
    expect(page.locator(".card")).to_have_count(1)
    save(page, "Control+z")
    assert kept_cuts(library=library).pairs == ()


def test_more_like_this_leaves_on_the_same_frame(page, found):
    press(page, "m")
    expect(page.get_by_text(f"All leave {found[0].outgoing.film.path.name}")).to_be_visible()
    for card in page.locator(".card").all():
        leaving = card.locator(".frames > canvas").first
        expect(leaving).to_have_attribute("data-frame", str(cut_frames(found[0])[0] - 1))
    press(page, "Backspace")
    expect(page.get_by_text("All leave")).to_have_count(0)


def test_a_nudge_cannot_leave_the_shot(client, found):
    pair = client.work("cuts", top=2)["pairs"][0]
    beyond = pair | {"outgoing": pair["outgoing"] | {"cut": pair["outgoing"]["end"] + 1}}
    assert client.post("verdicts", json={"was": pair, "to": beyond}).status_code == 400
    assert client.get("verdicts").json() == []
