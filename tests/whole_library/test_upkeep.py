import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import reelmatch
from reelmatch.errors import DataError, LibraryError, OutputError, ReelmatchError
from reelmatch.library.films import add_film
from reelmatch.library.labels import Candidate, FilmSpan, set_label
from reelmatch.library.pins import ScriptPins
from reelmatch.library.scripts import ScriptFile, remember_script
from reelmatch.library.shots import keep_shot_list
from reelmatch.library.store import Library
from reelmatch.library.verdicts import Proposal, set_verdict
from reelmatch.time import Span
from tests.whole_library.photo_films import where, write_photos

SCRIPT = ["A tabby cat looks at us.", "A rocket stands on its pad."]


def pins(film, library=None):
    return ScriptPins(add_film(Library(library), film), SCRIPT).read()


def decisions(library=None):
    return sorted(Library(library).query("SELECT * FROM decisions"))


def snapshot(folder):
    return {
        file: file.is_file() and (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*")
    }


@pytest.fixture
def pinned(film):
    reelmatch.pin(film, SCRIPT, 2, 2, 4)
    return film


def test_a_moved_film_is_relinked_by_content_with_its_pins(pinned, tmp_path, encoded, command):
    (tmp_path / "disk").mkdir()
    decoy = tmp_path / "disk" / "film.mp4"
    decoy.write_bytes(pinned.read_bytes().replace(b"x264", b"y264", 1))
    moved = pinned.rename(tmp_path / "disk" / "moved.mp4")
    assert "missing" in command("library", "list").stdout
    assert f"is now {moved}" in command("library", "relink", tmp_path / "disk").stdout
    assert [(each.path, each.present, each.indexed) for each in reelmatch.list_films()] == [
        (moved, True, True)
    ]
    assert where(reelmatch.search("a rocket").hits[0]) == ("moved.mp4", 1)
    assert pins(moved) == {1: (Span(2, 4),)} and not encoded


def test_a_replaced_film_keeps_its_pins_apart_until_it_is_back(pinned, tmp_path):
    shutil.copy(pinned, tmp_path / "old.mp4")
    reelmatch.index(write_photos(pinned, "coins"))
    assert pins(pinned) == {}
    assert sorted(each.state for each in reelmatch.list_films()) == ["present", "replaced"]
    with pytest.raises(LibraryError, match="2 films"):
        reelmatch.forget(pinned, decisions=True)
    assert reelmatch.relink(tmp_path) == [(pinned, tmp_path / "old.mp4")]
    assert len(pins(tmp_path / "old.mp4")) == 1


def test_forgetting_keeps_the_file_and_the_decisions_unless_told(pinned, command):
    before, (film,) = decisions(), reelmatch.list_films()
    reelmatch.search("a cat")
    with pytest.raises(LibraryError, match="no film"):
        reelmatch.forget([pinned, "unknown.mp4"])
    assert reelmatch.list_films()[0].indexed
    assert "Kept 1 decision" in command("library", "forget", pinned).stdout
    assert pinned.exists() and decisions() == before and list(reelmatch.library_size()) == ["decisions"]
    with pytest.raises(ReelmatchError, match="no indexed film"):
        reelmatch.search("a cat")
    (listed,) = json.loads(command("library", "list", "--json").stdout)["films"]
    assert (listed["id"], listed["path"], listed["decisions"]) == (film.id, None, 1)
    reelmatch.forget(film.id[:8], decisions=True)
    assert decisions() == []


def test_size_counts_every_byte(indexed):
    on_disk = sum(file.stat().st_size for file in indexed[1].rglob("*") if file.is_file())
    assert sum(reelmatch.library_size(library=indexed[1]).values()) == on_disk


@pytest.mark.parametrize("feature", ["pictures", "views", "shots", "film"])
def test_verify_finds_one_wrong_byte_and_index_mends_it(pinned, feature):
    assert reelmatch.verify(read_films=True) == []
    (file,) = Library().path.glob(f"features/*/{feature}-*")
    content = bytearray(file.read_bytes())
    content[300] ^= 0x40
    file.write_bytes(content)
    assert [finding.path for finding in reelmatch.verify() if finding.damage] == [file]
    reelmatch.verify(repair=True)
    reelmatch.index(pinned)
    assert reelmatch.verify() == [] and len(pins(pinned)) == 1


def test_every_kind_of_decision_comes_back_from_an_export(pinned, tmp_path, command):
    entry = add_film(Library(), pinned)
    pair = Candidate(
        "frame", FilmSpan(entry.id, entry.film.clock.span(0, 24)), FilmSpan(entry.id, Span(2, 4))
    )
    set_label(entry.library, pair, annotator="Zoë", match=False)
    set_verdict(entry.library, Proposal(pair, 1, 3, 0.5, "why", "kept"))
    keep_shot_list(entry, [0, 13, 48])
    before = decisions()
    remember_script(entry.library, entry.id, ScriptFile(tmp_path / "private.txt"))
    assert "4 decisions" in command("library", "export", tmp_path / "a.json").stdout
    assert str(tmp_path) not in (tmp_path / "a.json").read_text()
    assert (
        "Added 4" in command("library", "import", tmp_path / "a.json", "--library", tmp_path / "new").stdout
    )
    assert decisions(tmp_path / "new") == before
    with pytest.raises(OutputError, match="exists"):
        reelmatch.export_decisions(tmp_path / "a.json")
    with pytest.raises(OutputError, match=r"\.json"):
        reelmatch.export_decisions(pinned, overwrite=True)


def test_import_keeps_the_librarys_own_decision_unless_told(pinned, tmp_path):
    reelmatch.export_decisions(tmp_path / "a.json")
    reelmatch.pin(pinned, SCRIPT, 2, 3, 4)
    reelmatch.pin(pinned, SCRIPT, 1, 0, 1)
    assert reelmatch.import_decisions(tmp_path / "a.json") == (0, 0, 1)
    assert pins(pinned) == {0: (Span(0, 1),), 1: (Span(3, 4),)}
    reelmatch.import_decisions(tmp_path / "a.json", overwrite=True)
    assert pins(pinned) == {0: (Span(0, 1),), 1: (Span(2, 4),)}


def test_a_malformed_import_changes_nothing(pinned, tmp_path):
    reelmatch.export_decisions(tmp_path / "a.json")
    good = json.loads((tmp_path / "a.json").read_text())
    (pin,) = good["decisions"]
    bad_decisions = [
        pin | {"film": "../elsewhere"},
        pin | {"value": pin["value"] | {"spans": [["1", "1/0"]]}},
        pin | {"kind": "label", "value": True},
    ]
    texts = [json.dumps(good | {"decisions": [pin, bad]}) for bad in bad_decisions]
    for text in [*texts, json.dumps(good | {"format": 2}), '{"shots": []}', "[1", ""]:
        (tmp_path / "bad.json").write_text(text)
        with pytest.raises(DataError, match="Cannot import"):
            reelmatch.import_decisions(tmp_path / "bad.json", library=tmp_path / "new")
    assert decisions(tmp_path / "new") == []


CALLS = {
    "list": lambda folder: reelmatch.list_films(library=folder),
    "size": lambda folder: reelmatch.library_size(library=folder),
    "relink": lambda folder: reelmatch.relink(folder, library=folder),
    "forget": lambda folder: reelmatch.forget("a" * 64, decisions=True, library=folder),
    "verify": lambda folder: reelmatch.verify(repair=True, library=folder),
    "export": lambda folder: reelmatch.export_decisions(folder / "a.json", library=folder),
    "search": lambda folder: reelmatch.search("a cat", library=folder),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (None, "no library"),
        ("CREATE TABLE books (title)", "another program"),
        ("PRAGMA user_version = 2", "Upgrade"),
    ],
)
def test_what_is_no_library_of_ours_is_left_untouched(tmp_path, call, statement, cause):
    (tmp_path / "features" / ("a" * 64)).mkdir(parents=True)
    (tmp_path / "features" / ("a" * 64) / "precious.npz").write_text("not ours")
    if statement:
        with closing(sqlite3.connect(tmp_path / "library.sqlite")) as db:
            db.execute(statement)
    before = snapshot(tmp_path)
    with pytest.raises(LibraryError, match=cause):
        CALLS[call](tmp_path)
    assert snapshot(tmp_path) == before


def test_index_refuses_a_later_library_untouched(pinned, command):
    Library().query("PRAGMA user_version = 2")
    before = snapshot(pinned.parents[1])
    done = command("index", pinned)
    assert done.returncode and "format 2" in done.stderr and len(done.stderr.splitlines()) == 1
    assert snapshot(pinned.parents[1]) == before
