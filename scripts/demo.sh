#!/bin/sh
# Install reelmatch into .venv, and run the demo. Arguments go to `reelmatch demo`.
set -eu
cd "$(dirname "$0")/.."
[ -d .venv ] || "${PYTHON:-python3}" -m venv .venv
.venv/bin/python -m pip install --quiet --editable .
.venv/bin/reelmatch demo "$@"
