"""A library that format 1 wrote, kept as it was. Every later version must still read its decisions."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import reelmatch
from reelmatch.library.labels import labels_in
from reelmatch.library.store import FORMAT_VERSION, Library
from reelmatch.library.views import VIEW, read_views
from reelmatch.time import Span
from tests.whole_library.freeze import SCRIPT

FROZEN = Path(__file__).parent / "frozen"


@pytest.fixture
def thaw(tmp_path):
    return lambda version: shutil.copytree(FROZEN / f"format-{version}", tmp_path / "copy")


def test_format_1_keeps_its_pin_label_and_shot_list(thaw):
    folder = thaw(1)
    library, film = Library.existing(folder / "library"), folder / "film.mp4"
    assert reelmatch.relink(folder, library=library) == [(Path("/films/frozen.mp4"), film)]
    assert [shot.start_frame for shot in reelmatch.shots(film, library=library).shots] == [0, 18]
    line = reelmatch.align(film, SCRIPT, library=library).lines[1]
    assert line.pinned and line.spans == (Span(Fraction(5, 4), Fraction(2)),)
    ((pair, votes),) = labels_in(library).items()
    assert (pair.kind, pair.incoming.span, votes) == ("frame", Span(1, 2), {"test": True})
    assert len(reelmatch.search("shapes", film, fold=False, library=library).hits) == 2
    assert reelmatch.verify(read_films=True, library=library) == []


def test_the_schema_does_not_change_without_the_format(thaw, tmp_path):
    frozen, new = Library(thaw(FORMAT_VERSION) / "library"), Library(tmp_path / "new")
    schema = "SELECT sql FROM sqlite_master ORDER BY name"
    assert frozen.query(schema) == new.query(schema)
    (views,) = frozen.path.glob("features/*/views-*")
    assert read_views(views).dtype == VIEW
