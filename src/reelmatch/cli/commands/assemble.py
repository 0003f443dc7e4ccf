from pathlib import Path
from typing import Annotated

import typer

import reelmatch
from reelmatch.cli.options import ColumnOption, FootageArgument, LibraryOption, OutputOption, deliver
from reelmatch.script.speaking import WORDS_PER_MINUTE


def assemble(
    script: Annotated[Path, typer.Argument(metavar="SCRIPT", help="A narration, as text or as subtitles.")],
    footage: FootageArgument,
    output: OutputOption = None,
    words_per_minute: Annotated[
        float, typer.Option(help="The speaking rate, for lines that have no times.")
    ] = WORDS_PER_MINUTE,
    match_cuts: Annotated[
        float,
        typer.Option(
            metavar="WEIGHT", help="How much the joins count beside what the shots show. 0: nothing."
        ),
    ] = 1.0,
    column: ColumnOption = None,
    library: LibraryOption = None,
) -> None:
    """Make a rough cut: lay footage under each line of a narration."""
    deliver(
        lambda: reelmatch.assemble(
            script,
            footage,
            words_per_minute=words_per_minute,
            match_cuts=match_cuts,
            column=column,
            library=library,
        ),
        output,
        inputs=[script, *footage],
    )
