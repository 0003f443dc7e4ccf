import pytest
from playwright.sync_api import expect

from reelmatch.library.labels import labels_in
from tests.page.visitor import assert_accessible, press, put_up_pairs, save, start_labelling


def test_annotators_judge_blind_and_then_see_the_majority(visit, server, library):
    page = visit(server, "#/label")
    page.get_by_role("button", name="Add pairs").first.click()
    page.get_by_role("dialog").get_by_label("Pairs").fill("2")
    press(page, "Enter")
    expect(page.get_by_text("2 pairs to judge")).to_be_visible()

    for annotator, keys in ("A", "yy"), ("B", "yy"), ("C", "nn"):
        start_labelling(page, annotator)
        expect(page.get_by_role("heading", name="What counts as a match")).to_be_visible()
        expect(page.locator(".answers [aria-pressed=true]")).to_have_count(0)
        if annotator == "C":
            assert_accessible(page)
        for key in keys:
            save(page, key)
    assert list(labels_in(library).values()) == [{"A": True, "B": True, "C": False}] * 2
    expect(page.locator(".figures dd")).to_have_text(["2 of 2", "0", "0 of 2 shared pairs", "-0.25"])
    expect(page.get_by_role("row", name="A and B")).to_contain_text("100%")
    expect(page.get_by_role("row", name="Pair 1")).to_contain_text("2 : 1")
    assert_accessible(page)

    save(page, "Control+z")
    assert sorted(map(len, labels_in(library).values())) == [2, 3]
    expect(page.get_by_role("heading", name="Agreement")).to_have_count(0)


def test_the_server_sends_nothing_of_others_answers_to_one_who_has_not_finished(client, studio):
    put_up_pairs(studio)
    sheets = []
    for was, to in (None, True), (True, False):
        for pair in client.get("labelling", params={"kind": "frame"}).json()["pairs"]:
            change = {"annotator": "A", "pair": pair, "was": was, "to": to}
            client.post("labelling/labels", json=change).raise_for_status()
        sheets.append(client.get("labelling", params={"kind": "frame", "annotator": "B"}).json())
    assert sheets[0] == sheets[1]
    assert {pair["score"] for pair in sheets[0]["pairs"]} == {0}


def test_labels_feed_training(client, studio, tmp_path):
    pytest.importorskip("sklearn")
    from reelmatch.research.matchcut.config import MatchCutRun
    from reelmatch.research.matchcut.corpus import open_corpus

    put_up_pairs(studio)
    for pair in client.get("labelling", params={"kind": "frame"}).json()["pairs"]:
        match = pair["outgoing"]["start"] == 0
        client.post("labelling/labels", json={"annotator": "A", "pair": pair, "was": None, "to": match})
    pairs = open_corpus(MatchCutRun(task="match-cuts", out=tmp_path), studio.library).pairs["frame"]
    assert len(pairs) == 28
    assert {pair.second.number for pair in pairs if pair.votes["A"]} == set(range(1, 8))
