#!/bin/sh
# Make .venv with $PYTHON, or else with a Python for which every dependency has a wheel.
set -eu
cd "$(dirname "$0")/.."
[ -d .venv ] && exit
[ -n "${PYTHON:-}" ] && exec "$PYTHON" -m venv .venv
for python in python3 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null; then
        exec "$python" -m venv .venv
    fi
done
echo "reelmatch needs Python 3.11, 3.12 or 3.13. Install one, or name it in PYTHON." >&2
exit 1
