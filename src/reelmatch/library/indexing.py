"""All that indexing a film is, as one plan."""

from pathlib import Path

from reelmatch.library.clips import encoding
from reelmatch.library.films import Entry, adding
from reelmatch.library.plans import Plan
from reelmatch.library.shots import detecting
from reelmatch.library.store import Library
from reelmatch.library.views import views_of


def indexing(library: Library, file: Path, claimed: dict[str, Path]) -> Plan[Entry]:
    """`claimed` is shared by the plans of one run: of two files with the same content, one is decoded."""
    entry = yield from adding(library, file)
    if claimed.setdefault(entry.id, file) == file:
        yield from detecting(entry)
        yield from encoding(entry)
        views_of(entry)
    return entry
