"""Pictures and sound of the library's films, always by id and never by path."""

from fractions import Fraction
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field
from starlette.responses import FileResponse

import reelmatch
from reelmatch.errors import ReelmatchError
from reelmatch.library.proxies import make_proxy, playable, proxy_path
from reelmatch.library.thumbnails import still, thumbnail
from reelmatch.page.desk import TheDesk
from reelmatch.page.wire import Record, Stretch
from reelmatch.results.rough_cut import CoveredLine, RoughCut
from reelmatch.script.lines import Line, Script

router = APIRouter()

LONGEST_EXCERPT_SECONDS = 120


class Wish(BaseModel):
    proxy: bool = False
    """The browser has failed on the film itself."""


class Excerpt(BaseModel):
    stretches: Annotated[list[Stretch], Field(min_length=1, max_length=100)]


@router.post("/api/films/{film_id}/source")
def source(desk: TheDesk, film_id: str, wish: Wish) -> Record:
    entry = desk.entry(film_id)

    def prepare() -> Record:
        ready = None if wish.proxy else playable(entry)
        path, offset = ready or (make_proxy(entry), Fraction(0))
        copy = "film" if path == entry.film.path else "proxy"
        return {"url": f"/media/{desk.keys.media}/{entry.id}/{copy}", "offset": float(offset), "copy": copy}

    return desk.jobs.start("Preparing to play", prepare)


@router.get("/media/{key}/{film_id}/{copy}")
def stream(desk: TheDesk, film_id: str, copy: Literal["film", "proxy"]) -> FileResponse:
    entry = desk.entry(film_id)
    path = entry.film.path if copy == "film" else proxy_path(entry)
    if not path.exists():
        raise HTTPException(404, "This film has no proxy.")
    return FileResponse(path, media_type="video/mp4")


@router.get("/api/films/{film_id}/frames/{frame}")
def picture(desk: TheDesk, film_id: str, frame: int, large: bool = False) -> Response:
    entry = desk.entry(film_id)
    if not 0 <= frame < entry.film.clock.num_frames:
        raise HTTPException(404, f"The film has no frame {frame}.")
    return Response((still if large else thumbnail)(entry, frame), media_type="image/jpeg")


@router.post("/api/excerpt")
def excerpt(desk: TheDesk, wanted: Excerpt) -> Response:
    """Stretches end to end in one file: the only way that a browser plays across a cut with no gap."""
    clips = tuple(stretch.of(desk) for stretch in wanted.stretches)
    if sum(clip.span.duration for clip in clips) > LONGEST_EXCERPT_SECONDS:
        raise ReelmatchError(
            f"The page plays up to {LONGEST_EXCERPT_SECONDS} s here. Export an MP4 for more."
        )
    wordless, file = Line(""), desk.scratch_file(".mp4")
    try:
        reelmatch.write(RoughCut(Script((wordless,)), (CoveredLine(wordless, Fraction(0), clips),)), file)
        return Response(file.read_bytes(), media_type="video/mp4")
    finally:
        file.unlink(missing_ok=True)
