import hashlib
import os
import shutil
from contextlib import nullcontext

import pytest

import reelmatch
from reelmatch.errors import FilmError
from reelmatch.files import PARTIAL_PREFIX
from reelmatch.library import clips, films
from reelmatch.library.store import Library
from reelmatch.progress import reporting_to
from reelmatch.transitions import detect
from tests.whole_library.photo_films import write_photos


def after(count, label, action):
    """A listener that acts once so many steps of progress were made in a task."""
    made = []

    def advance(amount):
        made.append(amount)
        if len(made) == count:
            action()

    return reporting_to(
        lambda name, total: nullcontext(advance if name.startswith(label) else lambda amount: None)
    )


def interrupt():
    raise KeyboardInterrupt


def test_bad_files_are_named_once_and_the_rest_is_indexed(tmp_path, command):
    film = write_photos(tmp_path / "rushes" / "a cat & é.mp4", "cat", "rocket")
    shutil.copy(film, film.with_name("copy.mp4"))
    for name in ("broken.mov", "._a.mov", ".DS_Store", "notes.txt"):
        film.with_name(name).write_text("no video")
    done = command("index", film.parent)
    assert done.returncode == 0
    assert done.stderr.count("broken.mov") == 1 and len(done.stderr.splitlines()) == 1
    assert "Indexed 1 film (2 shots, 0:04 of footage)" in done.stdout and "1 skipped" in done.stdout
    again = reelmatch.index(film.parent)
    assert (again.new, again.known, again.copies) == ((), (film,), (film.with_name("copy.mp4"),))


def test_only_bad_files_is_an_error(tmp_path):
    for name in ("a.mp4", "b.mp4"):
        (tmp_path / name).write_text("no video")
    with pytest.raises(FilmError, match="No film"):
        reelmatch.index(tmp_path)
    with pytest.raises(FilmError, match=r"a\.mp4"):
        reelmatch.search("a cat", [tmp_path / "a.mp4", write_photos(tmp_path / "c.mp4", "cat")])


def test_encoding_goes_on_inside_a_film(tmp_path, monkeypatch, encoded):
    monkeypatch.setattr(clips, "PICTURES_IN_PART", 2)
    film = write_photos(tmp_path / "film.mp4", "cat", "rocket", "coins", "coffee")
    with pytest.raises(KeyboardInterrupt), after(3, "Watching", interrupt):
        reelmatch.index(film)
    assert len(encoded) == 2 and not reelmatch.list_films()[0].indexed
    assert reelmatch.index(film).new == (film,)
    assert len(encoded) == len(set(encoded)) == 4


def test_detection_goes_on_inside_a_film(tmp_path, monkeypatch):
    monkeypatch.setattr(detect, "STRETCH_FRAMES", (32, 32))
    film, scanned, scan = (
        write_photos(tmp_path / "film.mp4", "cat", "rocket", "coins", "coffee"),
        [],
        detect.scan,
    )

    def noting(film, stretch, **options):
        arrays = scan(film, stretch, **options)
        scanned.append(stretch.start)
        return arrays

    monkeypatch.setattr(detect, "scan", noting)
    with pytest.raises(KeyboardInterrupt), after(2, "Finding", interrupt):
        reelmatch.index(film)
    assert scanned == [0]
    assert [shot.start_frame for shot in reelmatch.shots(film).shots] == [0, 24, 48, 72]
    assert scanned == [0, 32, 64] and not list(Library().path.glob("features/*/scan-*"))


def test_hashing_goes_on_inside_a_large_file(tmp_path, monkeypatch):
    monkeypatch.setattr(films, "PIECE_BYTES", 1000)
    film, starts, hash_piece = write_photos(tmp_path / "film.mp4", "cat"), [], films._hash_piece
    monkeypatch.setattr(films, "_hash_piece", lambda *place: starts.append(place[1]) or hash_piece(*place))
    with pytest.raises(KeyboardInterrupt), after(3, "Reading", interrupt):
        films.add_film(Library(), film)
    entry, content = films.add_film(Library(), film), film.read_bytes()
    assert starts == list(range(0, len(content), 1000))
    pieces = b"".join(hashlib.sha256(content[start : start + 1000]).digest() for start in starts)
    assert entry.id == hashlib.sha256(pieces).hexdigest()
    assert os.listdir(entry.library.path / "features") == [entry.id]  # noqa: PTH208


def test_a_film_that_is_overwritten_meanwhile_leaves_no_features(tmp_path):
    film = write_photos(tmp_path / "film.mp4", "cat")
    with pytest.raises(FilmError, match="changed"), after(1, "Watching", lambda: write_photos(film, "coins")):
        reelmatch.index(film)
    assert not list(Library().path.glob("features/*/pictures-*"))


def test_only_old_scratch_files_are_cleaned_up(film):
    (folder,) = Library().path.glob("features/*")
    (Library().path / "features" / "mine").mkdir()
    old, recent = folder / f"{PARTIAL_PREFIX}1.npz", folder / f"{PARTIAL_PREFIX}2.npz"
    foreign = Library().path / "features" / "mine" / old.name
    for file in (old, recent, foreign):
        file.touch()
    for file in (old, foreign):
        os.utime(file, (0, 0))
    reelmatch.index(film)
    assert [file.exists() for file in (old, recent, foreign)] == [False, True, True]
