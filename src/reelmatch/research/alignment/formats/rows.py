"""The rows of a data set's text files, each with its place for an error to name."""

import json
from collections.abc import Iterator
from pathlib import Path

from reelmatch.errors import DataError
from reelmatch.research.config import AnySettings, checked

DOTTED_TIME = r"\d\d\.\d\d\.\d\d\.\d{3}"
"""HH.MM.SS.mmm, as LSMDC and YMS both write it."""


def seconds_of(dotted: str) -> float:
    hours, minutes, seconds = dotted.split(".", 2)
    return 3600 * int(hours) + 60 * int(minutes) + float(seconds)


def rows_of(path: Path) -> Iterator[tuple[str, str]]:
    """Each row that is not blank, after its place."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, row in enumerate(file, 1):
                if row.strip():
                    yield f"{path}, row {number}", row.rstrip("\n")
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise DataError(f"{path} is not UTF-8 text.") from error


def records_of(path: Path, kind: type[AnySettings]) -> Iterator[AnySettings]:
    """From JSON Lines. Paths in a record are taken from the file's folder."""
    for place, row in rows_of(path):
        try:
            record = json.loads(row)
        except ValueError as error:
            raise DataError(f"{place} is not JSON: {error}.") from error
        named = f"{place} ({record['id']!r})" if isinstance(record, dict) and "id" in record else place
        yield checked(kind, record, source=named, folder=path.parent)
