import importlib.metadata
import os
import pkgutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from reelmatch.cli import commands
from reelmatch.cli.app import command_line
from tests.footage import write_shots

REELMATCH = [sys.executable, "-m", "reelmatch"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def test_every_command_is_listed():
    modules = {module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)}
    assert set(command_line().commands) == modules


@pytest.mark.parametrize("group", [[], ["library"]])
def test_no_summary_is_cut_short_in_a_narrow_terminal(command, group):
    listing = command(*group, "--help", COLUMNS="50").stdout.partition("Commands:")[2]
    assert "List" in listing and "..." not in listing


def test_help_imports_nothing_heavy(command):
    imported = command("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "typer" in imported and "numpy" not in imported


def test_the_version_is_the_installed_one(command):
    assert command("--version").stdout == f"reelmatch {importlib.metadata.version('reelmatch')}\n"


def test_no_arguments_give_the_help(command):
    assert command().stderr == command("--help").stdout


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["algin"], "align"),
        (["shots", "film.mp4", "--fast"], "--fast"),
        (["shots", "film.mp4", "-o"], "-o"),
        (["align", "film.mp4"], "SCRIPT"),
        (["search", "a door", "--top", "many"], "--top"),
    ],
)
def test_a_wrong_command_line_gets_two_lines_at_most(command, arguments, named):
    done = command(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr and len(done.stderr.splitlines()) <= 2


@posix_only
@pytest.mark.parametrize("arguments", [["--version"], ["--help"], ["shots", "film.mp4"]])
def test_a_closed_pipe_ends_it_quietly(tmp_path, monkeypatch, arguments):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    write_shots(tmp_path / "film.mp4")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*REELMATCH, *arguments], stdout=writer, stderr=subprocess.PIPE, cwd=tmp_path)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_stdout_gets_one_line():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*REELMATCH, "--version"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "No space left" in done.stderr and len(done.stderr.splitlines()) == 1


@posix_only
def test_ctrl_c_ends_it_quietly():
    # The signal comes from inside the job, so that it cannot arrive too early or too late.
    program = (
        "import signal, reelmatch, reelmatch.cli.app\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "reelmatch.align = lambda *_, **__: signal.raise_signal(signal.SIGINT)\n"
        "reelmatch.cli.app.main()"
    )
    done = subprocess.run([sys.executable, "-c", program, "align", "a.mp4", "a.txt"], capture_output=True)
    assert (done.returncode, done.stderr) == (128 + signal.SIGINT, b"")
