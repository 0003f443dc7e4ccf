"""Pins, stored against film time and the line's words, so that they outlive re-indexing and edits."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from reelmatch.library.films import Entry
from reelmatch.time import Span

PIN = "pin"
CONTEXT = (-2, -1, 1, 2)
"""The neighbours that are stored with a pin, to tell lines with the same words apart."""
TELLING_BYTES = 20
"""A shorter line, such as "Yes.", may be in any script: in another file, its neighbours must agree."""

Pin = tuple[Span, ...]
"""One span, or none for a line that the film does not show."""


class ScriptPins:
    """The pins of one script's lines, counted from 0, in one film. `source` names the script's file."""

    def __init__(self, entry: Entry, texts: Sequence[str], source: str = "") -> None:
        self._entry, self._source = entry, source
        self._words = ["".join(filter(str.isalnum, text.casefold())) or text for text in texts]
        self._lines_saying = defaultdict(list)
        for line, words in enumerate(self._words):
            self._lines_saying[words].append(line)

    def read(self) -> dict[int, Pin]:
        return {
            line: tuple(Span(Fraction(start), Fraction(end)) for start, end in stored["spans"])
            for line, _, stored in self._found()
        }

    def change(self, changes: Mapping[int, Pin | None]) -> None:
        """Set pins, or with None take them back: all or none, and on disk when this returns."""
        rows: dict[str, Any] = {key: None for line, key, _ in self._found() if line in changes}
        for line, spans in changes.items():
            if spans is not None:
                place = {
                    "words": self._words[line],
                    "context": self._context(line),
                    "repeat": self._lines_saying[self._words[line]].index(line),
                    "repeats": len(self._lines_saying[self._words[line]]),
                    "source": self._source,
                }
                key = hashlib.sha256(json.dumps(place).encode()).hexdigest()
                rows[key] = place | {"spans": [[str(span.start), str(span.end)] for span in spans]}
        self._entry.library.decide(self._entry.id, PIN, rows)

    def _context(self, line: int) -> list[str]:
        return [self._words[line + step] if 0 <= line + step < len(self._words) else "" for step in CONTEXT]

    def _found(self) -> list[tuple[int, str, dict[str, Any]]]:
        """Each stored pin that has a line here, with its key. The best fits come last."""
        found = []
        for key, stored in self._entry.library.decisions(self._entry.id, PIN).items():
            lines = self._lines_saying.get(stored["words"], [])
            fits = [
                (self._agreement(line, stored["context"]), repeat == stored["repeat"], line)
                for repeat, line in enumerate(lines)
            ]
            ours = stored["source"] == self._source
            telling = len(stored["words"].encode(errors="replace")) >= TELLING_BYTES
            as_many = len(lines) == stored["repeats"]
            if fits and ((as_many and (ours or telling)) or max(fits)[0] >= 2):
                found.append((max(fits), key, stored))
        return [(fit[-1], key, stored) for fit, key, stored in sorted(found, key=lambda each: each[:2])]

    def _agreement(self, line: int, context: list[str]) -> int:
        """A stored neighbour counts 1 if it is still near the line, and 2 if it is in the same place."""
        here = self._context(line)
        return sum(
            (words in here) + (words == now) for words, now in zip(context, here, strict=True) if words
        )
