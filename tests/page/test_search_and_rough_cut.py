import json
import re

from PIL import Image
from playwright.sync_api import expect
from skimage import data

import reelmatch
from reelmatch.jobs.swaps import Swaps
from tests.page.visitor import assert_accessible, export, press, save

NARRATION = "An astronaut smiles.\nA cat stares.\n"


def test_search_by_words_and_by_picture(visit, server, tmp_path):
    page = visit(server, "#/search")
    best = page.locator(".card").first
    page.get_by_label("Footage").select_option(label="reel.mp4")
    page.get_by_role("searchbox").fill("a cat")
    press(page, "Enter")
    expect(best).to_have_accessible_name(re.compile("reel.mp4 at 0:03"))
    assert_accessible(page)
    assert json.loads(export(page, ".json", tmp_path).read_text())["hits"][0]["start"] == 3

    Image.fromarray(data.rocket()).save(tmp_path / "rocket.jpg")
    page.locator("[type=file]").set_input_files(tmp_path / "rocket.jpg")
    expect(best).to_have_accessible_name(re.compile("at 0:16"))
    press(page, "ArrowRight")
    second = page.locator(".card .note").nth(1).inner_text()
    press(page, "m")
    expect(best).to_contain_text(second)
    press(page, "Enter")
    expect(page.locator(".timecode")).to_have_text(f"00:0{second}:00")


def test_a_file_that_is_no_picture_gets_a_message(client):
    job = client.post("search", json={"picture": "AAAA"}).json()["job"]
    assert "not a picture" in client.outcome(job)["error"]


def test_a_swap_is_exported_and_outlives_the_tab(visit, server, studio, tmp_path):
    script = tmp_path / "narration.txt"
    script.write_text(NARRATION)
    assembled = reelmatch.assemble(script, studio.footage, library=studio.library)
    assert assembled.lines[0].runners_up

    def starts():
        lines = json.loads(export(page, ".json", tmp_path).read_text())["lines"]
        return [(clip["film"], round(clip["start"] * 24)) for line in lines for clip in line["clips"]]

    def starts_of(cut):
        return [(str(clip.film.path), clip.span.start * 24) for line in cut.lines for clip in line.clips]

    page = visit(server, "#/rough-cut")
    page.get_by_role("button", name="Choose a narration").click()
    page.get_by_label("Path").fill(str(script))
    press(page, "Enter")
    expect(page.get_by_role("listbox")).to_be_focused()
    save(page, "1")
    assert starts() == starts_of(assembled.swapped(0, 0, 0)) != starts_of(assembled)
    save(page, "Control+z")
    assert starts() == starts_of(assembled)
    save(page, "Control+y")
    page.reload()
    expect(page.get_by_role("listbox")).to_be_focused()
    assert starts() == starts_of(assembled.swapped(0, 0, 0))
    assert starts() == starts_of(reelmatch.assemble(script, studio.footage, library=studio.library))
    assert_accessible(page)

    press(page, "Enter")
    expect(page.locator(".line[aria-selected=true]")).to_contain_text("A cat stares.")

    script.write_text(NARRATION.replace("smiles", "grins"))
    reworded = reelmatch.assemble(script, studio.footage, library=studio.library)
    assert Swaps(studio.library, reworded).current() == reworded
