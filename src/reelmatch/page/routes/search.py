"""Shots by a sentence, by a picture, or by a frame of the library."""

import dataclasses

from fastapi import APIRouter
from pydantic import Base64Bytes, BaseModel

import reelmatch
from reelmatch.jobs.queries import Words
from reelmatch.library.thumbnails import still
from reelmatch.page.desk import Desk, TheDesk
from reelmatch.page.routes.films import paths_of
from reelmatch.page.wire import HitRecords, Record, Stretch
from reelmatch.results.search import Hits

router = APIRouter(prefix="/api")


class Question(BaseModel):
    words: str = ""
    picture: Base64Bytes | None = None
    like: Stretch | None = None
    """Search by its first frame."""
    films: list[str] = []
    top: int = 36


@router.post("/search")
def search(desk: TheDesk, question: Question) -> Record:
    def work() -> Record:
        hits = _hits(desk, question)
        return {"id": desk.hold(hits), "hits": HitRecords(desk).of(hits.hits)}

    return desk.jobs.start("Searching", work)


def _hits(desk: Desk, question: Question) -> Hits:
    footage = paths_of(desk, question.films) if question.films else None
    picture = question.picture
    if like := question.like:
        like.of(desk)  # Refuses frames that the film does not have.
        picture = still(desk.entry(like.film), like.start)
    if picture is None:
        return reelmatch.search(Words(question.words), footage, top=question.top, library=desk.library)
    file = desk.scratch_file("")
    try:
        file.write_bytes(picture)
        hits = reelmatch.search(file, footage, top=question.top, library=desk.library)
    finally:
        file.unlink(missing_ok=True)
    return dataclasses.replace(hits, query="a picture")
