"""The routes and the page's own files, behind the guard."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from reelmatch.errors import ReelmatchError
from reelmatch.page.desk import Desk
from reelmatch.page.guard import Guard
from reelmatch.page.routes import (
    activity,
    alignments,
    cuts,
    exports,
    films,
    folders,
    labelling,
    media,
    rough_cuts,
    search,
)
from reelmatch.page.wire import Answer

ROUTERS = [
    routes.router
    for routes in (activity, alignments, cuts, exports, films, folders, labelling, media, rough_cuts, search)
]
STATIC = Path(__file__).with_name("static")
# Not left to the system's table: on Windows that often calls a script plain text, and browsers refuse it.
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def app_for(desk: Desk) -> ASGIApp:
    app = FastAPI(openapi_url=None, default_response_class=Answer)
    app.state.desk = desk
    for router in ROUTERS:
        app.include_router(router)

    files = {
        file.relative_to(STATIC).as_posix(): (file.read_bytes(), media_type)
        for suffix, media_type in MEDIA_TYPES.items()
        for file in STATIC.rglob(f"*{suffix}")
    }

    @app.get("/")
    @app.get("/static/{name:path}")
    async def own_file(name: str = "index.html") -> Response:
        if name not in files:
            raise HTTPException(404)
        content, media_type = files[name]
        return Response(content, media_type=media_type)

    @app.exception_handler(ReelmatchError)
    async def mistake(_: Request, error: ReelmatchError) -> Answer:
        return Answer({"error": str(error)}, 400)

    @app.exception_handler(HTTPException)
    async def refusal(_: Request, error: HTTPException) -> Answer:
        return Answer({"error": error.detail}, error.status_code)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Answer:
        fault = error.errors()[0]
        return Answer({"error": f"{fault['loc'][-1]}: {fault['msg']}."}, 422)

    return Guard(app, desk.keys)
