"""One server and one browser for all tests, on the demo reel. Decisions are wiped between tests."""

from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from skimage import data

import reelmatch
from benchmarks.review_server import NO_BROWSER, browser_path, browsing, serving
from reelmatch.demo_reel.reel import DESCRIPTION, write_reel
from reelmatch.library.films import add_film
from reelmatch.library.scripts import ScriptFile, remember_script
from tests.footage import write_film
from tests.page.visitor import Client

PATIENCE_MS = 90_000
"""A first run downloads and compiles the encoder."""


def write_retakes(path):
    """Other views of the reel's subjects, to be match cuts and runners-up."""
    views = [
        data.chelsea()[:254, ::-1],
        data.astronaut()[:288],
        data.camera()[51:281, :410],
        data.chelsea()[60:200, 90:338],
        data.astronaut()[:202, 410:51:-1],
    ]
    pictures = [np.asarray(Image.fromarray(view).convert("RGB").resize((320, 180))) for view in views]
    return write_film(path, np.repeat(pictures, 48, axis=0))


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    """The indexed demo reel, and its description with two vague lines that no aligner can be sure of."""
    folder = tmp_path_factory.mktemp("studio")
    film, script = folder / "reel.mp4", folder / "description.txt"
    write_reel(film)
    lines = DESCRIPTION.splitlines()
    script.write_text(
        "\n".join([*lines[:2], "Time passes.", *lines[2:4], "Something else happens.", *lines[4:]])
    )
    library = reelmatch.Library(folder / "library")
    entry = add_film(library, film)
    footage = [film, write_retakes(folder / "retakes.mp4")]
    reelmatch.index(footage, library=library)
    view = f"#/film/{entry.id}/{ScriptFile(script).id}"
    return SimpleNamespace(film=film, footage=footage, script=script, library=library, entry=entry, view=view)


@pytest.fixture
def library(studio):
    studio.library.query("DELETE FROM decisions")
    remember_script(studio.library, studio.entry.id, ScriptFile(studio.script))
    return studio.library


@pytest.fixture(scope="session")
def running(studio):
    with serving(studio.library.path) as server:
        yield server


@pytest.fixture
def server(running, library):
    return running


@pytest.fixture
def client(server):
    with Client(server) as client:
        yield client


@pytest.fixture(scope="session")
def side_server(tmp_path_factory):
    """For tests that add films of their own."""
    library = reelmatch.Library(tmp_path_factory.mktemp("side") / "library")
    with serving(library.path) as server:
        yield server, library


@pytest.fixture
def side(side_server):
    side_server[1].query("DELETE FROM files")
    return SimpleNamespace(server=side_server[0], library=side_server[1])


@pytest.fixture(scope="package")
def browser():
    if not browser_path():
        pytest.skip(NO_BROWSER)
    expect.set_options(timeout=PATIENCE_MS)
    with browsing() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """`visit(server, view)` opens a tab. Afterwards, none may have thrown, or asked any other address."""
    context = browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    faults, origins = [], []

    def check(request):
        if not request.url.removeprefix("blob:").startswith((*origins, "file:")):
            faults.append(request.url)

    def open_tab(server, view="", *, address=None):
        origins.append(server.origin + "/")
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", check)
        page.goto(address or server.address)
        page.get_by_role("heading", level=1).wait_for(state="attached")
        if view:
            page.goto(f"{server.origin}/{view}")
        return page

    yield open_tab
    context.close()
    assert faults == []
