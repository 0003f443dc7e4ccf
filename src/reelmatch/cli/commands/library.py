import json
from pathlib import Path
from typing import Annotated, Any

import typer

import reelmatch
from reelmatch.cli.options import FootageArgument, LibraryOption

library = typer.Typer(help="List, check, relink and back up the library.", no_args_is_help=True)

FileArgument = Annotated[Path, typer.Argument(metavar="FILE.json")]
SHORT_ID = 12


@library.command("list")
def list_films(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with whole ids.")] = False,
    library: LibraryOption = None,
) -> None:
    """List the films: present, missing or replaced, and indexed or not."""
    from reelmatch.library.catalogue import decision_counts

    opened = reelmatch.Library.existing(library)
    counts = decision_counts(opened)
    films: list[dict[str, Any]] = [
        {"id": film.id, "state": film.state, "indexed": film.indexed, "path": str(film.path)}
        for film in reelmatch.list_films(library=opened)
    ]
    without_file = sorted(counts.keys() - {film["id"] for film in films})
    films += [{"id": each, "state": "no file", "indexed": False, "path": None} for each in without_file]
    for film in films:
        film["decisions"] = counts.get(film["id"], 0)
    if as_json:
        typer.echo(json.dumps({"library": str(opened.path), "films": films}, indent=2))
        return
    _say(f"{'id':{SHORT_ID}}  state     indexed  decisions  path")
    for film in films:
        indexed = "yes" if film["indexed"] else "no"
        cells = f"{film['id'][:SHORT_ID]}  {film['state']:8}  {indexed:7}  {film['decisions']:9}"
        _say(f"{cells}  {film['path'] or ''}")
    _say(f"{_counted(len(films), 'film')} in {opened.path}.")


@library.command()
def size(library: LibraryOption = None) -> None:
    """Show what the library takes on disk."""
    sizes = reelmatch.library_size(library=library)
    for name, count in [*sizes.items(), ("in all", sum(sizes.values()))]:
        _say(f"{count / 1e6:10.2f} MB  {name}")


@library.command()
def relink(footage: FootageArgument, library: LibraryOption = None) -> None:
    """Look in these folders for films that were moved or renamed."""
    found = reelmatch.relink(footage, library=library)
    for old, new in found:
        _say(f"{old} is now {new}" if new else f"{old} was not found")
    count = sum(new is not None for _, new in found)
    _say(f"Relinked {count} of {_counted(len(found), 'missing film')}." if found else "No film is missing.")


@library.command()
def forget(
    films: Annotated[list[str], typer.Argument(metavar="FILM...", help="Paths, or ids from `list`.")],
    decisions: Annotated[
        bool, typer.Option("--decisions", help="Delete their pins, labels and shot lists too, for good.")
    ] = False,
    library: LibraryOption = None,
) -> None:
    """Take films out of the library. Their video files are never touched, and decisions are kept."""
    counts = reelmatch.forget(films, decisions=decisions, library=library)
    fate = f"{'Deleted' if decisions else 'Kept'} {_counted(sum(counts.values()), 'decision')}"
    _say(f"Forgot {_counted(len(counts), 'film')}. {fate}.")


@library.command()
def verify(
    read_films: Annotated[
        bool, typer.Option("--read-films", help="Also read every video file through, and compare its hash.")
    ] = False,
    repair: Annotated[
        bool, typer.Option("--repair", help="Remove damaged features and leftovers; never a decision.")
    ] = False,
    library: LibraryOption = None,
) -> None:
    """Check the database and every stored feature. Exits with 1 if damage remains."""
    findings = reelmatch.verify(read_films=read_films, repair=repair, library=library)
    for finding in findings:
        _say(f"{finding.path}: {finding.what}{' (removed)' if repair and finding.remove else ''}")
    damage = [finding for finding in findings if finding.damage]
    if any(not (repair and finding.remove) for finding in damage):
        advice = (
            " Run this again with --repair." if not repair and any(each.remove for each in damage) else ""
        )
        raise reelmatch.ReelmatchError(f"Found {_counted(len(damage), 'damaged file')}.{advice}")
    _say(
        "Repaired; `reelmatch index FOOTAGE` makes again what was removed." if damage else "No damage found."
    )


@library.command("export")
def export_decisions(
    file: FileArgument,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    library: LibraryOption = None,
) -> None:
    """Write every pin, label and shot list to a file."""
    count = reelmatch.export_decisions(file, overwrite=overwrite, library=library)
    _say(f"Wrote {_counted(count, 'decision')} to {file}.")


@library.command("import")
def import_decisions(
    file: FileArgument,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Where the library has decided otherwise, the file wins.")
    ] = False,
    library: LibraryOption = None,
) -> None:
    """Add the decisions of an exported file to those of the library."""
    added, same, differing = reelmatch.import_decisions(file, overwrite=overwrite, library=library)
    _say(f"Added {_counted(added, 'decision')}; {same} already there.")
    if differing:
        fate = (
            "now the file's" if overwrite else "left as the library has them (--overwrite takes the file's)"
        )
        _say(f"{differing} differed: {fate}.")


def _say(line: str) -> None:
    from reelmatch.export.wording import printable

    typer.echo(printable(line))


def _counted(number: int, noun: str) -> str:
    from reelmatch.export.wording import counted

    return counted(number, noun)
