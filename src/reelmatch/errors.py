"""The errors that users see. Each message is a line or two that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class ReelmatchError(Exception):
    """Something that the user can put right. The command prints it without a traceback."""


class FilmError(ReelmatchError):
    """A film is missing or cannot be decoded."""


class ScriptError(ReelmatchError):
    """A script is missing, empty or unreadable."""


class OutputError(ReelmatchError):
    """A result cannot be written where, or how, it was asked for."""


class ModelError(ReelmatchError):
    """A network cannot be fetched or loaded."""


class LibraryError(ReelmatchError):
    """The library cannot be opened or changed."""


class DataError(ReelmatchError):
    """Training data, a config file or a shot list is malformed."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional package into advice on what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ReelmatchError(
            f"{purpose} needs {error.name}, which the '{extra}' extra installs: "
            f"run pip install '.[{extra}]' in reelmatch's checkout."
        ) from error
