"""Shot lists and audio/video scripts in tables: find the column that says what is seen."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from reelmatch.errors import ScriptError
from reelmatch.script.draft import Draft, Passage, tidy
from reelmatch.script.sentences import join_rows

Table = list[list[str]]

HEADER_WITHIN_ROWS = 12
MAX_HEADER_WORDS = 4
MIN_WORDS_IN_TEXT = 1.5
"""A column whose cells average fewer words holds numbers, times or codes."""

# Names for the text column, the surest first. Each is looked for as a whole word in a header's cells.
_NAMES = [
    re.compile(rf"\b(?:{names})s?\b|{unspaced}", re.IGNORECASE)
    for names, unspaced in (
        ("description|desc|action|visual|visuel|maelezo|beschreibung|descripción", "説明|映像|内容"),
        ("video|vidéo|picture|image|text|texte|texto|caption|sentence|phrase", "テキスト|字幕"),
        ("line|narration|script|content|summary|subject", "ナレーション"),
    )
]
_OTHER_NAMES = re.compile(
    r"\b(?:audio|sound|son|dialogue|notes?|shots?|scene|plan|time|timecode|tc|start|end|in|out|duration|id|no"
    r"|number|size|camera|location)\b|#",
    re.IGNORECASE,
)
_NOT_SEEN = re.compile(r"audio|sound|note|comment", re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W\d_]{2,}")
_DECLARED_DELIMITER = re.compile(r"sep=(.)\n")


def read_delimited(text: str, column: str | None) -> Draft:
    """CSV with commas, semicolons, tabs or bars."""
    if declared := _DECLARED_DELIMITER.match(text):
        text = text[declared.end() :]
    try:
        delimiter = declared[1] if declared else max("\t;,|", key=lambda each: _evenness(text, each))
        table = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " "))
        first = next((row for row in table if any(row)), [])
        if not _evenness(text, delimiter) or (len(first) == 1 and _header_index(table, column) == 0):
            # One column, typed without quotes: its commas are the sentences' own.
            table = [[delimiter.join(row).rstrip(delimiter)] for row in _rows(text, delimiter)]
    except (csv.Error, ValueError) as error:
        raise ScriptError(f"it is not valid CSV ({error}).") from error
    return read_table(table, column)


def is_tabbed_table(text: str) -> bool:
    """Whether text is what a spreadsheet saves as "Text": tabs between cells, under a header."""
    top = [row.split("\t") for row in text[:5000].split("\n") if "\t" in row.strip()]
    return len(top) > 1 and len(top[0]) == len(top[1]) and _header_index(top, None) is not None


def _rows(text: str, delimiter: str, limit: int | None = None) -> Table:
    return list(islice(csv.reader(io.StringIO(text), delimiter=delimiter), limit))


def _evenness(text: str, delimiter: str) -> int:
    """How many of the first rows the delimiter cuts into the same number of cells; 0 unless most."""
    widths = Counter(len(row) for row in _rows(text[:100_000], delimiter, 200) if row)
    even = max((count for width, count in widths.items() if width > 1), default=0)
    return even if even > widths[1] or widths[1] <= 1 else 0


def read_table(table: Table, column: str | None) -> Draft:
    """One line for each row's cell in the text column. `column` is a name, or a number from 1."""
    table = [row for row in table if any(map(str.strip, row))]
    if not table:
        return Draft([])
    at = _header_index(table, column)
    header = [] if at is None else [tidy(cell) for cell in table[at]]
    body = table if at is None else table[at + 1 :]
    chosen = _named_column(header, body, column) if column else _text_column(header, body)
    if header and (long := next((row for row in body if any(map(str.strip, row[len(header) :]))), None)):
        raise ScriptError(
            f"the row {','.join(long)[:60]!r} has more cells than the header: put its text in quotes."
        )
    cells = [row[chosen] for row in body if chosen < len(row) and (at is None or row != table[at])]
    title = tidy(next(filter(str.strip, table[0]))) if at else None
    return Draft([Passage(join_rows(cell.splitlines())) for cell in cells], title)


def _header_index(table: Table, column: str | None) -> int | None:
    """The first row of short names that has a known one, and about as many cells as the rows below it."""
    filled = [list(filter(None, map(tidy, row))) for row in table[: HEADER_WITHIN_ROWS + 20]]
    widths = sorted(map(len, filled))
    for index, cells in enumerate(filled[:HEADER_WITHIN_ROWS]):
        if column and column.strip().casefold() in map(str.casefold, cells):
            return index
        names = [cell for cell in cells if len(cell.split()) <= MAX_HEADER_WORDS and not cell.endswith(".")]
        if len(cells) == 1:
            alone = any(name.fullmatch(cells[0]) for name in _NAMES)
            if alone and (widths[-1] == 1 or (index == 0 and len(table[0]) == 1 and widths[1] == 1)):
                return index
        elif len(cells) >= widths[len(widths) // 2] - 1 and not any(cell[0].isdigit() for cell in cells):
            known = sum(any(name.search(cell) for name in (*_NAMES, _OTHER_NAMES)) for cell in names)
            exact = any(name.fullmatch(cell) for name in _NAMES for cell in names)
            numbers_below = any(cell.isdigit() for row in filled[index + 1 : index + 2] for cell in row)
            if exact or known > 1 or (numbers_below and len(names) == len(cells)):
                return index
    return None


def _named_column(header: list[str], body: Table, column: str) -> int:
    names = [name.casefold() for name in header]
    wanted = column.strip().casefold()
    if wanted in names:
        return names.index(wanted)
    if wanted.isdecimal() and len(wanted) < 6 and 1 <= int(wanted) <= max(map(len, [header, *body])):
        return int(wanted) - 1
    raise ScriptError(f"it has no column {column!r}.\n{_listing(header, body)}")


def _text_column(header: list[str], body: Table) -> int:
    cells: dict[int, list[str]] = {}
    for row in body[:500]:
        for index, cell in enumerate(row):
            if cell.strip():
                cells.setdefault(index, []).append(cell)
    words = {
        index: sum(len(_WORD.findall(cell)) for cell in cells[index]) / len(cells[index]) for index in cells
    }
    wordy = [index for index in words if words[index] >= MIN_WORDS_IN_TEXT and " " in "".join(cells[index])]
    wordy = wordy or [index for index in words if words[index] > 0]
    for name in _NAMES:
        named = [index for index, cell in enumerate(header) if name.search(cell) and words.get(index)]
        exact = [index for index in named if name.fullmatch(header[index])]
        plausible = [index for index in named if index in wordy and not _OTHER_NAMES.search(header[index])]
        candidates = plausible or [index for index in named if index in wordy or index in exact]
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            break
    if len(wordy) > 1:
        raise ScriptError(f"more than one of its columns holds text.\n{_listing(header, body)}")
    if len(cells) > 1 and not (wordy and words[wordy[0]] >= MIN_WORDS_IN_TEXT):
        raise ScriptError(f"none of its columns holds descriptions.\n{_listing(header, body)}")
    if wordy and wordy[0] < len(header) and _NOT_SEEN.search(header[wordy[0]]):
        raise ScriptError(f"its only text is under {header[wordy[0]]!r}.\n{_listing(header, body)}")
    return wordy[0] if wordy else min(cells, default=0)


def _listing(header: list[str], body: Table) -> str:
    cells = header or [tidy(cell) for cell in body[0]]
    columns = ", ".join(f"{number} {cell[:30]!r}" for number, cell in enumerate(cells[:20], 1) if cell)
    return f"Choose one with --column, by name or number: {columns}."
