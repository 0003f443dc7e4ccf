import json
import os
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

import reelmatch
from reelmatch.arrays import unit
from reelmatch.errors import ReelmatchError
from reelmatch.features.clips import Clips
from reelmatch.jobs.search import Words
from reelmatch.library.scan import nearest_shots
from reelmatch.library.views import quantised, views_from
from reelmatch.time import Clock
from tests.whole_library.photo_films import picture_of, where, write_photos


@pytest.mark.parametrize(
    ("query", "shot"),
    [
        ("A cup of coffee.", ("home.mp4", 1)),
        ("une moto rouge", ("space.mp4", 2)),
        ("宇宙飛行士", ("space.mp4", 1)),
        ("~rocket/launch pad\0", ("space.mp4", 0)),
    ],
)
def test_words_find_their_shot(indexed, query, shot):
    hits = reelmatch.search(query, library=indexed[1]).hits
    assert where(hits[0]) == shot
    assert hits[0].span.duration == 2 and hits[0].span.start <= hits[0].moment < hits[0].span.end
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_near_duplicates_are_folded(indexed):
    first, *others = reelmatch.search("a cat", library=indexed[1]).hits
    assert first.folded == 1 and len(others) == 5
    both = reelmatch.search("a cat", top=2, fold=False, library=indexed[1]).hits
    assert sorted(map(where, both)) == [("home.mp4", 0), ("home.mp4", 3)]


def test_named_footage_limits_the_search(indexed):
    hits = reelmatch.search("a cat", indexed[0] / "deep", library=indexed[1]).hits
    assert {hit.film.path.name for hit in hits} == {"space.mp4"}


def test_a_screenshot_finds_its_shot_with_bars_or_turned(indexed, tmp_path):
    picture = Image.fromarray(picture_of("motorcycle"))
    ImageOps.expand(picture, (0, 60)).save(tmp_path / "bars.PNG")
    exif = Image.Exif()
    exif[0x0112] = 6
    picture.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=exif, quality=95)
    for query in (str(tmp_path / "bars.PNG"), tmp_path / "turned.jpg", picture):
        best = reelmatch.search(query, library=indexed[1]).hits[0]
        assert where(best) == ("space.mp4", 2) and best.score > 0.9


def test_a_query_is_text_unless_it_names_a_picture(indexed, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "coffee").write_text("a file of that name")
    Image.fromarray(picture_of("rocket")).save(tmp_path / "coffee.png")
    for query, shot in [("coffee", 1), (Words("coffee.png"), 1), ("coins.png", 2), ("coffee.png", 0)]:
        assert where(reelmatch.search(query, library=indexed[1]).hits[0])[1] == shot
    assert caplog.text.count("There is no picture") == 1


@pytest.mark.parametrize(
    ("query", "top", "cause"),
    [(" ?! ", 5, "empty"), ("a" * 3000, 5, "limit"), ("a cat", 0, "--top"), ("broken.jpg", 5, "damaged")],
)
def test_bad_queries_are_refused_before_indexing(tmp_path, monkeypatch, query, top, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.jpg").write_text("no picture")
    with pytest.raises(ReelmatchError, match=cause):
        reelmatch.search(query, tmp_path, top=top, library=tmp_path / "library")
    assert not (tmp_path / "library").exists()


def test_a_replaced_film_is_never_served(film, tmp_path, caplog):
    reelmatch.index(write_photos(tmp_path / "other.mp4", "coins"))
    assert where(reelmatch.search("a cat").hits[0]) == ("film.mp4", 0)
    write_photos(film, "coffee")
    assert [where(hit) for hit in reelmatch.search("a cat").hits] == [("other.mp4", 0)]
    assert "film.mp4 is not indexed" in caplog.text
    (hit,) = reelmatch.search("a cup of coffee", film).hits
    assert hit.score > 0.1


def test_a_change_that_keeps_size_and_date_is_seen(film):
    reelmatch.search("a cat")
    before, content = film.stat(), film.read_bytes()
    film.write_bytes(content.replace(b"x264", b"y264", 1))
    os.utime(film, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(ReelmatchError, match="no indexed film"):
        reelmatch.search("a cat")


def test_a_touched_renamed_or_copied_film_is_not_encoded_again(film, encoded):
    film.touch()
    assert where(reelmatch.search("a cat").hits[0]) == ("film.mp4", 0)
    renamed = film.rename(film.with_name("renamed.mp4"))
    assert where(reelmatch.search("a cat").hits[0]) == ("renamed.mp4", 0)
    shutil.copy(renamed, film.with_name("twin.mp4"))
    assert len(reelmatch.search("a cat", film.parent, fold=False).hits) == 2
    assert not encoded


def test_a_new_shot_list_changes_the_hits(film, tmp_path):
    reelmatch.search("a rocket")
    (tmp_path / "shots.json").write_text(
        json.dumps({"shots": [{"start": 0, "end": 3}, {"start": 3, "end": 4}]})
    )
    reelmatch.shots(film, shot_list=tmp_path / "shots.json")
    assert {hit.span.start for hit in reelmatch.search("a rocket", film, fold=False).hits} == {0, 3}


def test_the_command_writes_json_and_spares_the_librarys_films(indexed, tmp_path, command):
    films, library = indexed
    assert (
        command("search", "coins", "--top", 2, "--library", library, "-o", tmp_path / "a.json").returncode
        == 0
    )
    hits = json.loads((tmp_path / "a.json").read_text())["hits"]
    assert len(hits) == 2
    assert (hits[0]["film"], hits[0]["start"], hits[0]["end"]) == (str(films / "home.mp4"), 4, 6)
    refused = command("search", "a rocket", "--top", 1, "--library", library, "-o", films / "home.mp4")
    assert refused.returncode and "overwrite" in refused.stderr


@given(st.lists(st.integers(1, 200), min_size=1, max_size=5), st.integers(1, 30), st.integers(0, 99))
def test_the_scan_agrees_with_float_cosines(sizes, top, seed):
    rng = np.random.default_rng(seed)
    spike = 25 * (np.arange(768) == 7)  # The encoder has such coordinates.
    films = [unit(rng.standard_normal((size, 768)) + spike) for size in sizes]
    query = unit(rng.standard_normal(768))
    tables = list(map(quantised, films))
    for table in tables:
        table["start"] = np.arange(len(table)) // 2
    shots = sorted((film[row : row + 2] @ query).max() for film in films for row in range(0, len(film), 2))
    found = nearest_shots(tables, query, top=top)
    assert [each.score for each in found] == pytest.approx(shots[::-1][:top], abs=0.0015)


def test_a_thousand_duplicates_do_not_crowd_out_the_rest():
    query, other = unit(np.random.default_rng(0).standard_normal((2, 768)))
    table = quantised(np.array([query] * 1000 + [other]))
    table["start"] = np.arange(len(table))
    assert [each.folded for each in nearest_shots([table], query, top=2)] == [999, 0]


def test_a_hit_is_its_shot_unless_that_is_a_long_take():
    a, b = unit(np.random.default_rng(0).standard_normal((2, 768)))
    edges = np.array([0, 5, 10, 50, 90, 130])
    clips = Clips(edges, np.array([0, 0, 1, 1, 1]), edges[:-1] + 1, np.array([a, b, a, a, b]), {})
    views = views_from(clips, Clock.steady(130, 1))
    assert views[["start", "end", "frame"]].tolist() == [(0, 10, 1), (0, 10, 6), (10, 90, 11), (90, 130, 91)]
