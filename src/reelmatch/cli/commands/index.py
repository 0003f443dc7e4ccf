import time
from pathlib import Path
from typing import Annotated

import typer

import reelmatch
from reelmatch.cli.options import FootageArgument, LibraryOption


def index(
    footage: FootageArgument,
    match_cuts: Annotated[
        bool, typer.Option(help="Also do the slow part of finding match cuts by framing.")
    ] = True,
    cluster: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="A Dask scheduler, whose workers see the films at the same paths."
        ),
    ] = None,
    tls_ca: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For a tls:// address: the authority's certificate.")
    ] = None,
    tls_cert: Annotated[Path | None, typer.Option(metavar="FILE", help="This client's certificate.")] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key.")] = None,
    library: LibraryOption = None,
) -> None:
    """Index footage ahead of time. A run that was stopped goes on where it was."""
    from reelmatch.export.wording import counted
    from reelmatch.time import format_time

    started = time.monotonic()
    done = reelmatch.index(
        footage,
        match_cuts=match_cuts,
        cluster=cluster,
        tls_ca=tls_ca,
        tls_cert=tls_cert,
        tls_key=tls_key,
        library=library,
    )
    length = format_time(round(done.duration)).partition(".")[0]
    amount = f" ({counted(done.num_shots, 'shot')}, {length} of footage)" if done.new else ""
    copies = f", {len(done.copies)} with the same content as another" if done.copies else ""
    typer.echo(
        f"Indexed {counted(len(done.new), 'film')}{amount} in {time.monotonic() - started:.0f} s; "
        f"{len(done.known)} already indexed{copies}, {len(done.skipped)} skipped."
    )
