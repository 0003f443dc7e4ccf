from pathlib import Path
from typing import Annotated

import typer

import reelmatch
from reelmatch.cli.options import LibraryOption, OutputOption, deliver


def search(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A few words, or a picture file.")],
    footage: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FOOTAGE...]", help="Video files or folders. Default: the whole library."),
    ] = None,
    output: OutputOption = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many shots at most.")] = 20,
    fold: Annotated[
        bool, typer.Option(help="Of shots that look nearly the same, give only the best.")
    ] = True,
    library: LibraryOption = None,
) -> None:
    """Find shots by a sentence or by a picture."""
    from reelmatch.library.catalogue import paths_in
    from reelmatch.library.store import Library

    films = footage or paths_in(Library.existing(library))
    deliver(
        lambda: reelmatch.search(query, footage or None, top=top, fold=fold, library=library),
        output,
        inputs=[*films, *([Path(query)] if Path(query).suffix else [])],
    )
