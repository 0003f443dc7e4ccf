import pytest
from playwright.sync_api import expect

from reelmatch.library.films import add_film
from tests.footage import write_shots
from tests.page.visitor import assert_accessible, press


def test_from_an_empty_library_to_an_alignment_by_keyboard(visit, side, tmp_path):
    rushes = tmp_path / "rushes"
    rushes.mkdir()
    write_shots(rushes / "take.mp4", (24, 24))
    (rushes / "broken.mov").write_bytes(b"not a film")
    (rushes / "empty.txt").write_text("")
    (rushes / "notes.txt").write_text("Coloured shapes drift.\n")

    page = visit(side.server)
    expect(page.get_by_role("heading", name="Start with some footage")).to_be_visible()
    assert_accessible(page)
    press(page, "a")
    page.get_by_label("Path").fill(str(rushes))
    assert_accessible(page)
    press(page, "Enter")
    expect(page.locator("#notices")).to_contain_text("broken.mov")
    expect(page.get_by_role("link", name="Match cuts: take.mp4")).to_be_visible()
    expect(page.locator(".film canvas")).to_have_attribute("data-frame", "19")
    assert_accessible(page)

    page.get_by_role("button", name="Add a script").press("Enter")
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="empty.txt").press("Enter")
    dialog.get_by_role("button", name="Align").press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("it is empty")
    dialog.get_by_role("button", name="notes.txt").press("Enter")
    dialog.get_by_role("button", name="Align").press("Enter")
    expect(page.locator(".line")).to_contain_text("Coloured shapes drift.")

    page.get_by_role("link", name="Library").press("Enter")
    page.get_by_role("button", name="Take notes.txt off the list").press("Enter")
    expect(page.get_by_role("link", name="notes.txt")).to_have_count(0)
    assert (rushes / "notes.txt").exists()


@pytest.mark.parametrize("typed_first", [0, 3, None])
def test_a_typed_path_is_kept_whenever_the_listing_arrives(visit, side, tmp_path, typed_first):
    page, held, wanted = visit(side.server), [], str(tmp_path / "take.mp4")
    page.route("**/folder", lambda route: held.append(route))
    press(page, "a")
    expect(page.get_by_label("Path")).to_be_focused()
    before = wanted[:typed_first]
    page.keyboard.type(before)
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.get_by_role("button", name="Up one folder")).to_be_visible()
    page.keyboard.type(wanted.removeprefix(before))
    assert page.get_by_label("Path").input_value() == wanted


def test_long_work_shows_progress_and_can_be_cancelled(visit, side, tmp_path):
    film = write_shots(tmp_path / "long.mp4", [12] * 300, size=(64, 36))
    page = visit(side.server)
    press(page, "a")
    page.get_by_label("Path").fill(str(film))
    press(page, "Enter")
    expect(page.locator(".job progress[value]")).to_be_attached()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("status")).to_have_text("Cancelled.")
    expect(page.get_by_role("button", name="Finish indexing")).to_be_visible()
    expect(page.locator(".job")).to_have_count(0)


def test_a_missing_film_is_named_and_breaks_nothing(visit, side, tmp_path):
    entry = add_film(side.library, write_shots(tmp_path / "gone.mp4"))
    entry.film.path.unlink()
    page = visit(side.server)
    expect(page.locator(".film")).to_contain_text("Not where it was")
    page.goto(f"{side.server.origin}/#/film/{entry.id}/")
    expect(page.locator(".empty")).to_contain_text("gone.mp4")


def test_a_port_in_use_is_one_line(server, command, tmp_path):
    done = command("review", "--no-browser", "--port", server.origin.rpartition(":")[2])
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "in use" in done.stderr
