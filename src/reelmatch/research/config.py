"""The config file that `train` and `evaluate` read: TOML, checked against the settings of its task."""

import copy
import tempfile
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError
from pydantic import ValidationInfo as Info

from reelmatch.errors import DataError, OutputError
from reelmatch.files import PathLike

TASKS = ("alignment", "match-cuts")

ConfigSource = PathLike | Mapping[str, Any]


def _beside_config(path: Path, info: Info) -> Path:
    return (info.context or Path()) / path.expanduser()


ConfigPath = Annotated[Path, AfterValidator(_beside_config)]
"""A path that a config file gives from its own folder."""


class Settings(BaseModel):
    """A table of a config file. A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Run(Settings):
    """The keys that every task has."""

    task: str
    data: ConfigPath
    out: ConfigPath
    """The folder for checkpoints, tables and plots."""
    seeds: tuple[NonNegativeInt, ...] = Field((0,), min_length=1)


AnySettings = TypeVar("AnySettings", bound=BaseModel)
AnyRun = TypeVar("AnyRun", bound=Run)


def checked(kind: type[AnySettings], values: Any, *, source: str, folder: Path | None = None) -> AnySettings:
    """Validate `values`, or name the first key that is wrong."""
    try:
        return kind.model_validate(values, context=folder)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        problem = "no such key" if first["type"] == "extra_forbidden" else first["msg"]
        raise DataError(
            ": ".join(filter(None, [source, key, problem.removeprefix("Value error, ")]))
        ) from None


class Config:
    """A config file, or a mapping of the same shape, with the caller's changes laid over it."""

    def __init__(self, source: ConfigSource, changes: Mapping[str, Any]) -> None:
        """`changes` are by dotted key. None changes nothing, and a path is taken from the working folder."""
        if isinstance(source, Mapping):
            self.name, self.folder, self.values = "config", Path(), dict(source)
        else:
            self.name, self.folder, self.values = str(source), Path(source).parent, _read_toml(Path(source))
        for key, value in changes.items():
            if value is not None:
                nested = value.absolute() if isinstance(value, Path) else value
                for name in reversed(key.split(".")):
                    nested = {name: nested}
                self.values = _merged(self.values, nested)
        self.task = self.values.get("task")
        if self.task not in TASKS:
            raise DataError(f"{self.name}: task is {self.task!r}; it must be one of {', '.join(TASKS)}.")

    def changed(self, changes: Mapping[str, Any]) -> "Config":
        """A copy, with nested tables of the file's own shape laid over it."""
        other = copy.copy(self)
        other.values = _merged(self.values, changes)
        return other

    def read_as(self, kind: type[AnySettings]) -> AnySettings:
        return checked(kind, self.values, source=self.name, folder=self.folder)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise DataError(f"{path} is not TOML: {error}.") from error


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, Mapping) and isinstance(new, Mapping)):
        return new
    return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}


def open_config(
    source: ConfigSource,
    *,
    data: PathLike | None,
    out: PathLike | None,
    seeds: Sequence[int] | None,
    changes: Mapping[str, Any] | None,
) -> Config:
    paths = {key: Path(path).expanduser() for key, path in {"data": data, "out": out}.items() if path}
    return Config(source, {**(changes or {}), **paths, **({"seeds": list(seeds)} if seeds else {})})


def ready_run(config: Config, kind: type[AnyRun]) -> AnyRun:
    """The config's settings, once its folder for results is known to be writable."""
    run = config.read_as(kind)
    try:
        run.out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=run.out).close()
    except OSError as error:
        raise OutputError(f"Cannot write to the folder {run.out}: {error.strerror}.") from error
    return run
