"""Read a script from a file of any format, or take one that is given in Python."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path

from reelmatch.errors import ScriptError
from reelmatch.files import PathLike
from reelmatch.script.draft import Passage, lines_of, tidy
from reelmatch.script.formats import read_draft
from reelmatch.script.lines import Script
from reelmatch.script.sentences import has_words


def read_script(path: PathLike, *, column: str | None = None) -> Script:
    """Read plain text, Markdown, Fountain, Final Draft, PDF, DOCX, CSV, XLSX or subtitles into lines.

    `column` picks a table's text column, by its name or by its number from 1. Raises `ScriptError`,
    which names the cause, for a file that cannot be read or has no words.
    """
    return read_lines(path, "script", column=column)


def read_lines(path: PathLike, role: str, *, column: str | None = None) -> Script:
    """`read_script`, for a file that messages call by another name, such as "subtitles"."""
    file = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111  (Path's own raises on "~$lock.docx")
    try:
        if not stat.S_ISREG(file.stat().st_mode):
            raise ScriptError("it is not a file.")
        draft = read_draft(file, None if column is None else str(column))
        lines = lines_of(draft.passages)
        if not lines:
            raise ScriptError("it is empty: there is no line of text in it.")
    except OSError as error:
        raise ScriptError(f"Cannot read the {role} {file}: {error.strerror}.") from error
    except ScriptError as error:
        raise ScriptError(f"Cannot read the {role} {file}: {error}") from error
    return Script(lines, file, tidy(draft.title or "") or None)


def script_of(script: PathLike | Script | Sequence[str], *, column: str | None = None) -> Script:
    """A script from a path, or from strings, each of which is one line."""
    if isinstance(script, Script):
        return script
    if isinstance(script, str | os.PathLike):
        return read_script(script, column=column)
    texts = list(script)
    try:
        if not texts:
            raise ScriptError("it is empty.")
        for index, text in enumerate(texts):
            if not isinstance(text, str) or not has_words(text):
                raise ScriptError(f"line {index + 1} is {text!r:.40}, which is not text with a word in it.")
        return Script(lines_of(map(Passage, texts)))
    except ScriptError as error:
        raise ScriptError(f"Cannot use the script: {error}") from error
