from typing import Annotated

import typer

import reelmatch
from reelmatch.cli.options import LibraryOption


def review(
    port: Annotated[
        int,
        typer.Option(metavar="N", help="The port on 127.0.0.1. Default: any free one.", show_default=False),
    ] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    library: LibraryOption = None,
) -> None:
    """Watch, correct, label and export in the browser."""
    reelmatch.review(port=port, browser=not no_browser, library=library)
