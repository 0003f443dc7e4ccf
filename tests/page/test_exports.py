import numpy as np
import pytest

import reelmatch
from reelmatch.export.write import SUFFIXES
from reelmatch.library.films import add_film
from reelmatch.media.frames import read_frames
from reelmatch.media.probe import open_film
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
        (download := tmp_path / f"download{suffix}").write_bytes(client.get(f"exports/{name}").content)
    if suffix == ".mp4":  # The encoder's threads do not give the same bytes twice.
        ours, theirs = (
            np.array(list(read_frames(open_film(each), range(24))), int) for each in (download, expected)
        )
        assert np.abs(ours - theirs).mean() < 1
    else:
        assert download.read_bytes() == expected.read_bytes()


def test_a_suffix_cannot_name_a_place(client):
    assert client.post("exports", json={"what": "kept", "suffix": "/../x.json"}).status_code == 400
