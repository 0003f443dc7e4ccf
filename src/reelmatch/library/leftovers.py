"""What a killed process leaves in a library's features, and nothing else."""

import re
import time
from contextlib import suppress
from pathlib import Path

from reelmatch.files import PARTIAL_PREFIX
from reelmatch.library.store import Library

FILM_ID = re.compile(r"[0-9a-f]{64}")
ABANDONED_SECONDS = 3600
"""Anything that was touched more lately may belong to a process that still runs."""


def film_folders(library: Library) -> list[Path]:
    """Only folders that a library made. Links are never followed, since what is in these may be deleted."""
    folders = (library.path / "features").glob("*")
    return sorted(each for each in folders if FILM_ID.fullmatch(each.name) and not each.is_symlink())


def is_abandoned(path: Path) -> bool:
    with suppress(OSError):
        return time.time() - path.lstat().st_mtime > ABANDONED_SECONDS
    return False


def scratch_files(library: Library) -> list[Path]:
    files = (file for folder in film_folders(library) for file in folder.glob(f"{PARTIAL_PREFIX}*"))
    return list(filter(is_abandoned, files))


def remove_scratch_files(library: Library) -> None:
    for file in scratch_files(library):
        with suppress(OSError):
            file.unlink()
