"""Text that knows its own headings and tables, as Markdown and Word do."""

import logging
from typing import NamedTuple

from reelmatch.errors import ScriptError
from reelmatch.script.draft import Draft, Passage
from reelmatch.script.lines import Kind
from reelmatch.script.prose import read_prose
from reelmatch.script.tables import Table, read_table
from reelmatch.script.wrapping import Block, unwrap


class Heading(NamedTuple):
    level: int
    """0 for a title, then 1 for the largest heading."""
    text: str


def read_document(parts: list[Heading | Block], tables: list[Table], column: str | None) -> Draft:
    """The tables' text column where they hold most of the words, or else the paragraphs."""
    headings = [part for part in parts if isinstance(part, Heading)]
    blocks = [part for part in parts if not isinstance(part, Heading)]
    in_tables = sum(len(cell) for table in tables for row in table for cell in row)
    if tables and (column or in_tables > sum(len(row) for block in blocks for row in block)):
        return Draft(_rows_of(tables, column), headings[0].text if headings else None)
    if column:
        raise ScriptError("it has no table, so --column does not apply.")
    if tables:
        logging.getLogger("reelmatch").warning(
            "Read the script's paragraphs; --column reads its table instead."
        )
    if not headings:
        return read_prose(blocks)
    if not blocks:
        return Draft([Passage(heading.text) for heading in headings])

    title = None
    if parts[0] is headings[0] and all(other.level > headings[0].level for other in headings[1:]):
        title, parts = headings[0].text, parts[1:]
    unwrapped = iter(unwrap(blocks))
    passages: list[Passage] = []
    for part in parts:
        passages += [Passage(part.text, Kind.HEADING)] if isinstance(part, Heading) else next(unwrapped)
    return Draft(passages, title)


def _rows_of(tables: list[Table], column: str | None) -> list[Passage]:
    """A long table is often cut into one for each scene or page. Others hold credits or a legend."""
    runs: dict[int, Table] = {}
    for table in tables:
        runs.setdefault(max(map(len, table)), []).extend(table)
    longest = max(runs.values(), key=lambda table: sum(len(cell) for row in table for cell in row))
    return read_table(longest, column).passages
