"""Assembling a rough cut, and swapping its shots."""

from fastapi import APIRouter
from pydantic import BaseModel

import reelmatch
from reelmatch.jobs.swaps import Swaps
from reelmatch.page.desk import Desk, TheDesk, changed_elsewhere
from reelmatch.page.routes.films import paths_of
from reelmatch.page.wire import Answer, HitRecords, Record, UserPath
from reelmatch.script.speaking import WORDS_PER_MINUTE

router = APIRouter(prefix="/api/rough-cuts")


class Narration(BaseModel):
    path: UserPath
    column: str | None = None
    films: list[str] = []
    words_per_minute: float = WORDS_PER_MINUTE


class SwapChange(BaseModel):
    stamp: str
    """Of the cut that the tab shows."""
    swap: tuple[int, int, int] | None
    """The line, its clip and its runner-up. None takes the latest swap back."""


@router.post("")
def assemble(desk: TheDesk, narration: Narration) -> Record:
    def work() -> Record:
        cut = reelmatch.assemble(
            narration.path,
            paths_of(desk, narration.films),
            column=narration.column or None,
            words_per_minute=narration.words_per_minute,
            swaps=False,
            library=desk.library,
        )
        return _record(desk, desk.hold(Swaps(desk.library, cut)))

    return desk.jobs.start("Assembling", work)


@router.get("/{name}")
def catch_up(desk: TheDesk, name: str) -> Answer:
    return Answer(_record(desk, name))


@router.post("/{name}/swaps")
def change_swaps(desk: TheDesk, name: str, change: SwapChange) -> Answer:
    swaps = desk.held(Swaps, name)
    with desk.deciding():
        if swaps.stamp() != change.stamp:
            raise changed_elsewhere("the rough cut")
        if change.swap:
            swaps.swap(*change.swap)
        else:
            swaps.take_back()
    return Answer(_record(desk, name))


def _record(desk: Desk, name: str) -> Record:
    swaps, records = desk.held(Swaps, name), HitRecords(desk)
    stamp = swaps.stamp()  # Read first: a stamp that is too old is refused, but one that is too new is not.
    lines = [
        {
            "text": line.line.text,
            "seconds": float(line.duration),
            "gap": line.is_gap,
            "pause": float(line.pause),
            "clips": records.of(line.clips),
            "runnersUp": records.of(line.runners_up),
        }
        for line in swaps.current().lines
    ]
    return {"id": name, "stamp": stamp, "lines": lines}
