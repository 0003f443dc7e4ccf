"""A text file's characters."""

from pathlib import Path

from charset_normalizer import from_bytes

from reelmatch.errors import ScriptError
from reelmatch.script.limits import MAX_ROWS, MAX_TEXT_BYTES, check_bytes, check_count

# Left to choose among every code page, the library reads a short French file as Polish or Arabic.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
MAX_MESS = 1.0
"""At its default, the library refuses "Il a été créé." for having too many accents."""


def read_text(path: Path) -> str:
    """The file's text, with every line ending as `\\n`."""
    check_bytes(path.stat().st_size, MAX_TEXT_BYTES)
    match = from_bytes(
        path.read_bytes(), cp_isolation=ENCODINGS, threshold=MAX_MESS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise ScriptError("it is binary, or text that is not in UTF-8, UTF-16 with a BOM, or Windows-1252.")
    rows = text.removeprefix("\ufeff").splitlines()
    check_count(len(rows), MAX_ROWS, "rows")
    return "\n".join(rows)
