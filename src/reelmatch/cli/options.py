"""Arguments that several commands share, and what every command does with its result."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

FilmArgument = Annotated[Path, typer.Argument(metavar="FILM", help="A video file.")]
ScriptArgument = Annotated[
    Path, typer.Argument(metavar="SCRIPT", help="A description, recap, shot list or screenplay.")
]
FootageArgument = Annotated[list[Path], typer.Argument(metavar="FOOTAGE...", help="Video files or folders.")]
ColumnOption = Annotated[
    str | None, typer.Option(help="The column that holds the text, where the script is a table.")
]
OutputOption = Annotated[
    list[Path] | None,
    typer.Option("--output", "-o", help="Write the format that the suffix names. May be repeated."),
]
LibraryOption = Annotated[
    Path | None,
    typer.Option(help="The library's folder. Default: REELMATCH_LIBRARY, else a per-user folder."),
]


def deliver(job: Callable[[], Any], outputs: list[Path] | None, *, inputs: Iterable[Path]) -> None:
    """Refuse bad outputs before the long work, run the job, then write its result or print it."""
    from reelmatch.export.write import check_outputs, print_table, write

    check_outputs(outputs or [], inputs=inputs)
    result = job()
    for output in outputs or []:
        write(result, output)
    if not outputs:
        print_table(result)
