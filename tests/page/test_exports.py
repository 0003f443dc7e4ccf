import pytest

import reelmatch
from reelmatch.export.write import SUFFIXES
from reelmatch.library.films import add_film
from tests.footage import write_shots
from tests.page.visitor import Client, assert_accessible, open_alignment, press


def test_the_dialog_offers_every_format_of_the_command(visit, server, studio):
    page = open_alignment(visit, server, studio.view)
    press(page, "e")
    offered = [radio.get_attribute("value") for radio in page.locator("[name=suffix]").all()]
    assert set(offered) == set(SUFFIXES) - {".jpeg"}
    assert_accessible(page)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_download_is_what_the_command_writes(side, tmp_path, suffix):
    film = write_shots(tmp_path / "film.mov", (12, 12))
    reelmatch.write(reelmatch.shots(film, library=side.library), expected := tmp_path / f"expected{suffix}")
    with Client(side.server) as client:
        name = client.work("exports", what="shots", id=add_film(side.library, film).id, suffix=suffix)
        assert client.get(f"exports/{name}").content == expected.read_bytes()


def test_a_suffix_cannot_name_a_place(client):
    assert client.post("exports", json={"what": "kept", "suffix": "/../x.json"}).status_code == 400
