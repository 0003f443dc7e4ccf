import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from reelmatch import write
from reelmatch.errors import FilmError, OutputError
from reelmatch.export.write import check_outputs
from tests.export import examples as make

SHOTS = make.shots(make.film(), [0, 1000])


@pytest.fixture
def footage(tmp_path):
    film = tmp_path / "footage" / "day 1" / "a.mp4"
    film.parent.mkdir(parents=True)
    film.write_bytes(b"precious")
    return film


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.doc", "suffix names no format.*fcpxml"),
        ("a", "suffix names no format"),
        ("missing/a.json", "no folder"),
        ("folder.json", "is a folder"),
        ("pipe.json", "not a plain file"),
        ("loop.json", "not a plain file|symbolic links"),
        ("a" * 300 + ".json", "too long"),
    ],
    ids=range(7),
)
def test_a_bad_output_is_refused(tmp_path, name, cause):
    (tmp_path / "folder.json").mkdir()
    os.mkfifo(tmp_path / "pipe.json")
    (tmp_path / "loop.json").symlink_to("loop.json")
    with pytest.raises(OutputError, match=cause):
        check_outputs([tmp_path / "fine.JSON", tmp_path / name], inputs=[])


def test_an_unwritable_folder_is_refused(tmp_path, monkeypatch):
    # Permissions do not bind the root user, whom tests often run as.
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(OutputError, match="not writable"):
        check_outputs([tmp_path / "a.json"], inputs=[])


@pytest.mark.parametrize("given_as", ["file", "folder", "folder of links"])
@pytest.mark.parametrize("reached_by", ["name", "detour", "symlink", "hard link"])
def test_an_input_is_never_an_output(tmp_path, footage, given_as, reached_by):
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "b.mov").symlink_to(footage)
    (tmp_path / "symlink.json").symlink_to(footage)
    (tmp_path / "hard.json").hardlink_to(footage)
    source = {"file": footage, "folder": tmp_path / "footage", "folder of links": tmp_path / "links"}[
        given_as
    ]
    output = {
        "name": footage,
        "detour": tmp_path / "links" / ".." / "footage" / "day 1" / "a.mp4",
        "symlink": tmp_path / "symlink.json",
        "hard link": tmp_path / "hard.json",
    }[reached_by]
    with pytest.raises(OutputError, match="overwrite the input"):
        check_outputs([output], inputs=[tmp_path / "missing.mov", source])


def test_an_earlier_result_beside_the_footage_is_replaced_and_stays_private(footage):
    output = footage.with_suffix(".json")
    output.write_text("old")
    output.chmod(0o600)
    check_outputs([output], inputs=[footage.parent])
    write(SHOTS, output)
    assert '"shots"' in output.read_text()
    assert output.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("kind", ["shots", "alignment", "match cuts", "hits", "rough cut"])
def test_write_spares_a_results_own_film(footage, kind):
    with pytest.raises(OutputError, match="overwrite the input"):
        write(make.every_kind(make.film(footage))[kind], str(footage))
    assert footage.read_bytes() == b"precious"


@pytest.mark.parametrize("kind", ["alignment", "rough cut"])
def test_write_spares_a_results_own_script(tmp_path, kind):
    script = tmp_path / "script.srt"
    script.write_text("precious")
    result = make.every_kind(make.film())[kind]
    with pytest.raises(OutputError, match="overwrite the input"):
        write(replace(result, script=replace(result.script, path=script)), script)
    assert script.read_text() == "precious"


@pytest.mark.parametrize("suffix", [".mp4", ".png", ".html"])
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, suffix):
    output = tmp_path / f"a{suffix}"
    output.write_text("old")
    with pytest.raises(FilmError):
        write(SHOTS, output)
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "old"


def test_an_output_that_is_a_link_stays_one(tmp_path):
    (tmp_path / "latest.vtt").symlink_to("real")
    write(SHOTS, tmp_path / "latest.vtt")
    assert (tmp_path / "real").read_text().startswith("WEBVTT")


def test_text_formats_load_no_heavy_library(tmp_path):
    program = f"""
import sys
from reelmatch.export.write import check_outputs, print_table, write
check_outputs(["{tmp_path}/a.mp4"], inputs=[])
assert "numpy" not in sys.modules
from tests.export import examples
for result in examples.every_kind(examples.film()).values():
    print_table(result)
    for suffix in "json csv vtt srt edl xml fcpxml".split():
        write(result, "{tmp_path}/a." + suffix)
heavy = {{"opentimelineio", "av", "cv2", "PIL", "scipy", "rich", "onnxruntime"}} & set(sys.modules)
assert not heavy, heavy
"""
    root = Path(__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", program], cwd=root, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
