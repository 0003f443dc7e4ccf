"""How large a script may be. Each limit is far above a feature film's, and is checked before long work."""

from reelmatch.errors import ScriptError

MEGABYTE = 1 << 20
MAX_TEXT_BYTES = 32 * MEGABYTE
MAX_DOCUMENT_BYTES = 512 * MEGABYTE
"""A PDF, DOCX or XLSX file, packed or unpacked. They may hold a storyboard's pictures."""
MAX_XML_BYTES = 64 * MEGABYTE
"""The unpacked XML inside a DOCX or XLSX file, or one unpacked stream of a PDF."""
MAX_LINES = 100_000
MAX_ROWS = 5 * MAX_LINES
"""Rows of a text file, blank ones included. A subtitle takes up to five."""
MAX_PROSE_ROWS = 2 * MAX_LINES
"""Rows with text in plain text or Markdown, which are slow to join into lines."""
MAX_LINE_CHARACTERS = 50_000
MAX_PAGES = 2_000


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ScriptError(f"it has more than {limit:,} {things}, which is the limit.")


def check_bytes(size: int, limit: int, what: str = "it") -> None:
    if size > limit:
        raise ScriptError(f"{what} is {size / MEGABYTE:,.0f} MB, and the limit is {limit // MEGABYTE} MB.")
