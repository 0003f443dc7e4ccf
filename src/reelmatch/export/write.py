"""Write any result in the format that a path's suffix names, or print it."""

import importlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from reelmatch.errors import OutputError
from reelmatch.files import PathLike, replacing

if TYPE_CHECKING:
    from reelmatch.export.edit import Result

# Each is imported when used, so that no format pays for another's libraries.
_RENDERERS = {
    ".json": "records.render",
    ".csv": "spreadsheet.render",
    ".otio": "otio.render",
    ".edl": "edl.render",
    ".xml": "fcp7.render",
    ".fcpxml": "fcpxml.render",
    ".srt": "subtitles.render_srt",
    ".vtt": "subtitles.render_vtt",
    ".html": "report.render",
}
_SAVERS = {
    ".png": "contact_sheet.save_png",
    ".jpg": "contact_sheet.save_jpeg",
    ".jpeg": "contact_sheet.save_jpeg",
    ".mp4": "preview.save",
}
SUFFIXES = (*_RENDERERS, *_SAVERS)


def write(result: "Result", path: PathLike) -> None:
    """Write the result of `shots`, `align`, `match_cuts`, `search` or `assemble` to a file.

    The suffix names the format: .json, .csv, .otio, .edl, .xml (Final Cut 7), .fcpxml, .srt, .vtt,
    .html, .png or .jpg (a contact sheet), or .mp4 (a preview). A file that exists is replaced whole
    or not at all, and never if it is one of the result's own films or its script.
    """
    path = Path(path)
    check_outputs([path], inputs=_inputs_of(result))
    suffix, target = path.suffix.lower(), path.resolve()
    with _explaining(path), replacing(target) as partial:
        if target.exists():
            partial.touch()
            shutil.copymode(target, partial)
        if suffix in _RENDERERS:
            partial.write_bytes(_function(_RENDERERS[suffix])(result).encode())
        else:
            _function(_SAVERS[suffix])(result, partial)


def print_table(result: "Result") -> None:
    """Print a result to stdout as a table."""
    from reelmatch.export.table import render

    table = render(result, width=shutil.get_terminal_size().columns if sys.stdout.isatty() else None)
    encoding = sys.stdout.encoding or "utf-8"
    print(table.encode(encoding, "replace").decode(encoding), end="", flush=True)


def check_outputs(outputs: Iterable[PathLike], *, inputs: Iterable[PathLike]) -> None:
    """Refuse, before any long work, outputs that cannot or must not be written."""
    sources = [Path(source) for source in inputs]
    for output in map(Path, outputs):
        with _explaining(output):
            fault = _fault_of(output, sources)
        if fault:
            raise OutputError(f"Cannot write {output}: {fault}.")


def _fault_of(output: Path, inputs: list[Path]) -> str | None:
    target = Path(os.path.realpath(output))
    if target.is_dir():
        return "it is a folder"
    if target.exists():
        for source in _files_in(inputs):
            if os.path.exists(source) and target.samefile(source):  # noqa: PTH110 - it never raises
                return f"that would overwrite the input {source}"
    if output.suffix.lower() not in SUFFIXES:
        return f"its suffix names no format. Use one of {', '.join(SUFFIXES)}"
    if not target.parent.is_dir():
        return f"there is no folder {target.parent}"
    if not os.access(target.parent, os.W_OK | os.X_OK):
        return f"the folder {target.parent} is not writable"
    if os.path.lexists(target) and not (target.is_file() and os.access(target, os.W_OK)):
        return "it is read-only, or not a plain file"
    return None


def _files_in(inputs: list[Path]) -> Iterator[Path]:
    """The input files, and whatever may be a film in the input folders."""
    never_films = set(SUFFIXES) - {".mp4"}
    for source in inputs:
        yield source
        for folder, _, names in os.walk(source):
            yield from (Path(folder, name) for name in names if Path(name).suffix.lower() not in never_films)


def _inputs_of(result: "Result") -> set[Path]:
    from reelmatch.export.edit import Alignment, Hits, MatchCuts, Result, RoughCut, ShotList

    match result:
        case ShotList():
            paths: set[Path | None] = {result.film.path}
        case Alignment():
            paths = {result.film.path, result.script.path}
        case MatchCuts():
            paths = {side.film.path for pair in result.pairs for side in (pair.outgoing, pair.incoming)}
        case Hits():
            paths = {hit.film.path for hit in result.hits}
        case RoughCut():
            paths = {hit.film.path for line in result.lines for hit in line.clips + line.runners_up}
            paths.add(result.script.path)
        case _:
            kinds = ", ".join(kind.__name__ for kind in get_args(Result))
            raise TypeError(f"write() takes one of {kinds}, not {type(result).__name__}.")
    return {path for path in paths if path}


def _function(name: str) -> Callable[..., Any]:
    module, function = name.split(".")
    return getattr(importlib.import_module(f"reelmatch.export.{module}"), function)


@contextmanager
def _explaining(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"Cannot write {output}: {error.strerror or error}.") from error
