import sys
from pathlib import Path
from typing import Annotated

import typer

import reelmatch


def demo(
    folder: Annotated[Path, typer.Option(help="Where the reel and the results go.")] = Path("reelmatch-demo"),
    library: Annotated[
        Path | None, typer.Option(help="Index the reel in this library. Default: a temporary one.")
    ] = None,
) -> None:
    """Run both jobs on a short reel, and show a contact sheet."""
    from reelmatch.export.write import print_table

    result = reelmatch.demo(folder, library=library)
    print_table(result.alignment)
    print()
    print_table(result.match_cuts)
    print(f"\nThe contact sheet is {result.sheet}, beside the reel, its description and the exports.")
    if sys.stdout.isatty():
        typer.launch(str(result.sheet))
