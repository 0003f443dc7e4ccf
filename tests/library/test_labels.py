from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from reelmatch.errors import ReelmatchError
from reelmatch.library.labels import Candidate, FilmSpan, labels_in, set_label
from reelmatch.library.store import Library
from reelmatch.time import Span

ONE = FilmSpan("one", Span(Fraction(1001, 24000), Fraction(3)))
OTHER = FilmSpan("other", Span(Fraction(5), Fraction(6)))
PAIR = Candidate("frame", ONE, OTHER)


def test_labels_are_kept_by_kind_order_and_annotator(tmp_path):
    library, backwards, motion = (
        Library(tmp_path),
        Candidate("frame", OTHER, ONE),
        Candidate("motion", ONE, OTHER),
    )
    for candidate, annotator, match in [
        (PAIR, "a", True),
        (PAIR, "a ", False),
        (PAIR, 'é "b"', True),
        (PAIR, "c", True),
        (PAIR, "c", None),
        (backwards, "a", True),
        (motion, "a", True),
    ]:
        set_label(library, candidate, annotator=annotator, match=match)
    assert labels_in(Library(tmp_path), kind="frame") == {
        PAIR: {"a": False, 'é "b"': True},
        backwards: {"a": True},
    }
    assert len(labels_in(library)) == 3


def test_annotators_at_once_lose_nothing(tmp_path):
    library, names = Library(tmp_path), list("abcdefgh")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: set_label(library, PAIR, annotator=name, match=True), names))
    assert sorted(labels_in(library)[PAIR]) == names


@pytest.mark.parametrize("name", ["", "  ", "a\nb", "x" * 101])
def test_an_annotator_needs_a_name(tmp_path, name):
    with pytest.raises(ReelmatchError, match="needs a name"):
        set_label(Library(tmp_path), PAIR, annotator=name, match=True)
