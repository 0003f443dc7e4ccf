"""Find the films among files and folders."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from reelmatch.errors import FilmError
from reelmatch.files import PathLike

log = logging.getLogger("reelmatch")

VIDEO_NAME = re.compile(
    r"[^.].*\.(3g2|3gp|asf|avi|divx|dv|f4v|flv|m2t|m2ts|m2v|m4v|mkv|mod|mov|mp4|mpeg|mpg|mts|mxf|nut|ogv|qt"
    r"|rm|rmvb|tod|ts|vob|webm|wmv|wtv|y4m)",
    re.IGNORECASE | re.DOTALL,
)


def find_films(paths: Iterable[PathLike]) -> list[Path]:
    """Each named file, and the video files in each folder and below it, sorted by name; each file once.

    In a folder, hidden files (`._x.mov`, `.DS_Store`) and sidecars are passed over. No file is opened.
    """
    films: dict[Path, Path] = {}
    for given in paths:
        path = Path(given).expanduser().absolute()
        if not os.path.exists(path):  # noqa: PTH110  (Path.exists raises on a name that is too long)
            raise FilmError(f"There is no file or folder {path}.")
        found = list(_films_under(path)) if path.is_dir() else [path]
        if not found:
            raise FilmError(f"There are no video files in {path}.")
        for film in found:
            films.setdefault(film.resolve(), film)
    return list(films.values())


def _films_under(folder: Path) -> Iterator[Path]:
    def report(error: OSError) -> None:
        log.warning(f"Skipped the folder {error.filename}: {error.strerror}.")

    seen = {folder.resolve()}
    for parent, folders, names in os.walk(folder, onerror=report, followlinks=True):
        fresh = {Path(parent, name).resolve(): name for name in folders if not name.startswith(".")}
        folders[:] = sorted(name for real, name in fresh.items() if real not in seen)
        seen.update(fresh)
        for name in sorted(names):
            file = Path(parent, name)
            if VIDEO_NAME.fullmatch(name) and file.is_file():
                yield file
