"""Arguments that `train` and `evaluate` share."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from reelmatch.errors import DataError

ConfigArgument = Annotated[
    Path, typer.Argument(metavar="CONFIG", help="A TOML file. There are examples in training/configs.")
]
DataOption = Annotated[Path | None, typer.Option(help="The data, in place of the config's.")]
OutOption = Annotated[Path | None, typer.Option(help="The folder for results, in place of the config's.")]
SeedOption = Annotated[
    list[int] | None, typer.Option("--seed", help="A seed, in place of the config's. May be repeated.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Change a key, as in training.epochs=5. May be repeated."
    ),
]


def changes_of(settings: list[str] | None) -> dict[str, Any]:
    """A value is read as TOML, or else as a bare string."""
    changes = {}
    for setting in settings or []:
        key, equals, value = setting.partition("=")
        if not equals:
            raise DataError(f"--set takes KEY=VALUE, not {setting!r}.")
        try:
            changes[key.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            changes[key.strip()] = value
    return changes
