"""Kills, a full disk, and several processes on one library."""

import itertools
import subprocess
import sys
import time

import pytest

import reelmatch
from benchmarks.cluster import contents
from benchmarks.kills import decide, lost, survive
from reelmatch.library.films import add_film
from reelmatch.library.store import Library
from tests.whole_library.photo_films import where, write_photos

FILLING = """
import resource, sys
import reelmatch
from benchmarks.kills import decide
from reelmatch.library.films import add_film

entry = add_film(reelmatch.Library(), sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))
try:
    reelmatch.index(sys.argv[2])
except reelmatch.ReelmatchError as error:
    print(error, file=sys.stderr)
try:
    for count in range(1000):
        decide(entry, f"n{count}")
        print(f"n{count}")
except reelmatch.ReelmatchError as error:
    print(error, file=sys.stderr)
"""


def test_kills_at_random_moments_lose_nothing(tmp_path):
    counts = survive(tmp_path, 3)
    assert counts["pins and labels stored"] >= 6
    assert (counts["lost"], counts["damaged files"], counts["shots found afterwards"]) == (0, 0, 3)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_disk_that_takes_no_more_loses_nothing(film, tmp_path, request):
    large = write_photos(tmp_path / "large.mp4", *["coins", "coffee", "astronaut"] * 3)
    done = subprocess.run(
        [sys.executable, "-c", FILLING, film, large],
        capture_output=True,
        text=True,
        cwd=request.config.rootpath,
    )
    assert [line.startswith("Cannot use the library") for line in done.stderr.splitlines()] == [True, True]
    assert done.stdout and not lost(add_film(Library(), film), done.stdout.split())
    assert not any(finding.damage for finding in reelmatch.verify())
    assert not list(Library().path.glob("features/*/.*"))
    assert reelmatch.index(large).new == (large,)


def test_two_indexers_and_a_reader_share_a_library(indexed, film, tmp_path):
    entry, names = add_film(Library(), film), []
    command = [sys.executable, "-m", "reelmatch", "index", indexed[0]]
    with subprocess.Popen(command) as first, subprocess.Popen(command) as second:
        for count in itertools.count():
            assert where(reelmatch.search("a rocket", fold=False).hits[0]) in [
                ("film.mp4", 1),
                ("space.mp4", 0),
            ]
            decide(entry, f"n{count}")
            names.append(f"n{count}")
            if first.poll() is not None and second.poll() is not None:
                break
            time.sleep(0.05)
    assert (first.returncode, second.returncode) == (0, 0)
    assert not lost(entry, names) and reelmatch.verify() == []
    ours, alone = contents(Library().path), contents(indexed[1])
    assert all(
        ours[name] == arrays for name, arrays in alone.items() if "pictures-" in name or "views-" in name
    )
