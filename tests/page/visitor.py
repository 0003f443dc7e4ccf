"""What the page's tests do again and again."""

from itertools import combinations

import httpx
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import reelmatch
from reelmatch.library.labels import Candidate, FilmSpan
from reelmatch.library.verdicts import Proposal, put_up_for_labelling


class Client(httpx.Client):
    """Asks as the page does."""

    def __init__(self, server):
        headers = {"x-reelmatch-key": server.key}
        super().__init__(base_url=f"{server.origin}/api/", headers=headers, trust_env=False, timeout=120)

    def outcome(self, job):
        while (record := self.get(f"jobs/{job}").json())["state"] == "running":
            pass
        return record

    def work(self, path, **body):
        record = self.outcome(self.post(path, json=body).raise_for_status().json()["job"])
        assert record["state"] == "done", record
        return record["result"]

    def align(self, studio):
        film, script = studio.view.split("/")[2:]
        return self.work(f"films/{film}/scripts/{script}/alignment")


def assert_accessible(page):
    """No fault of any weight, by any of axe-core's default rules."""
    violations = Axe().run(page).response["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"], each["nodes"][0]["failureSummary"]) for each in violations
    ] == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saving(page, action):
    """Do something, and wait until the page says that it is saved."""
    page.evaluate("document.querySelector('#saved').textContent = ''")
    action()
    expect(page.locator("#saved")).to_have_text("Saved")


def save(page, key):
    saving(page, lambda: page.keyboard.press(key))


def export(page, suffix, folder, *, ticking=None):
    press(page, "e")
    dialog = page.get_by_role("dialog", name="Export")
    dialog.locator(f"[value='{suffix}']").check()
    if ticking:
        dialog.get_by_label(ticking).check()
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Export").click()
    file = folder / download.value.suggested_filename
    download.value.save_as(file)
    return file


def open_alignment(visit, server, view):
    page = visit(server, view)
    expect(page.get_by_role("listbox", name="Script")).to_be_focused()
    return page


def put_up_pairs(studio):
    """Every pair of the reel's eight shots."""
    shots = reelmatch.shots(studio.film, library=studio.library).shots
    sides = combinations([FilmSpan(studio.entry.id, shot.span) for shot in shots], 2)
    proposals = (Proposal(Candidate("frame", a, b), a.span.end, b.span.start, score=0.5) for a, b in sides)
    put_up_for_labelling(studio.library, proposals)


def start_labelling(page, annotator):
    page.get_by_label("Annotator").fill(annotator)
    press(page, "Enter")
    expect(page.get_by_role("application")).to_be_focused()
