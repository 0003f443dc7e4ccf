"""Any result, in any format that the command writes, as a download."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask
from starlette.responses import FileResponse

import reelmatch
from reelmatch.errors import OutputError
from reelmatch.export.write import SUFFIXES
from reelmatch.jobs.selects import kept_cuts, reviewed
from reelmatch.jobs.swaps import Swaps
from reelmatch.page.desk import Desk, TheDesk
from reelmatch.page.routes.alignments import Sitting
from reelmatch.page.wire import Record
from reelmatch.results.alignment import Alignment
from reelmatch.results.match_cuts import MatchCuts
from reelmatch.results.search import Hits
from reelmatch.script.speaking import WORDS_PER_MINUTE

router = APIRouter(prefix="/api/exports")


class Order(BaseModel):
    what: Literal["shots", "alignment", "cuts", "kept", "hits", "rough cut"]
    id: str = ""
    suffix: str
    cues: bool = False
    words_per_minute: float = Field(WORDS_PER_MINUTE, ge=30, le=1000)


class Download:
    def __init__(self, path: Path) -> None:
        self.path = path


@router.post("")
def export(desk: TheDesk, order: Order) -> Record:
    if order.suffix not in SUFFIXES:
        raise OutputError(f"There is no such format. Use one of {', '.join(SUFFIXES)}.")
    result = _result(desk, order)

    def work() -> str:
        file = desk.scratch_file(order.suffix)
        reelmatch.write(result(), file)
        return desk.hold(Download(file))

    return desk.jobs.start("Exporting", work)


@router.get("/{name}")
def download(desk: TheDesk, name: str) -> FileResponse:
    file = desk.held(Download, name).path
    if not file.exists():
        raise OutputError("That export was fetched already. Export it again.")
    return FileResponse(file, media_type="application/octet-stream", background=BackgroundTask(file.unlink))


def _result(desk: Desk, order: Order) -> Callable[[], Any]:
    """Looks the result up now, and leaves any work on it to the function that is returned."""
    library = desk.library
    match order.what:
        case "shots":
            return partial(reelmatch.shots, desk.entry(order.id).film.path, library=library)
        case "alignment":
            return partial(_alignment, desk.held(Sitting, order.id), order)
        case "cuts":
            return partial(reviewed, desk.held(MatchCuts, order.id), library)
        case "kept":
            return partial(kept_cuts, library=library)
        case "hits":
            hits = desk.held(Hits, order.id)
            return lambda: hits
        case "rough cut":
            return desk.held(Swaps, order.id).current


def _alignment(sitting: Sitting, order: Order) -> Alignment:
    with sitting.lock:
        alignment = sitting.aligning.result()
    if order.cues:
        return sitting.aligning.with_cues(alignment, words_per_minute=order.words_per_minute)
    return alignment
