"""The library's folder: SQLite for films and decisions, array files for features."""

import json
import os
import sqlite3
from collections.abc import Callable, Container, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_data_path

from reelmatch.arrays import Arrays
from reelmatch.errors import LibraryError
from reelmatch.files import PathLike, replacing

FORMAT_VERSION = 1
BUSY_SECONDS = 60
DATABASE = "library.sqlite"

SCHEMA = (
    # Where a film was seen. `film` is a hash of its content. `stamp` changes with the file.
    "CREATE TABLE files (path BLOB NOT NULL, film TEXT NOT NULL, stamp TEXT NOT NULL,"
    " PRIMARY KEY (path, film))",
    # What the user decided, as JSON, against film time. `kind` is "pin", "label", "shot list" and so on.
    "CREATE TABLE decisions (film TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL,"
    " value TEXT NOT NULL, PRIMARY KEY (film, kind, key))",
)


class Library:
    """A library folder, made if need be. Safe to share between threads and processes."""

    def __init__(self, path: PathLike | None = None) -> None:
        self.path = _folder_of(path)
        with self.explaining():
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._version() == 0:
            with self.transaction() as db:
                if not db.execute("SELECT name FROM sqlite_master").fetchall():
                    for statement in SCHEMA:
                        db.execute(statement)
                    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        if not {("files",), ("decisions",)} <= set(self.query("SELECT name FROM sqlite_master")):
            raise LibraryError(f"{self.path / DATABASE} belongs to another program; choose another folder.")

    @classmethod
    def of(cls, library: "Library | PathLike | None") -> "Library":
        return library if isinstance(library, Library) else cls(library)

    @classmethod
    def existing(cls, library: "Library | PathLike | None") -> "Library":
        """`of`, for work that has no use for a new library: a mistyped folder is left as it is."""
        if not isinstance(library, Library) and not os.path.isfile(_folder_of(library) / DATABASE):  # noqa: PTH113
            raise LibraryError(
                f"There is no library at {_folder_of(library)}; `reelmatch index FOOTAGE` makes one."
            )
        return cls.of(library)

    def _version(self) -> int:
        version: int = self.query("PRAGMA user_version")[0][0]
        if version > FORMAT_VERSION:
            raise LibraryError(
                f"The library at {self.path} has format {version}, and this reelmatch reads up to "
                f"{FORMAT_VERSION}. Upgrade reelmatch; the library is untouched."
            )
        return version

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn a full disk, or any other trouble with the folder, into a `LibraryError`."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise LibraryError(f"Cannot use the library at {self.path}: {cause}.") from error

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        file = self.path / DATABASE
        with (
            self.explaining(),
            closing(sqlite3.connect(file, timeout=BUSY_SECONDS, isolation_level=None)) as db,
        ):
            yield db

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._connection() as db:
            return db.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block's changes are on disk when it ends, or none is."""
        with self._connection() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def decisions(self, film_id: str, kind: str) -> dict[str, Any]:
        rows = self.query("SELECT key, value FROM decisions WHERE film = ? AND kind = ?", film_id, kind)
        return {key: json.loads(value) for key, value in rows}

    def decide(self, film_id: str, kind: str, changes: dict[str, Any]) -> None:
        """Store JSON values by key, all or none. A value of None takes that decision back."""
        with self.transaction() as db:
            for key, value in changes.items():
                where = (film_id, kind, key)
                db.execute("DELETE FROM decisions WHERE film = ? AND kind = ? AND key = ?", where)
                if value is not None:
                    db.execute("INSERT INTO decisions VALUES (?, ?, ?, ?)", (*where, json.dumps(value)))

    def folder(self, film_id: str) -> Path:
        """Where a film's features are. All of it can be recomputed."""
        return self.path / "features" / film_id

    def load(self, film_id: str, name: str) -> Arrays | None:
        """A stored feature, or None where it is missing or damaged. `name` includes its version."""
        file = self.folder(film_id) / f"{name}.npz"
        # A damaged header raises nearly anything, from the zip reader or from NumPy's parser.
        with suppress(Exception), file.open("rb") as source, np.load(source) as stored:
            return dict(stored)
        return None

    def save(self, film_id: str, name: str, arrays: Arrays) -> None:
        with self.explaining():
            self.folder(film_id).mkdir(parents=True, exist_ok=True)
            with replacing(self.folder(film_id) / f"{name}.npz") as partial:
                np.savez(partial, allow_pickle=False, **arrays)

    def feature(self, film_id: str, name: str, compute: Callable[[], Arrays]) -> Arrays:
        """A feature, computed when first asked for and kept."""
        arrays = self.load(film_id, name)
        if arrays is None:
            arrays = compute()
            self.save(film_id, name, arrays)
        return arrays

    def discard(self, film_id: str, prefix: str, *, but: Container[str] = ()) -> None:
        """Remove features that newer ones replace: those whose names start with `prefix`."""
        with self.explaining():
            for file in self.folder(film_id).glob(f"{prefix}*.npz"):
                if file.stem not in but:
                    file.unlink(missing_ok=True)


def _folder_of(path: PathLike | None) -> Path:
    chosen = path or os.environ.get("REELMATCH_LIBRARY") or user_data_path("reelmatch") / "library"
    return Path(chosen).expanduser().absolute()
