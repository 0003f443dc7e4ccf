import shutil

import pytest

import reelmatch


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's result, and the library that it indexed its reel in."""
    folder = tmp_path_factory.mktemp("demo")
    return reelmatch.demo(folder, library=folder / "library"), folder / "library"


@pytest.fixture
def film(demo, tmp_path, monkeypatch):
    """A copy of the demo reel, indexed already in the default library."""
    result, library = demo
    shutil.copytree(library, tmp_path / "library")
    monkeypatch.setenv("REELMATCH_LIBRARY", str(tmp_path / "library"))
    return shutil.copy(result.alignment.film.path, tmp_path / "reel.mp4")
