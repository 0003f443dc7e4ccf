"""The `reelmatch` command: its subcommands, and how it ends."""

import importlib
import logging
import pkgutil
import sys

import typer

from reelmatch.cli import commands
from reelmatch.cli.terminal import show_task
from reelmatch.errors import ReelmatchError
from reelmatch.progress import reporting_to

app = typer.Typer(
    help="Align a script to a film's shots, and find match cuts. Footage never leaves this machine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _group() -> None:
    pass


for _module in pkgutil.iter_modules(commands.__path__):
    _command = getattr(importlib.import_module(f"{commands.__name__}.{_module.name}"), _module.name)
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_module.name)
    else:
        app.command()(_command)


def main() -> None:
    messages = logging.getLogger("reelmatch")
    messages.addHandler(logging.StreamHandler())
    messages.setLevel(logging.INFO)
    try:
        with reporting_to(show_task):
            app(prog_name="reelmatch")
    except ReelmatchError as error:
        sys.exit(f"reelmatch: {error}")
