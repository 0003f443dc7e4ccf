import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the public data in ../shared")
    return folder


@pytest.fixture(autouse=True)
def own_library(tmp_path, monkeypatch):
    """No test touches the user's library."""
    monkeypatch.setenv("REELMATCH_LIBRARY", str(tmp_path / "default-library"))


@pytest.fixture(scope="session")
def command():
    """Run `reelmatch ARGS...` as a user would, in a process of its own."""

    def run(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "reelmatch", *map(str, arguments)],
            capture_output=True,
            text=True,
            env=os.environ | environment,
            timeout=600,
        )

    return run
