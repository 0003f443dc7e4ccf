"""Read data files, with errors that name the file."""

import csv
import io
import json
from pathlib import Path
from typing import Any

from reelmatch.errors import DataError, ScriptError
from reelmatch.script.decode import read_text


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path} is not JSON: {error}.") from error


def text_of(path: Path) -> str:
    try:
        return read_text(path)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except ScriptError as error:
        raise DataError(f"Cannot read {path}: {error}") from error


def read_rows(path: Path) -> dict[str, dict[str, str]]:
    """A CSV file's cells by lower-case heading, under "FILE, row N". Blank rows are left out."""
    text = text_of(path)
    # Where the decimal mark is a comma, spreadsheets save with semicolons.
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    try:
        header, *rows = list(csv.reader(io.StringIO(text), delimiter=delimiter)) or [[]]
    except csv.Error as error:
        raise DataError(f"{path} is not a CSV file: {error}.") from error
    names = [name.strip().lower() for name in header]
    return {
        f"{path}, row {number}": dict.fromkeys(names, "")
        | dict(zip(names, map(str.strip, row), strict=False))
        for number, row in enumerate(rows, 2)
        if "".join(row).strip()
    }
