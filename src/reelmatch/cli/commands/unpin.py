from typing import Annotated

import typer

import reelmatch
from reelmatch.cli.options import ColumnOption, FilmArgument, LibraryOption, ScriptArgument
from reelmatch.errors import ReelmatchError


def unpin(
    film: FilmArgument,
    script: ScriptArgument,
    line: Annotated[
        str | None, typer.Argument(metavar="[LINE]", help="The line's number, or words that only it has.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Take back every pin of the script.")] = False,
    column: ColumnOption = None,
    library: LibraryOption = None,
) -> None:
    """Take back a pin."""
    if every == (line is not None):
        raise ReelmatchError("Give a line, or --all: one or the other.")
    print(f"Pins taken back: {reelmatch.unpin(film, script, line, column=column, library=library)}.")
