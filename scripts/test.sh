#!/bin/sh
# Install reelmatch and its development tools into .venv, and run the tests. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
sh scripts/venv.sh
.venv/bin/python -m pip install --quiet --editable '.[dev]'
.venv/bin/python -m pytest "$@"
