"""An editor's swaps in a rough cut. The library keeps them, and they are made again on each new assembly."""

import hashlib
import json
from fractions import Fraction
from typing import Any

from reelmatch.library.films import add_film
from reelmatch.library.store import Library
from reelmatch.results.rough_cut import RoughCut
from reelmatch.results.search import Hit

SWAP = "swap"


class Swaps:
    """The swaps of one script file. One lapses while its line is reworded, or its shot is no runner-up."""

    def __init__(self, library: Library, assembled: RoughCut) -> None:
        self._library, self._assembled = library, assembled
        self._script = str(assembled.script.path)

    def current(self) -> RoughCut:
        cut = self._assembled
        for _, film_id, swap in self._stored():
            same = [index for index, line in enumerate(cut.lines) if line.line.text == swap["words"]]
            for index in same[swap["repeat"] :][:1]:
                line, moment = cut.lines[index], Fraction(swap["moment"])
                fits = [self._shows(hit, film_id, moment) for hit in line.runners_up]
                if any(fits) and swap["clip"] < max(len(line.clips), 1):
                    cut = cut.swapped(index, swap["clip"], fits.index(True))
        return cut

    def stamp(self) -> str:
        """Changes whenever the stored swaps do."""
        return hashlib.sha256(json.dumps(self._stored()).encode()).hexdigest()[:16]

    def swap(self, line: int, clip: int, runner_up: int) -> None:
        """As `RoughCut.swapped` on the current cut. On disk when this returns."""
        cut = self.current()
        cut.swapped(line, clip, runner_up)  # Refuses numbers that name nothing.
        hit, words = cut.lines[line].runners_up[runner_up], cut.lines[line].line.text
        swap = {
            "words": words,
            "repeat": sum(earlier.line.text == words for earlier in cut.lines[:line]),
            "clip": clip,
            "moment": str((hit.span.start + hit.span.end) / 2),
        }
        step = max((step for step, _, _ in self._stored()), default=0) + 1
        self._library.decide(add_film(self._library, hit.film.path).id, SWAP, {self._key(step): swap})

    def take_back(self) -> None:
        """Undo the latest swap."""
        for step, film_id, _ in self._stored()[-1:]:
            self._library.decide(film_id, SWAP, {self._key(step): None})

    def _key(self, step: int) -> str:
        return json.dumps([self._script, step])

    def _shows(self, hit: Hit, film_id: str, moment: Fraction) -> bool:
        return (
            hit.span.start <= moment < hit.span.end and add_film(self._library, hit.film.path).id == film_id
        )

    def _stored(self) -> list[tuple[int, str, dict[str, Any]]]:
        """Each swap's step, the film that it brought in, and its details, oldest first."""
        rows = self._library.query("SELECT key, film, value FROM decisions WHERE kind = ?", SWAP)
        swaps = ((*json.loads(key), film_id, json.loads(value)) for key, film_id, value in rows)
        return sorted((swap[1:] for swap in swaps if swap[0] == self._script), key=lambda swap: swap[:2])
