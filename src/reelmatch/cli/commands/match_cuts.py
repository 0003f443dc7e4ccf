from pathlib import Path
from typing import Annotated

import typer

from reelmatch.cli.options import FootageArgument, LibraryOption, OutputOption, deliver


def match_cuts(
    footage: FootageArgument,
    output: OutputOption = None,
    kind: Annotated[
        str | None,
        typer.Option(
            help="frame (the default), motion, shape, colour or sound; a mix such as frame:2,motion:1; "
            "or one of the paper's heuristics, h1 to h5."
        ),
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many pairs at most.")] = 20,
    like: Annotated[
        str | None, typer.Option(metavar="FILM@TIME", help="Find what cuts well from this one moment.")
    ] = None,
    across_films: Annotated[
        bool, typer.Option("--across-films", help="Pair only shots of different films.")
    ] = False,
    showing: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Pair only shots that show this, such as 'a door'.")
    ] = None,
    handle: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="The least that plays before the cut and after it. Default: 0.5."
        ),
    ] = None,
    flow: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="dis (the default), farneback, or a RAFT model's ONNX file."),
    ] = None,
    scorer: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rank with a scorer that `reelmatch train` made.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Find match cuts, each with the frame to leave on and the frame to enter on."""
    from reelmatch.jobs.match_cuts import match_cuts as find

    others = [like and like.rpartition("@")[0], flow, scorer]
    deliver(
        lambda: find(
            footage,
            kind=kind,
            top=top,
            like=like,
            across_films=across_films,
            showing=showing,
            handle=handle,
            flow=flow,
            scorer=scorer,
            library=library,
        ),
        output,
        inputs=[*footage, *(Path(other) for other in others if other)],
    )
