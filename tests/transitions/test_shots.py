"""The `shots` command and call."""

import json
import subprocess
import sys

import numpy as np
import pytest

import reelmatch
from reelmatch.library.films import add_film
from reelmatch.library.shots import detection_of
from tests.footage import reel, write_film, write_shots


def starts(film, **options):
    return [shot.start_frame for shot in reelmatch.shots(film, **options).shots]


def test_the_command_writes_json_and_prints_a_table(tmp_path, command):
    film = write_shots(tmp_path / "film.mp4")
    assert command("shots", film, "-o", tmp_path / "shots.json").returncode == 0
    second = json.loads((tmp_path / "shots.json").read_text())["shots"][1]
    assert [second[key] for key in ("start_frame", "end_frame", "start", "end")] == [30, 54, 1.25, 2.25]
    assert "0:01.250" in command("shots", film).stdout


def test_a_missing_film_is_one_line(tmp_path, command):
    done = command("shots", tmp_path / "nothing.mp4")
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1 and "nothing.mp4" in done.stderr


def test_no_encoder_or_other_heavy_library_is_loaded(tmp_path):
    code = "import sys, reelmatch; reelmatch.shots(sys.argv[1]); print(*sys.modules)"
    film = write_shots(tmp_path / "film.mp4")
    loaded = subprocess.check_output([sys.executable, "-c", code, film], text=True).split()
    assert not {"onnxruntime", "torch", "scipy", "numba", "cv2", "reelmatch.models"} & set(loaded)


def test_a_shot_list_outlives_a_move_and_the_features_until_it_is_forgotten(tmp_path):
    film = write_shots(tmp_path / "film.mp4")
    other_cut = reelmatch.shots(write_shots(tmp_path / "other.mp4", [41, 49]))
    reelmatch.write(other_cut, tmp_path / "cut.csv")
    assert starts(film, shot_list=tmp_path / "cut.csv") == [0, 41]
    moved, library = film.rename(tmp_path / "moved.mp4"), reelmatch.Library()
    for feature in library.path.glob("features/*/*"):
        feature.unlink()
    assert starts(moved) == [0, 41]
    assert detection_of(add_film(library, moved)).edges.tolist() == [0, 41, 90]
    assert starts(moved, forget_shot_list=True) == starts(moved) == [0, 30, 54]


def test_a_replaced_film_is_not_served_its_old_shots(tmp_path):
    assert starts(write_shots(tmp_path / "film.mp4")) == [0, 30, 54]
    assert starts(write_shots(tmp_path / "film.mp4", [20, 70])) == [0, 20]


def test_the_neumatch_setting_cuts_at_flashes_but_never_within_five_frames(tmp_path):
    pictures = reel([20, 3, 37])
    pictures[45] = np.minimum(pictures[45] * 3.0 + 60, 255)
    film = write_film(tmp_path / "film.mp4", pictures)
    assert starts(film, detector="neumatch") == [0, 20, 45]
    assert starts(film) == [0, 20, 23]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"detector": "best"}, "learned or neumatch"),
        ({"shot_list": "a.edl", "forget_shot_list": True}, "replaces"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(reelmatch.ReelmatchError, match=message):
        reelmatch.shots("film.mp4", **options)
