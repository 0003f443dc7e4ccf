"""The `reelmatch` command: its subcommands, and how it ends."""

import atexit
import gc
import logging
import os
import signal
import sys
from typing import Annotated, Any

import typer

import reelmatch
from reelmatch.cli.commands.align import align
from reelmatch.cli.commands.assemble import assemble
from reelmatch.cli.commands.demo import demo
from reelmatch.cli.commands.evaluate import evaluate
from reelmatch.cli.commands.index import index
from reelmatch.cli.commands.library import library
from reelmatch.cli.commands.match_cuts import match_cuts
from reelmatch.cli.commands.pin import pin
from reelmatch.cli.commands.review import review
from reelmatch.cli.commands.search import search
from reelmatch.cli.commands.shots import shots
from reelmatch.cli.commands.train import train
from reelmatch.cli.commands.unpin import unpin
from reelmatch.cli.terminal import show_task
from reelmatch.errors import ReelmatchError
from reelmatch.progress import reporting_to

COMMANDS = (demo, align, pin, unpin, match_cuts, search, assemble, review, shots, index, train, evaluate)

app = typer.Typer(
    help="Align a script to a film's shots, and find match cuts. Footage never leaves this machine.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
)
for _command in COMMANDS:
    app.command()(_command)
app.add_typer(library, name="library")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"reelmatch {reelmatch.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def command_line() -> Any:
    """The parser that Typer makes of `app`: a group, whose `commands` are by name."""
    group = typer.main.get_command(app)
    _summarise(group)
    return group


def _summarise(command: Any) -> None:
    # Typer wraps a summary that it is given, and cuts short one that it makes.
    command.short_help = command.help.partition(". ")[0].removesuffix(".") + "."
    for subcommand in getattr(command, "commands", {}).values():
        _summarise(subcommand)


def _start_and_end_quickly() -> None:
    """Together these save a short command about a tenth of its time."""
    gc.set_threshold(10_000)  # Imports make many objects, and none is garbage.
    atexit.register(gc.freeze)  # Nor need they be searched through as Python ends.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # Idle threads spin for 2 ** this many cycles.


def main() -> None:
    _start_and_end_quickly()
    messages = logging.getLogger("reelmatch")
    messages.addHandler(logging.StreamHandler())
    messages.setLevel(logging.INFO)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A background job ignores it.
        signal.signal(signal.SIGINT, _interrupt)
    try:
        with reporting_to(show_task):
            status = command_line().main(prog_name="reelmatch", standalone_mode=False)
        sys.stdout.flush()
    except ReelmatchError as error:
        status = f"reelmatch: {error}"
    except typer.TyperException as error:
        print(_advice(error), file=sys.stderr)
        status = error.exit_code
    except OSError as error:  # Such as stdout on a full disk, or a pipe whose reader has gone.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits.
        status = 1 if isinstance(error, BrokenPipeError) else f"reelmatch: {error}"
    sys.exit(status)


def _interrupt(*_: object) -> None:
    """Ctrl-C lets threads finish their step. A second one ends the process at once."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt


def _advice(error: typer.TyperException) -> str:
    message, context = error.format_message(), getattr(error, "ctx", None)
    if context is None:
        return f"reelmatch: {message}"
    if message == context.get_help():  # A group with no arguments.
        return message
    return f"reelmatch: {message}\nSee `{context.command_path} --help`."
