#!/bin/sh
# Install reelmatch and its development tools into .venv, and run the tests. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
[ -d .venv ] || "${PYTHON:-python3}" -m venv .venv
.venv/bin/python -m pip install --quiet --editable '.[dev]'
.venv/bin/python -m pytest "$@"
