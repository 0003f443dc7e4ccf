"""Word documents and Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reelmatch.errors import ScriptError
from reelmatch.script.documents import Heading, read_document
from reelmatch.script.draft import Draft
from reelmatch.script.fountain import is_screenplay, read_fountain
from reelmatch.script.limits import MAX_DOCUMENT_BYTES, MAX_ROWS, MAX_XML_BYTES, check_bytes, check_count
from reelmatch.script.screenplay import Element, element_styled, passages_of
from reelmatch.script.tables import Table, read_table
from reelmatch.script.wrapping import Block, blocks_of

MAX_COLUMNS = 200
MAX_CELLS = 10_000_000
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_RUN_TEXT = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_HOLDS_TEXT = {
    _W + name
    for name in ("p", "r", "ins", "moveTo", "hyperlink", "smartTag", "sdt", "sdtContent", "fldSimple")
}


def read_office(path: Path, column: str | None) -> Draft:
    """A DOCX or XLSX file, told apart by what its archive holds."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
        # zipfile never gives more than a member's stated size, so these sums bound the work.
        xml = sum(member.file_size for member in members if "/media/" not in member.filename)
        check_bytes(xml, MAX_XML_BYTES, "its unpacked text")
        check_bytes(sum(member.file_size for member in members), MAX_DOCUMENT_BYTES, "unpacked, it")
        folders = {member.filename.partition("/")[0] for member in members}
        if "word" in folders:
            return _read_word(path, column)
        if "xl" in folders:
            return _read_excel(path, column)
    except ScriptError:
        raise
    except Exception as error:  # A damaged archive fails in zipfile, zlib, lxml or either reader.
        raise ScriptError(f"it is a damaged Word or Excel file ({type(error).__name__}).") from error
    raise ScriptError("it is an archive, but not DOCX or XLSX. Export it as one of those, or as text.")


def _read_excel(path: Path, column: str | None) -> Draft:
    """The visible sheet with the most text."""
    import openpyxl

    with path.open("rb") as source, warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(source, read_only=True, data_only=True)
        sheets = [_cells(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return read_table(max(sheets, key=lambda table: sum(len("".join(row)) for row in table)), column)


def _cells(sheet: Any) -> Table:
    sheet.reset_dimensions()  # Files often state theirs wrongly.
    table: Table = []
    cells = 0
    # openpyxl makes up the empty cells and rows before one that is far out on the sheet.
    for row in sheet.iter_rows(values_only=True):
        cells += max(len(row), 1)
        check_count(cells, MAX_CELLS, "cells in a sheet")
        if any(row):
            table.append(["" if cell is None else str(cell) for cell in row[:MAX_COLUMNS]])
        check_count(len(table), MAX_ROWS, "rows")
    width = max(map(len, table), default=0)
    return [row + [""] * (width - len(row)) for row in table]


def _read_word(path: Path, column: str | None) -> Draft:
    import docx

    document = docx.Document(str(path))
    styles = {style.style_id: (style.name or "").casefold() for style in document.styles}
    paragraphs: list[tuple[str, str]] = []
    tables: list[Table] = []
    for node in _contents(document.element.body):
        if node.tag == f"{_W}p":
            named = node.find(f"{_W}pPr/{_W}pStyle")
            style = "" if named is None else styles.get(named.get(f"{_W}val"), "")
            numbered = style in ("", "normal") and node.find(f"{_W}pPr/{_W}numPr") is not None
            paragraphs.append(("list" if numbered else style, _text(node)))
            check_count(len(paragraphs), MAX_ROWS, "paragraphs")
        elif table := [_row(row) for row in node.iterfind(f"{_W}tr")]:
            tables.append(table)

    elements = [(element, text) for style, text in paragraphs if (element := element_styled(style))]
    if {Element.CHARACTER, Element.DIALOGUE} <= {element for element, _ in elements}:
        return Draft(passages_of(elements))
    text = "\n".join(text for _, text in paragraphs)
    if not column and is_screenplay(blocks_of(text)):
        return read_fountain(text)
    return read_document(list(_parts(paragraphs)), tables, column)


def _parts(paragraphs: list[tuple[str, str]]) -> Iterator[Heading | Block]:
    """Paragraphs stay together as a block's rows, since text that was pasted in may be hard-wrapped."""
    rows: list[str] = []
    for style, text in paragraphs:
        if style.startswith(("title", "subtitle", "heading")) and text.strip():
            yield from blocks_of("\n".join(rows))
            rows = []
            if style != "subtitle":
                yield Heading(int(style[-1]) if style[-1].isdecimal() else 0, text)
        elif not style.startswith("toc"):
            rows.append(f"• {text}" if style.startswith("list") else text)
    yield from blocks_of("\n".join(rows))


def _contents(parent: Any) -> Iterator[Any]:
    """Paragraphs and tables, including those inside a template's fields."""
    for node in parent:
        if node.tag in (f"{_W}p", f"{_W}tbl"):
            yield node
        elif node.tag in (f"{_W}sdt", f"{_W}sdtContent"):
            yield from _contents(node)


def _row(row: Any) -> list[str]:
    cells = []
    for cell in row.iterfind(f"{_W}tc"):
        span = cell.find(f"{_W}tcPr/{_W}gridSpan")
        merged = 0 if span is None else min(int(span.get(f"{_W}val")), MAX_COLUMNS) - 1
        cells += ["\n".join(map(_text, cell.iter(f"{_W}p"))), *[""] * merged]
    return cells


def _text(node: Any) -> str:
    """A paragraph with its tracked changes accepted. python-docx's own `text` leaves insertions out."""
    if node.tag == f"{_W}t":
        return node.text or ""
    return "".join(map(_text, node)) if node.tag in _HOLDS_TEXT else _RUN_TEXT.get(node.tag, "")
