"""Read a script from a file of any format, or take one that is given in Python."""

import logging
import stat
from collections.abc import Sequence
from os import PathLike as OsPathLike
from pathlib import Path

from reelmatch.errors import ScriptError
from reelmatch.files import PathLike
from reelmatch.script.decode import read_text
from reelmatch.script.draft import Draft, Passage, lines_of
from reelmatch.script.fountain import is_screenplay, read_fountain
from reelmatch.script.lines import Script
from reelmatch.script.prose import read_prose
from reelmatch.script.wrapping import blocks_of

log = logging.getLogger("reelmatch")


def read_script(path: PathLike, *, column: str | None = None) -> Script:
    """Read a text, screenplay, subtitle file or table into lines."""
    file = Path(path).expanduser().absolute()
    try:
        if not stat.S_ISREG(file.stat().st_mode):
            raise ScriptError("it is not a file.")
        draft = _read_draft(file, column)
        lines = lines_of(draft.passages)
        if not lines:
            raise ScriptError("it is empty.")
    except OSError as error:
        raise ScriptError(f"Cannot read the script {file}: {error.strerror}.") from error
    except ScriptError as error:
        raise ScriptError(f"Cannot read the script {file}: {error}") from error
    return Script(lines, file, draft.title)


def script_of(script: PathLike | Script | Sequence[str], *, column: str | None = None) -> Script:
    """A script from a path, or from strings, each of which is one line."""
    if isinstance(script, Script):
        return script
    if isinstance(script, str | OsPathLike):
        return read_script(script, column=column)
    return Script(lines_of(Passage(text) for text in script))


def _read_draft(file: Path, column: str | None) -> Draft:
    text = read_text(file)
    blocks = blocks_of(text)
    if file.suffix.lower() in (".fountain", ".spmd") or is_screenplay(blocks):
        return read_fountain(text)
    return read_prose(blocks)
