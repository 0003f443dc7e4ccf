import pytest

import reelmatch
from tests.whole_library.photo_films import write_photos


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    """A folder of two films, and their library. No test may change either."""
    folder = tmp_path_factory.mktemp("indexed")
    write_photos(folder / "films" / "home.mp4", "cat", "coffee", "coins", "cat")
    write_photos(folder / "films" / "deep" / "space.mp4", "rocket", "astronaut", "motorcycle")
    reelmatch.index(folder / "films", library=folder / "library")
    return folder / "films", folder / "library"


@pytest.fixture
def film(tmp_path):
    """A film of a cat and then a rocket, indexed in the test's own library."""
    path = write_photos(tmp_path / "films" / "film.mp4", "cat", "rocket")
    reelmatch.index(path)
    return path


@pytest.fixture
def encoded(monkeypatch):
    """The frames that are encoded from now on."""
    from reelmatch.features import encode

    frames, encode_frames = [], encode.encode_frames

    def counting(film, area, some, **options):
        arrays = encode_frames(film, area, some, **options)
        frames.extend(some.tolist())
        return arrays

    monkeypatch.setattr(encode, "encode_frames", counting)
    return frames
