from typing import Annotated

import typer

import reelmatch
from reelmatch.cli.options import ColumnOption, FilmArgument, LibraryOption, ScriptArgument


def pin(
    film: FilmArgument,
    script: ScriptArgument,
    line: Annotated[
        str, typer.Argument(metavar="LINE", help="The line's number, or words that only it has.")
    ],
    start: Annotated[
        str | None, typer.Argument(metavar="[START]", help="Such as 83.5, 1:23.5 or 01:01:23:12.")
    ] = None,
    end: Annotated[
        str | None, typer.Argument(metavar="[END]", help="Default: the whole shot at START.")
    ] = None,
    not_shown: Annotated[bool, typer.Option("--not-shown", help="The film does not show the line.")] = False,
    column: ColumnOption = None,
    library: LibraryOption = None,
) -> None:
    """Fix a line's place. The next align fits the rest round it."""
    from reelmatch.time import format_time

    spans = reelmatch.pin(film, script, line, start, end, not_shown=not_shown, column=column, library=library)
    where = f"from {format_time(spans[0].start)} to {format_time(spans[0].end)}" if spans else "as not shown"
    print(f"Pinned {where}.")
