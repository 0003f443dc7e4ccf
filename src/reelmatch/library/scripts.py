"""Which scripts go with a film. Only their paths are kept, so an edited script is always read afresh."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from reelmatch.library.store import Library

SCRIPT = "script"


@dataclass(frozen=True)
class ScriptFile:
    """A script, and the options of `align` that say how to read it."""

    path: Path
    column: str | None = None
    subtitles: Path | None = None
    transcribe: bool = False

    @property
    def id(self) -> str:
        return hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]


def remember_script(library: Library, film_id: str, script: ScriptFile) -> None:
    subtitles = script.subtitles and str(script.subtitles)
    stored = vars(script) | {"path": str(script.path), "subtitles": subtitles}
    library.decide(film_id, SCRIPT, {script.id: stored})


def forget_script(library: Library, film_id: str, script_id: str) -> None:
    """Its file and its pins stay."""
    library.decide(film_id, SCRIPT, {script_id: None})


def scripts_of(library: Library, film_id: str) -> dict[str, ScriptFile]:
    """By id, in order of name."""
    scripts = (
        ScriptFile(**stored | {name: Path(stored[name]) for name in ("path", "subtitles") if stored[name]})
        for stored in library.decisions(film_id, SCRIPT).values()
    )
    return {script.id: script for script in sorted(scripts, key=lambda script: script.path.name)}


def latest_script(library: Library) -> tuple[str, str] | None:
    """The film's id and the script's, for the script that was remembered or opened last."""
    rows = library.query("SELECT film, key FROM decisions WHERE kind = ? ORDER BY rowid DESC LIMIT 1", SCRIPT)
    return rows[0] if rows else None


def make_latest(library: Library, film_id: str, script_id: str) -> None:
    if latest_script(library) != (film_id, script_id):
        library.decide(film_id, SCRIPT, {script_id: library.decisions(film_id, SCRIPT).get(script_id)})
