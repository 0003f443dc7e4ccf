import shutil
from fractions import Fraction

import pytest

import reelmatch
from reelmatch import ReelmatchError, Span
from reelmatch.demo_reel.reel import DESCRIPTION
from reelmatch.library.films import add_film
from reelmatch.library.pins import ScriptPins
from tests.footage import numbered, write_film

LINES = DESCRIPTION.splitlines()


def test_a_pin_holds_and_the_rest_fit_round_it(film):
    reelmatch.pin(film, LINES, "tabby", "0:02", 7.25)
    first, second, *_ = reelmatch.align(film, LINES).lines
    assert (first.spans, first.pinned) == ((Span(0, 2),), False)
    assert (second.spans, second.pinned, second.confidence) == ((Span(2, Fraction(29, 4)),), True, 1)
    assert reelmatch.unpin(film, LINES, 2) == 1
    assert reelmatch.align(film, LINES).lines[1].spans == (Span(3, 6),)


@pytest.mark.parametrize(
    ("start", "rate", "label", "frame"),
    [
        (None, 24, "00:00:01:06", 30),
        ("10:00:00:00", 25, "10:00:01:05", 30),
        ("01:00:59;00", Fraction(30000, 1001), "01:01:00;02", 30),
        ("01:00:59;00", Fraction(30000, 1001), "01:01:00:02", 30),
    ],
)
def test_a_pin_takes_the_films_own_timecode(tmp_path, start, rate, label, frame):
    film = write_film(tmp_path / "film.mov", numbered(60), rate=rate, timecode=start)
    assert reelmatch.pin(film, LINES, 1, 0, label) == (Span(0, Fraction(frame) / rate),)
    with pytest.raises(ReelmatchError, match="has no timecode"):
        reelmatch.pin(film, LINES, 1, "00:00:00:00" if start else "00:00:00:24")


def test_pins_survive_edits_to_other_lines_a_move_and_indexing_again(film, tmp_path):
    assert reelmatch.pin(film, LINES, 3, 12) == (Span(11, 13),)  # The whole shot.
    reelmatch.pin(film, LINES, 7, not_shown=True)
    shutil.rmtree(tmp_path / "library" / "features")
    moved = shutil.move(film, tmp_path / "renamed.mp4")
    lines = reelmatch.align(moved, ["Something new.", "Coffee.", LINES[2], LINES[6]]).lines
    assert [(line.spans, line.pinned) for line in lines[2:]] == [((Span(11, 13),), True), ((), True)]


def test_lines_with_the_same_words_keep_their_own_pins(film):
    entry = add_film(reelmatch.Library(), film)
    ScriptPins(entry, ["Ready?", "Yes.", "Sure?", "Yes.", "Go."]).change({3: ()})
    assert ScriptPins(entry, ["Yes.", "Well.", "Ready?", "Yes.", "Sure?", "Yes.", "Go."]).read() == {5: ()}
    assert ScriptPins(entry, ["Another script.", "Yes.", "Indeed."]).read() == {}


def test_a_short_line_keeps_its_pin_in_its_own_file_only(film):
    entry = add_film(reelmatch.Library(), film)
    ScriptPins(entry, ["WS street", "CU Ann", "MS door"], "list.txt").change({1: ()})
    assert ScriptPins(entry, ["CU Ann", "CU Bob"], "list.txt").read() == {0: ()}
    assert ScriptPins(entry, ["CU Ann", "CU Bob"], "other.txt").read() == {}
    assert ScriptPins(entry, ["WS street", "CU Ann"], "list v2.txt").read() == {1: ()}


def test_a_pin_goes_with_its_line_not_to_a_twin(film):
    entry = add_film(reelmatch.Library(), film)
    ScriptPins(entry, ["Ready?", "Yes.", "Sure?", "Yes.", "Go."]).change({3: ()})
    assert ScriptPins(entry, ["Ready?", "Yes.", "Sure?", "No.", "Go."]).read() == {}


def test_the_commands(film, command, tmp_path):
    (tmp_path / "script.txt").write_text(DESCRIPTION)
    files = film, tmp_path / "script.txt"
    assert command("pin", *files, "dog", "0:06", "0:08").stdout == "Pinned from 0:06.000 to 0:08.000.\n"
    assert reelmatch.align(*files).lines[2].spans == (Span(6, 8),)
    assert command("unpin", *files, "--all").stdout == "Pins taken back: 1.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((9, 1), "lines 1 to 7"),
        ((0, 1), "lines 1 to 7"),
        (("the", 1), "lines contain"),
        ((1,), "one or the other"),
        ((1, 99), "past the film's end"),
        ((1, 5, 4), "not after its start"),
        ((1, "soon"), "not a time"),
    ],
)
def test_a_bad_pin_is_refused(film, arguments, cause):
    with pytest.raises(ReelmatchError, match=cause):
        reelmatch.pin(film, LINES, *arguments)
