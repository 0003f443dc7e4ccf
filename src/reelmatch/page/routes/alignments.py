"""An open alignment: its lines, changes to its pins, and its similarity matrix."""

import itertools
import threading
from contextlib import suppress
from typing import Annotated, NoReturn

import numpy as np
from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, NonNegativeInt

import reelmatch
from reelmatch.errors import ReelmatchError
from reelmatch.export.wording import remarks_on
from reelmatch.jobs.align import Aligning
from reelmatch.library.pins import Pin
from reelmatch.library.scripts import latest_script, make_latest, scripts_of
from reelmatch.library.shots import detection_of
from reelmatch.page.desk import Desk, TheDesk, changed_elsewhere
from reelmatch.page.wire import Answer, Record, span_of
from reelmatch.page.work import CancelledError
from reelmatch.progress import reporting_to
from reelmatch.results.alignment import AlignedLine
from reelmatch.time import Span

router = APIRouter(prefix="/api")

MATRIX_COLUMNS = 1024
MOST_MATRIX_ROWS = 400

Frames = list[tuple[NonNegativeInt, NonNegativeInt]]

_opening: dict[str, threading.Lock] = {}
_versions = itertools.count(1)
"""One count for all, so that a tab's version still holds if its alignment is let go and opened again."""


class Sitting:
    """An `Aligning` that several tabs share. Each is sent only the lines that changed since it last asked."""

    def __init__(self, aligning: Aligning) -> None:
        self.aligning, self.lock = aligning, threading.RLock()
        self.alignment, self.version = aligning.result(), next(_versions)
        self._changed_in = [self.version] * len(self.alignment.lines)

    def changes(self, since: int) -> Record:
        with self.lock:
            before, self.alignment = self.alignment.lines, self.aligning.result()
            self.version = next(_versions)
            for index, (old, new) in enumerate(zip(before, self.alignment.lines, strict=True)):
                if old is not new and old != new:
                    self._changed_in[index] = self.version
            lines = enumerate(zip(self.alignment.lines, self._changed_in, strict=True))
            placed = {index: self._placement(line) for index, (line, version) in lines if version > since}
            return {"version": self.version, "placed": placed, "dropped": self.alignment.dropped_scenes}

    def _placement(self, line: AlignedLine) -> Record:
        return {
            "spans": self._frames(line.spans),
            "nextBest": None if line.next_best is None else self._frames(line.next_best),
            "confidence": line.confidence,
            "remarks": remarks_on(line),
        }

    def _frames(self, spans: tuple[Span, ...]) -> list[list[int]]:
        # Spans are on frame edges, so this is exact, and many times quicker than `Clock.nearest_edge`.
        clock = self.alignment.film.clock
        per_second = float(1 / clock.time_base)
        ticks = [[round(float(time) * per_second) for time in (span.start, span.end)] for span in spans]
        return clock.ticks.searchsorted(ticks).tolist() if ticks else []

    def pin_of(self, frames: Frames | None) -> Pin | None:
        return None if frames is None else tuple(span_of(self.alignment.film, *each) for each in frames[:1])


class PinChange(BaseModel):
    """None is no pin, and an empty list pins the line as not shown."""

    line: NonNegativeInt
    was: Frames | None
    to: Frames | None
    since: int


@router.post("/films/{film_id}/scripts/{script_id}/alignment")
def open_alignment(desk: TheDesk, film_id: str, script_id: str) -> Record:
    return desk.jobs.start("Aligning", lambda: _opened(desk, film_id, script_id))


def open_latest(desk: Desk) -> None:
    """Get the last script ready while the browser starts, unless that needs long work."""

    def refuse(label: str, total: float | None) -> NoReturn:
        raise CancelledError

    with suppress(ReelmatchError, CancelledError), reporting_to(refuse):
        if latest := latest_script(desk.library):
            _sitting(desk, *latest)


def _sitting(desk: Desk, film_id: str, script_id: str) -> tuple[str, Sitting]:
    """And its name, which changes when the script or the shots do."""
    entry, file = desk.entry(film_id), scripts_of(desk.library, film_id).get(script_id)
    if file is None:
        raise ReelmatchError("That script is no longer listed for this film. Add it again.")
    script = reelmatch.read_script(file.path, column=file.column)
    name = f"{hash((entry.id, entry.film.path, file, script, detection_of(entry).edges.tobytes())):x}"
    with _opening.setdefault(name, threading.Lock()):
        sitting = desk.find(Sitting, name)
        if sitting is None:
            sitting = Sitting(Aligning(entry, script, subtitles=file.subtitles, transcribe=file.transcribe))
        return desk.hold(sitting, name), sitting


def _opened(desk: Desk, film_id: str, script_id: str) -> Record:
    name, sitting = _sitting(desk, film_id, script_id)
    make_latest(desk.library, film_id, script_id)
    script = sitting.alignment.script
    return sitting.changes(0) | {
        "id": name,
        "lines": [{"text": line.text, "kind": line.kind, "speaker": line.speaker} for line in script.lines],
        "wrongFilm": sitting.alignment.wrong_film,
        "hasMatrix": sitting.alignment.evidence is not None,
    }


@router.get("/alignments/{name}")
def catch_up(desk: TheDesk, name: str, since: int) -> Answer:
    return Answer(desk.held(Sitting, name).changes(since))


@router.post("/alignments/{name}/pins")
def change_pin(desk: TheDesk, name: str, change: PinChange) -> Answer:
    sitting = desk.held(Sitting, name)
    with desk.deciding():
        if sitting.aligning.pins.read().get(change.line) != sitting.pin_of(change.was):
            raise changed_elsewhere(f"line {change.line + 1}")
        sitting.aligning.change_pins({change.line: sitting.pin_of(change.to)})
    return Answer(sitting.changes(change.since))


@router.get("/alignments/{name}/matrix")
def matrix(
    desk: TheDesk,
    name: str,
    first: Annotated[int, Query(ge=0)],
    rows: Annotated[int, Query(ge=1, le=MOST_MATRIX_ROWS)],
    start: int,
    end: int,
) -> Response:
    """A byte for each line and each of 1,024 even steps from frame `start` to `end`: 255 is most alike."""
    evidence = desk.held(Sitting, name).alignment.evidence
    if (
        evidence is None
        or first >= len(evidence.similarity)
        or not 0 <= start < end <= evidence.clip_edges[-1]
    ):
        raise HTTPException(404, "The similarity matrix has no such part.")
    steps = np.linspace(start, end, MATRIX_COLUMNS, endpoint=False)
    clips = np.searchsorted(evidence.clip_edges, steps, side="right") - 1
    last = np.searchsorted(evidence.clip_edges, end)
    cells = np.maximum.reduceat(evidence.similarity[first : first + rows, :last], clips, axis=1)
    low, high = np.percentile(cells, [30, 99.7])
    levels = np.clip((cells - low) / max(high - low, 1e-9), 0, 1) * 255
    return Response(levels.astype(np.uint8).tobytes(), media_type="application/octet-stream")
