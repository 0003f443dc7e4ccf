"""Index footage into the library, in this process or on a cluster."""

import logging
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from pathlib import Path

from reelmatch.errors import FilmError, ReelmatchError, needs_extra
from reelmatch.files import PathLike
from reelmatch.jobs.footage import Footage, paths_of
from reelmatch.library.catalogue import Listed, ready_films
from reelmatch.library.films import Entry, add_film
from reelmatch.library.indexing import indexing
from reelmatch.library.leftovers import remove_scratch_files
from reelmatch.library.plans import Plan, run_here
from reelmatch.library.shots import detection_of
from reelmatch.library.store import Library
from reelmatch.media.folders import find_films
from reelmatch.progress import task
from reelmatch.results.indexed import Indexed

log = logging.getLogger("reelmatch")

Runner = Callable[[Mapping[Path, Plan[Entry]]], Iterator[tuple[Path, Entry | FilmError]]]


def index(
    footage: Footage,
    *,
    match_cuts: bool = True,
    cluster: str | None = None,
    tls_ca: PathLike | None = None,
    tls_cert: PathLike | None = None,
    tls_key: PathLike | None = None,
    library: Library | PathLike | None = None,
) -> Indexed:
    """Index video files and folders. A run that was stopped goes on where it was.

    A file that cannot be read is named and skipped; it is an error only if none can be.

    Args:
        footage: video files or folders.
        match_cuts: also do the slow part of finding match cuts by framing. `align`, `search` and `assemble`
            do not need it.
        cluster: the address of a Dask scheduler, such as "tls://host:8786". Its workers do the computing,
            and must see the films at the same paths. Only this process writes the library.
        tls_ca: for a `tls://` address, the certificate of the authority that signed the cluster's.
        tls_cert: this client's certificate.
        tls_key: its private key, unless the certificate's file holds it.
    """
    paths = paths_of(footage)
    files = find_films(paths)
    if cluster is None:
        if tls_ca or tls_cert or tls_key:
            raise ReelmatchError("--tls-ca, --tls-cert and --tls-key go with --cluster tls://HOST:PORT.")
        return _index(Library.of(library), paths, files, _run_each_here, match_cuts)
    with needs_extra("cluster", "--cluster"):
        from reelmatch.jobs.cluster import connected, run_on
    with connected(cluster, ca=tls_ca, cert=tls_cert, key=tls_key) as client:
        return _index(Library.of(library), paths, files, partial(run_on, client), match_cuts)


def indexed_films(library: Library, footage: Footage) -> list[Listed]:
    """Each film of the footage once, indexed on the way. A bad file is an error if it was named itself."""
    paths = paths_of(footage)
    files = find_films(paths)
    ready = ready_films(library, files)
    if len(ready) < len(files):
        for path in paths:
            if path not in ready and not path.is_dir():
                add_film(library, path)
        _index(library, paths, files, _run_each_here, match_cuts=False)
        ready = ready_films(library, files)
    return list({film.id: film for film in reversed(ready.values())}.values())[::-1]


def _index(library: Library, paths: list[Path], files: list[Path], run: Runner, match_cuts: bool) -> Indexed:
    from reelmatch.jobs.cutting.ahead import is_prepared, preparing

    def plan(file: Path) -> Plan[Entry]:
        entry = yield from indexing(library, file, claimed)
        if match_cuts and claimed[entry.id] == file:
            yield from preparing(entry)
        return entry

    remove_scratch_files(library)
    ready = ready_films(library, files)
    ready = {file: film for file, film in ready.items() if not match_cuts or is_prepared(film)}
    claimed = {film.id: file for file, film in reversed(ready.items())}
    plans = {file: plan(file) for file in files if file not in ready}
    ids = {file: film.id for file, film in ready.items()}
    skipped, num_shots, duration = {}, 0, Fraction(0)
    with task("Indexing", len(plans)) as advance:
        for file, outcome in run(plans):
            if isinstance(outcome, FilmError):
                if len(files) == 1:
                    raise outcome
                log.warning(f"Skipped: {outcome}")
                skipped[file] = str(outcome)
            else:
                ids[file] = outcome.id
                if claimed[outcome.id] == file:
                    num_shots += len(detection_of(outcome).edges) - 1
                    duration += outcome.film.clock.duration
            advance(1)
    if not ids:
        raise FilmError(f"No film in {', '.join(map(str, paths))} can be read.")
    firsts = set(claimed.values())
    return Indexed(
        new=tuple(file for file in plans if file in ids and file in firsts),
        known=tuple(file for file in ready if file in firsts),
        copies=tuple(file for file in files if file in ids and file not in firsts),
        skipped=skipped,
        num_shots=num_shots,
        duration=duration,
    )


def _run_each_here(plans: Mapping[Path, Plan[Entry]]) -> Iterator[tuple[Path, Entry | FilmError]]:
    for file, plan in plans.items():
        try:
            yield file, run_here(plan)
        except FilmError as error:
            yield file, error
