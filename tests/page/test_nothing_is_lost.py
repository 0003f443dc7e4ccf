"""Two tabs, a busy library and a killed server."""

import random
import re
import threading

import pytest
from playwright.sync_api import expect

import reelmatch
from benchmarks.review_server import serving
from reelmatch.jobs.pins import pins_of
from reelmatch.library.labels import labels_in
from reelmatch.library.verdicts import verdicts_in
from tests.page.visitor import Client, open_alignment, press, put_up_pairs, save, start_labelling

# Runs in the page: presses keys as fast as they are saved, and notes what was on screen at each "Saved".
KEEP_DECIDING = """([keys, shown, most]) => {
  const saved = document.querySelector("#saved");
  const act = () => keys[window.seen.length % keys.length].forEach(
    (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })),
  );
  window.seen = [];
  new MutationObserver(() => {
    if (saved.textContent !== "Saved") return;
    const element = document.querySelector(shown);
    window.seen.push(element.value);
    if (window.seen.length < most) setTimeout(act);
  }).observe(saved, { childList: true });
  act();
}"""


def pins(studio):
    return pins_of(studio.entry, reelmatch.read_script(studio.script)).read()


@pytest.mark.parametrize("seed", range(2))
def test_a_kill_loses_nothing_that_was_shown_as_saved(visit, studio, library, seed):
    put_up_pairs(studio)
    with serving(library.path) as server:
        pinning, labelling = open_alignment(visit, server, studio.view), visit(server, "#/label")
        labelling.route("**/excerpt", lambda route: route.abort())  # Rendering loops only slows the test.
        start_labelling(labelling, "A")
        pinning.evaluate(KEEP_DECIDING, [[["ArrowRight", "o"]], "[aria-label=Playhead]", 500])
        labelling.evaluate(KEEP_DECIDING, [[["y"], ["n"]], ".judging progress", 28])
        while min(page.evaluate("seen.length") for page in (pinning, labelling)) < 3:
            pass
        killing = threading.Timer(random.Random(seed).uniform(0, 0.05), server.process.kill)
        killing.start()
        server.process.wait()
        expect(pinning.locator("#saved")).to_have_text("Not saved")
        expect(pinning.get_by_role("alert")).to_contain_text("The server has stopped")
        last_frame, judged = int(pinning.evaluate("seen.at(-1)")), labelling.evaluate("seen.at(-1)")

    # The one request that was under way may have been stored as well.
    reopened = reelmatch.Library(library.path)
    assert reopened.query("PRAGMA integrity_check") == [("ok",)]
    assert pins(studio)[0][0].end * 24 - 1 in (last_frame, last_frame + 1)
    answers = [votes["A"] for votes in labels_in(reopened).values()]
    assert len(answers) in (judged, judged + 1)
    assert sum(answers) == (len(answers) + 1) // 2


def test_saved_is_shown_only_once_the_library_has_it(visit, server, studio):
    page = open_alignment(visit, server, studio.view)
    with studio.library.transaction():  # Holds up every other writer.
        press(page, "x")
        expect(page.locator("#saved")).to_have_text("Saving…")
        page.wait_for_timeout(300)
        expect(page.locator("#saved")).to_have_text("Saving…", timeout=1)
        assert page.locator(".line[data-state=pinned]").count() == 0
    expect(page.locator("#saved")).to_have_text("Saved")
    assert pins(studio) == {0: ()}


def test_two_tabs_see_each_others_pins_and_do_not_overwrite_them(visit, server, studio):
    one, other = (open_alignment(visit, server, studio.view) for _ in range(2))
    press(one, "End")
    save(one, "x")
    expect(other.locator(".line").last).to_have_attribute("data-state", "pinned")

    for news in "**/activity", re.compile("since="):  # From now on it is out of date.
        other.route(news, lambda route: route.abort())
    other.wait_for_timeout(200)
    press(one, "Home")
    save(one, "x")
    other.unroute(news)
    press(other, "s")
    expect(other.get_by_role("alert")).to_contain_text("line 1 was changed in another tab")
    expect(other.locator(".line").first).to_contain_text("not shown")
    assert pins(studio) == {0: (), 8: ()}

    save(other, "s")
    press(one, "Control+z")
    expect(one.locator("#saved")).to_have_text("Not saved")
    assert pins(studio)[0] == (reelmatch.Span(0, 3),)


def test_a_stale_verdict_or_label_is_refused(client, studio):
    put_up_pairs(studio)
    pair = client.get("labelling", params={"kind": "frame"}).json()["pairs"][0]
    changes = [{"was": pair, "to": pair | {"verdict": verdict}} for verdict in ("kept", "rejected")]
    assert [client.post("verdicts", json=change).status_code for change in changes] == [200, 409]
    assert [each.verdict for each in verdicts_in(studio.library).values()] == ["kept"]

    changes = [{"annotator": "A", "pair": pair, "was": None, "to": match} for match in (True, False)]
    assert [client.post("labelling/labels", json=change).status_code for change in changes] == [200, 409]
    assert list(labels_in(studio.library).values()) == [{"A": True}]


def test_of_many_who_pin_one_line_at_once_exactly_one_succeeds(server, client, studio):
    address, statuses = f"alignments/{client.align(studio)['id']}/pins", {}

    def pin(end):
        with Client(server) as own:
            change = {"line": 0, "was": None, "to": [[0, end]], "since": 0}
            statuses[end] = own.post(address, json=change).status_code

    racers = [threading.Thread(target=pin, args=(end,)) for end in range(1, 7)]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()
    assert sorted(statuses.values()) == [200, *[409] * 5]
    assert statuses[pins(studio)[0][0].end * 24] == 200
