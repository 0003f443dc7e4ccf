"""The library's films, their shots, and the scripts that go with them."""

from contextlib import suppress

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel

import reelmatch
from reelmatch.errors import FilmError
from reelmatch.export.timeline import Source
from reelmatch.export.wording import printable
from reelmatch.library.catalogue import films_in
from reelmatch.library.films import Entry
from reelmatch.library.scripts import ScriptFile, forget_script, remember_script, scripts_of
from reelmatch.library.shots import detection_of
from reelmatch.page.desk import Desk, TheDesk
from reelmatch.page.wire import Answer, Record, UserPath
from reelmatch.timecode import format_rate

router = APIRouter(prefix="/api/films")


class Footage(BaseModel):
    path: UserPath


class NewScript(BaseModel):
    path: UserPath
    column: str | None = None
    subtitles: UserPath | None = None
    transcribe: bool = False


@router.get("")
def films(desk: TheDesk) -> Answer:
    records = []
    for listed in films_in(desk.library):
        record = {"id": listed.id, "name": printable(listed.path.name), "path": str(listed.path)}
        with suppress(FilmError):
            record |= _film_record(listed.entry())
        records.append(record | {"state": listed.state, "indexed": listed.indexed})
    return Answer({"library": str(desk.library.path), "films": records})


@router.get("/names")
def names(desk: TheDesk) -> Answer:
    return Answer([(each.id, printable(each.path.name)) for each in films_in(desk.library) if each.present])


@router.post("")
def add(desk: TheDesk, footage: Footage) -> Record:
    def index() -> None:
        reelmatch.index(footage.path, match_cuts=False, library=desk.library)

    return desk.jobs.start(f"Adding {footage.path.name}", index)


@router.get("/{film_id}")
def film(desk: TheDesk, film_id: str) -> Answer:
    """`ticks` are the lengths of the frames in runs, as [length, count]: one run at a steady rate."""
    entry = desk.entry(film_id)
    film, steps = entry.film, np.diff(entry.film.clock.ticks)
    starts = np.flatnonzero(np.diff(steps, prepend=-1))
    runs = np.column_stack([steps[starts], np.diff(starts, append=len(steps))])
    source = Source.of(film)
    clock = {"ticks": runs.tolist(), "tick": float(film.clock.time_base), "rate": float(film.rate)}
    labels = {"base": source.timecode.base, "dropFrame": source.timecode.drop_frame, "first": source.start}
    return Answer(_film_record(entry) | {"clock": clock | labels})


@router.post("/{film_id}/shots")
def shots(desk: TheDesk, film_id: str) -> Record:
    entry = desk.entry(film_id)
    return desk.jobs.start("Finding shots", lambda: detection_of(entry).edges.tolist())


@router.post("/{film_id}/scripts")
def add_script(desk: TheDesk, film_id: str, new: NewScript) -> Record:
    entry, script = desk.entry(film_id), ScriptFile(**dict(new))
    reelmatch.read_script(script.path, column=script.column)  # A bad one is refused while its dialog is open.
    with desk.deciding():
        remember_script(desk.library, entry.id, script)
    return {"id": script.id}


@router.delete("/{film_id}/scripts/{script_id}")
def remove_script(desk: TheDesk, film_id: str, script_id: str) -> Record:
    with desk.deciding():
        forget_script(desk.library, film_id, script_id)
    return {}


def paths_of(desk: Desk, film_ids: list[str]) -> list[str]:
    """The files of those films or, for none, of every film that is where the library last saw it."""
    paths = [desk.entry(film_id).film.path for film_id in film_ids]
    paths = paths or [listed.path for listed in films_in(desk.library) if listed.present]
    if not paths:
        raise FilmError("The library has no films yet. Add some footage first.")
    return list(map(str, paths))


def _film_record(entry: Entry) -> Record:
    film, scripts = entry.film, scripts_of(entry.library, entry.id)
    return {
        "id": entry.id,
        "name": printable(film.path.name),
        "path": str(film.path),
        "frames": film.clock.num_frames,
        "seconds": float(film.clock.duration),
        "rate": format_rate(film.rate),
        "width": film.width,
        "height": film.height,
        "scripts": [{"id": key, "name": printable(script.path.name)} for key, script in scripts.items()],
    }
