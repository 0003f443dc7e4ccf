"""The names in a folder. A browser never says where a chosen file is, so the page has its own picker."""

import os
from pathlib import Path

from fastapi import APIRouter
from pydantic import BaseModel

from reelmatch.errors import ReelmatchError
from reelmatch.media.folders import VIDEO_NAME
from reelmatch.page.wire import Answer, UserPath

router = APIRouter(prefix="/api")

MOST_NAMES = 2000


class Place(BaseModel):
    path: UserPath | None = None


@router.post("/folder")
def listing(place: Place) -> Answer:
    folder = place.path or Path.cwd()
    try:
        folder = folder if folder.is_dir() else folder.parent
        with os.scandir(folder) as found:
            items = [_item(item) for item in found if not item.name.startswith(".")]
    except OSError as error:
        raise ReelmatchError(f"Cannot open {folder}: {error.strerror}.") from error
    items.sort(key=lambda item: (item["type"] != "folder", item["name"].casefold()))
    where = {"path": str(folder), "parent": str(folder.parent)}
    return Answer(where | {"items": items[:MOST_NAMES], "more": max(len(items) - MOST_NAMES, 0)})


def _item(item: os.DirEntry[str]) -> dict[str, str]:
    is_folder = os.path.isdir(item.path)  # noqa: PTH112  (it never raises)
    kind = "folder" if is_folder else "film" if VIDEO_NAME.fullmatch(item.name) else "other"
    return {"name": item.name, "path": item.path, "type": kind}
