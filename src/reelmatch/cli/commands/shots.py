from pathlib import Path
from typing import Annotated

import typer

from reelmatch.cli.options import FilmArgument, LibraryOption, OutputOption, deliver


def shots(
    film: FilmArgument,
    output: OutputOption = None,
    detector: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="learned, or neumatch for that paper's setting (PySceneDetect's content detector at 20).",
        ),
    ] = "learned",
    shot_list: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="An EDL, OTIO, Final Cut XML, CSV or JSON, which every command then uses as the shots.",
        ),
    ] = None,
    forget_shot_list: Annotated[
        bool, typer.Option("--forget-shot-list", help="Go back to the detected shots.")
    ] = False,
    library: LibraryOption = None,
) -> None:
    """List a film's shots."""
    from reelmatch.jobs.shots import shots as find_shots

    deliver(
        lambda: find_shots(
            film, detector=detector, shot_list=shot_list, forget_shot_list=forget_shot_list, library=library
        ),
        output,
        inputs=[film, shot_list] if shot_list else [film],
    )
