"""What one run of the server holds between requests. All of it can be lost: decisions are in the library."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request

from reelmatch.library.catalogue import entry_of
from reelmatch.library.films import Entry
from reelmatch.library.store import Library
from reelmatch.page.guard import Keys
from reelmatch.page.work import Jobs

MOST_HELD = 12
"""Of each type of result. An open alignment holds its film's features in memory."""

Held = TypeVar("Held")


class Desk:
    def __init__(self, library: Library, scratch: Path) -> None:
        self.library, self.keys, self.jobs = library, Keys(), Jobs()
        self.scratch = scratch
        """A folder that only this user can read, removed when the server stops."""
        self.revision = 0
        """Rises with each decision, which tells other tabs to catch up."""
        self._deciding, self._holding = threading.Lock(), threading.Lock()
        self._held: dict[type, OrderedDict[str, Any]] = {}

    def entry(self, film_id: str) -> Entry:
        return entry_of(self.library, film_id)

    @contextmanager
    def deciding(self) -> Iterator[None]:
        """Round the check that a tab knows the latest decision, and the storing of its new one."""
        with self._deciding:
            yield
            self.revision += 1

    def hold(self, thing: object, name: str | None = None) -> str:
        """Keep a result for later requests, under the name that is returned. The least used are let go."""
        name = name or secrets.token_hex(8)
        with self._holding:
            things = self._held.setdefault(type(thing), OrderedDict())
            things[name] = thing
            if len(things) > MOST_HELD:
                things.popitem(last=False)
        return name

    def find(self, kind: type[Held], name: str) -> Held | None:
        with self._holding:
            things = self._held.get(kind, OrderedDict())
            if name in things:
                things.move_to_end(name)
            return things.get(name)

    def held(self, kind: type[Held], name: str) -> Held:
        thing = self.find(kind, name)
        if thing is None:
            raise HTTPException(410, "Newer results have taken this one's place. Reload the page.")
        return thing

    def scratch_file(self, suffix: str) -> Path:
        return self.scratch / f"{secrets.token_hex(8)}{suffix}"


def changed_elsewhere(what: str) -> HTTPException:
    return HTTPException(409, f"Not saved: {what} was changed in another tab. This one is up to date now.")


async def _desk_of(request: Request) -> Desk:
    return request.app.state.desk


TheDesk = Annotated[Desk, Depends(_desk_of)]
