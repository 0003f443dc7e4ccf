"""The user's decisions as one JSON file: for a backup, a colleague, or another machine.

The page's list of scripts stays behind: it holds paths, and an import must not choose what is read.
"""

import json
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from reelmatch.errors import DataError, OutputError
from reelmatch.files import replacing
from reelmatch.library.labels import LABEL
from reelmatch.library.leftovers import FILM_ID
from reelmatch.library.pins import PIN
from reelmatch.library.scripts import SCRIPT
from reelmatch.library.shots import SHOT_LIST
from reelmatch.library.store import FORMAT_VERSION, Library
from reelmatch.library.verdicts import TO_LABEL, VERDICT, Verdict

FilmId = Annotated[str, Field(pattern=f"^{FILM_ID.pattern}$")]
Time = Annotated[str, Field(pattern=r"^[0-9]{1,30}(/[1-9][0-9]{0,30})?$")]


class Decision(BaseModel, strict=True):
    film: FilmId
    kind: str
    key: str
    value: JsonValue


class Backup(BaseModel, strict=True):
    reelmatch: Literal["decisions"]
    format: int
    films: dict[str, str] = {}
    """File names by id, for a person who reads it."""
    decisions: list[Decision]


def _rising(span: list[str]) -> list[str]:
    if len(span) != 2 or Fraction(span[0]) >= Fraction(span[1]):
        raise ValueError("a span is a start and a later end")
    return span


class _Pin(BaseModel, strict=True):
    words: str
    context: Annotated[list[str], Field(min_length=4, max_length=4)]
    repeat: int
    repeats: int
    source: str
    spans: list[Annotated[list[Time], AfterValidator(_rising)]]


class _Proposal(BaseModel, strict=True, extra="forbid"):
    cuts: Annotated[list[Time], Field(min_length=2, max_length=2)]
    score: float
    why: str
    verdict: Verdict | None


_SIDE = tuple[FilmId, Time, Time]
_KEYS: dict[str, TypeAdapter[Any]] = {
    LABEL: TypeAdapter(tuple[str, _SIDE, _SIDE, str]),
    VERDICT: TypeAdapter(tuple[str, _SIDE, _SIDE]),
    TO_LABEL: TypeAdapter(tuple[str, _SIDE, _SIDE]),
}
_VALUES: dict[str, TypeAdapter[Any]] = {
    PIN: TypeAdapter(_Pin),
    LABEL: TypeAdapter(bool),
    SHOT_LIST: TypeAdapter(list[Time]),
    VERDICT: TypeAdapter(_Proposal),
    TO_LABEL: TypeAdapter(_Proposal),
}


class Merged(NamedTuple):
    """Counts of decisions."""

    added: int
    same: int
    differing: int
    """The library had decided otherwise. It keeps its own, unless it was told to overwrite them."""


def write_backup(library: Library, file: Path) -> int:
    """Returns the number of decisions."""
    rows = library.query("SELECT * FROM decisions WHERE kind != ? ORDER BY film, kind, key", SCRIPT)
    decided = {film for film, *_ in rows}
    names = {
        film: Path(path.decode(errors="replace")).name
        for film, path in library.query("SELECT film, path FROM files ORDER BY rowid")
        if film in decided
    }
    decisions = [
        {"film": film, "kind": kind, "key": key, "value": json.loads(v)} for film, kind, key, v in rows
    ]
    backup = {"reelmatch": "decisions", "format": FORMAT_VERSION, "films": names, "decisions": decisions}
    try:
        with replacing(file) as partial:
            partial.write_text(json.dumps(backup, indent=1) + "\n")
    except OSError as error:
        raise OutputError(f"Cannot write {file}: {error.strerror}.") from error
    return len(rows)


def read_backup(file: Path) -> list[Decision]:
    """All of it is checked first: one malformed pin would otherwise break every later `align` of its film."""
    where = "it is not a file from `reelmatch library export`"
    try:
        content = json.loads(file.read_bytes())
        if isinstance(content, dict) and content.get("reelmatch") == "decisions":
            version = content.get("format")
            if isinstance(version, int) and version > FORMAT_VERSION:
                raise DataError(
                    f"Cannot import {file}: it has the later format {version}. Upgrade reelmatch."
                )
            where = "its decisions are malformed"
        decisions = Backup.model_validate(content).decisions
        for number, decision in enumerate(decisions, 1):
            where = f"decision {number} is not a well-formed {decision.kind!r:.40}"
            if decision.kind in _VALUES:
                _VALUES[decision.kind].validate_python(decision.value, strict=True)
            if decision.kind in _KEYS:
                _KEYS[decision.kind].validate_json(decision.key)
    except OSError as error:
        raise DataError(f"Cannot import {file}: {error.strerror}.") from error
    except (ValidationError, ValueError, RecursionError) as error:
        raise DataError(f"Cannot import {file}: {where}. Nothing was changed.") from error
    return [decision for decision in decisions if decision.value is not None and decision.kind != SCRIPT]


def merge(library: Library, decisions: list[Decision], *, overwrite: bool) -> Merged:
    """All or none. Nothing is ever removed."""
    added = same = differing = 0
    with library.transaction() as db:
        for decision in decisions:
            where = (decision.film, decision.kind, decision.key)
            own = db.execute(
                "SELECT value FROM decisions WHERE film = ? AND kind = ? AND key = ?", where
            ).fetchone()
            if own is None:
                added += 1
            elif json.loads(own[0]) == decision.value:
                same += 1
            else:
                differing += 1
            if own is None or overwrite:
                db.execute(
                    "INSERT OR REPLACE INTO decisions VALUES (?, ?, ?, ?)",
                    (*where, json.dumps(decision.value)),
                )
    return Merged(added, same, differing)
