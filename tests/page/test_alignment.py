import json
import re
from fractions import Fraction

import pytest
from playwright.sync_api import expect

import reelmatch
from reelmatch.jobs.pins import pins_of
from tests.page.visitor import assert_accessible, export, open_alignment, press, save, saving

RATE = 24


@pytest.fixture
def page(visit, server, studio):
    return open_alignment(visit, server, studio.view)


def pins(studio):
    """In frames, as the library has them."""
    stored = pins_of(studio.entry, reelmatch.read_script(studio.script)).read()
    return {line: [(s.start * RATE, s.end * RATE) for s in spans] for line, spans in stored.items()}


def aligned(studio):
    return reelmatch.align(studio.film, studio.script, library=studio.library).lines


def selected(page):
    return page.get_by_role("option", selected=True).and_(page.locator(".line"))


def frame(page):
    return int(page.get_by_label("Playhead").input_value())


def test_player_script_and_filmstrip_stay_in_step(page, studio):
    lines = aligned(studio)
    press(page, "End")
    start = int(lines[-1].spans[0].start * RATE)
    expect(page.locator("video")).to_have_attribute("data-frame", str(start))
    expect(page.locator(".timecode")).to_have_text(f"00:00:{start // RATE:02}:{start % RATE:02}")
    expect(page.locator(".block.is-selected")).to_contain_text(lines[-1].text)
    expect(page.locator(".screen .caption")).to_have_text(lines[-1].text)

    page.get_by_label("Playhead").fill(str(int(lines[1].spans[0].start * RATE) + 3))
    expect(page.locator(".line.is-playing")).to_contain_text(lines[1].text)
    expect(selected(page)).to_contain_text(lines[-1].text)
    press(page, "c")
    expect(selected(page)).to_contain_text(lines[1].text)
    assert_accessible(page)
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Next doubtful line")
    assert_accessible(page)


def test_keys_drive_the_player(page, studio):
    video, playhead = page.locator("video"), page.get_by_label("Playhead")
    expect(video).to_have_attribute("data-frame", "0")
    press(page, "Shift+ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    expect(video).to_have_attribute("data-frame", "73")
    press(page, "l", "l")
    expect(video).to_have_js_property("playbackRate", 2)
    expect(playhead).not_to_have_value("73")
    press(page, "k")
    expect(video).to_have_js_property("paused", True)
    assert frame(page) > 73
    press(page, "j", "j", "j", "j")
    expect(video).to_have_attribute("data-frame", "0")
    press(page, "Space")
    expect(video).to_have_js_property("paused", False)
    press(page, "Space")
    expect(video).to_have_js_property("paused", True)
    press(page, "Home", "Enter")
    expect(video).to_have_attribute("data-frame", str(aligned(studio)[0].spans[-1].end * RATE - 1))


def test_one_key_visits_each_doubtful_line(page, studio):
    doubtful = [index for index, line in enumerate(aligned(studio)) if line.doubtful]
    assert doubtful
    expect(page.locator(".line[data-state=doubtful]")).to_have_count(len(doubtful))
    for index in sorted(doubtful, key=lambda index: index == 0):
        press(page, "n")
        expect(selected(page)).to_have_accessible_name(re.compile(rf"^{index + 1}\. .*% sure, doubtful"))


def test_in_and_out_pin_a_line_and_the_rest_make_room(page, studio):
    second_starts = page.locator(".line .when").nth(1)
    before = second_starts.inner_text()
    page.get_by_label("Playhead").fill("10")
    save(page, "i")
    page.get_by_label("Playhead").fill("99")
    save(page, "o")
    assert pins(studio) == {0: [(10, 100)]}
    assert second_starts.inner_text() != before
    expect(page.get_by_role("status")).to_have_text("Line 1 pinned: 0:00.4 to 0:04.2. Saved.")
    shown = [text.split("\n")[0] for text in page.locator(".line .when").all_inner_texts()]
    starts = [line.spans and int(line.spans[0].start * 10 + Fraction(1, 2)) / 10 for line in aligned(studio)]
    assert shown == [f"0:{start:04.1f}" if start != () else "not shown" for start in starts]

    save(page, "Control+z")
    save(page, "Control+z")
    assert pins(studio) == {}
    assert second_starts.inner_text() == before
    save(page, "Control+Shift+z")
    save(page, "Control+Shift+z")
    assert pins(studio) == {0: [(10, 100)]}


def test_each_other_way_to_pin_by_keyboard(page, studio):
    save(page, "x")
    assert pins(studio) == {0: []}
    save(page, "u")
    assert pins(studio) == {}
    press(page, "Shift+ArrowRight")
    save(page, "s")
    assert pins(studio) == {0: [(72, 144)]}
    page.get_by_label("From", exact=True).fill("0:01")
    page.get_by_label("to", exact=True).fill("2.5")
    save(page, "Enter")
    assert pins(studio) == {0: [(24, 60)]}

    index, line = next(
        (i, line) for i, line in enumerate(aligned(studio)) if i and line.next_best is not None
    )
    page.locator(".line").nth(index).click()
    for key, spans in ("b", line.next_best), ("p", line.spans):
        save(page, key)
        assert pins(studio)[index] == [(span.start * RATE, span.end * RATE) for span in spans]
        save(page, "u")


def test_dragging_pins(page, studio):
    reelmatch.pin(studio.film, studio.script, 1, 1, 2, library=studio.library)
    page.reload()
    block, track = page.locator(".block[data-line='0'][data-state=pinned]"), page.locator(".track")
    expect(block).to_be_visible()
    box, middle = track.bounding_box(), block.bounding_box()["y"] + 10

    def x(frame):
        return box["x"] + box["width"] * frame / studio.entry.film.clock.num_frames

    def drag(start, end):
        page.mouse.move(x(start), middle)
        page.mouse.down()
        page.mouse.move(x(end), middle, steps=3)
        saving(page, page.mouse.up)

    drag(36, 46)
    assert pins(studio) == {0: [(34, 58)]}
    drag(57, 69)
    assert pins(studio) == {0: [(34, 72)]}, "the end snaps to the cut at frame 72"
    wall = {"x": x(170) - box["x"], "y": 40}
    saving(page, lambda: page.locator(".line").nth(3).drag_to(track, target_position=wall))
    assert pins(studio)[3] == [(144, 192)]


def test_the_matrix_is_brightest_where_the_line_is(page, client, studio):
    opened = client.align(studio)
    part = {"first": 1, "rows": 1, "start": 0, "end": 552}
    cat = client.get(f"alignments/{opened['id']}/matrix", params=part).content
    assert 72 <= cat.index(max(cat)) * 552 / len(cat) < 144

    press(page, "m")
    expect(page.locator(".matrix figcaption")).to_contain_text("Lines 1 to 9")
    box = page.locator(".matrix canvas").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.2, box["y"] + box["height"] * 1.5 / 9)
    expect(selected(page)).to_contain_text("tabby cat")
    assert abs(frame(page) - 0.2 * 552) < 3
    assert_accessible(page)


def test_exports_keep_pins_and_time_cues(page, studio, tmp_path):
    save(page, "x")
    exported = export(page, ".json", tmp_path, ticking="gaps between dialogue")
    expected = tmp_path / "expected.json"
    reelmatch.write(reelmatch.align(studio.film, studio.script, cues=True, library=studio.library), expected)
    assert exported.name == "reel.json"
    assert json.loads(exported.read_text()) == json.loads(expected.read_text())


def test_an_edited_script_is_read_again(visit, server, studio, tmp_path):
    script = tmp_path / "draft.txt"
    script.write_text("A cat stares.\nA rocket waits.\n")
    page = visit(server)
    page.get_by_role("button", name="Add a script: reel.mp4").click()
    page.get_by_label("Path", exact=True).fill(str(script))
    press(page, "Enter")
    expect(page.locator(".line")).to_have_count(2)
    page.get_by_role("link", name="Library").click()
    script.write_text("A cup of coffee.\nA cat stares.\nA rocket waits.\n")
    page.get_by_role("link", name="draft.txt").click()
    expect(page.locator(".line")).to_have_count(3)


def test_letters_can_be_turned_off(page, studio):
    press(page, "?")
    page.get_by_label("Single letters are shortcuts").uncheck()
    press(page, "Escape", "x", "ArrowDown")
    saving(page, page.get_by_role("button", name="Not shown").click)
    assert pins(studio) == {1: []}
