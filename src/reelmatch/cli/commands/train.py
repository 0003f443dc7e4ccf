from typing import Annotated

import typer

import reelmatch
from reelmatch.cli.config_options import (
    ConfigArgument,
    DataOption,
    OutOption,
    SeedOption,
    SetOption,
    changes_of,
)
from reelmatch.cli.options import LibraryOption


def train(
    config: ConfigArgument,
    data: DataOption = None,
    out: OutOption = None,
    seeds: SeedOption = None,
    settings: SetOption = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with an interrupted run.")] = False,
    library: LibraryOption = None,
) -> None:
    """Train NeuMATCH or a scorer of match cuts, and print the checkpoints' paths."""
    changes = changes_of(settings)
    for path in reelmatch.train(
        config, data=data, out=out, seeds=seeds, changes=changes, resume=resume, library=library
    ):
        print(path)
