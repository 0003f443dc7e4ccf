#!/bin/sh
# Install reelmatch into .venv, and run the demo. Arguments go to `reelmatch demo`.
set -eu
cd "$(dirname "$0")/.."
sh scripts/venv.sh
.venv/bin/python -m pip install --quiet --editable .
.venv/bin/reelmatch demo "$@"
