from pathlib import Path
from typing import Annotated

import typer

import reelmatch
from reelmatch.cli.options import (
    ColumnOption,
    FilmArgument,
    LibraryOption,
    OutputOption,
    ScriptArgument,
    deliver,
)
from reelmatch.script.speaking import WORDS_PER_MINUTE


def align(
    film: FilmArgument,
    script: ScriptArgument,
    output: OutputOption = None,
    method: Annotated[
        str, typer.Option(help="lattice, neumatch, md, dtw, ctw, drop-dtw, length, or a checkpoint's path.")
    ] = "lattice",
    column: ColumnOption = None,
    subtitles: Annotated[
        Path | None, typer.Option(help="The film's dialogue. Default: subtitles beside or inside the film.")
    ] = None,
    transcribe: Annotated[
        bool, typer.Option("--transcribe", help="With no subtitles, get the dialogue from Whisper.")
    ] = False,
    cues: Annotated[
        bool, typer.Option("--cues", help="For describers: time each line in a gap between dialogue.")
    ] = False,
    words_per_minute: Annotated[float, typer.Option(help="The speaking rate for --cues.")] = WORDS_PER_MINUTE,
    library: LibraryOption = None,
) -> None:
    """Find where each line of a script is in a film."""
    deliver(
        lambda: reelmatch.align(
            film,
            script,
            method=method,
            column=column,
            subtitles=subtitles,
            transcribe=transcribe,
            cues=cues,
            words_per_minute=words_per_minute,
            library=library,
        ),
        output,
        inputs=[film, script, *([subtitles] if subtitles else [])],
    )
