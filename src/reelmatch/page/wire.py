"""The JSON between page and server. Films go by id, and times by frame number, so that both stay exact."""

import json
import os
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, NonNegativeInt, PlainValidator
from starlette.responses import JSONResponse

from reelmatch.errors import FilmError, ReelmatchError
from reelmatch.export.wording import name_of
from reelmatch.library.films import Entry, add_film
from reelmatch.library.labels import Candidate, FilmSpan
from reelmatch.library.verdicts import Proposal, Verdict, key_of
from reelmatch.media.film import Film
from reelmatch.page.desk import Desk
from reelmatch.results.search import Hit
from reelmatch.time import Span

Record = dict[str, Any]


class Answer(JSONResponse):
    """Escapes all but ASCII, so that a file name that is not UTF-8 survives the trip there and back."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


def _path(text: object) -> Path:
    if not isinstance(text, str) or not text or b"\0" in os.fsencode(text):
        raise ValueError("give the path of a file or folder")
    return Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111  (Path's raise on "~x")


UserPath = Annotated[Path, PlainValidator(_path)]


def frames_of(film: Film, span: Span) -> list[int]:
    return [film.clock.nearest_edge(span.start), film.clock.nearest_edge(span.end)]


def span_of(film: Film, start: int, end: int) -> Span:
    if not 0 <= start < end <= film.clock.num_frames:
        raise ReelmatchError(
            f"Frames {start} to {end} are not in {name_of(film)}, which has {film.clock.num_frames}."
        )
    return film.clock.span(start, end)


class Stretch(BaseModel):
    film: str
    start: NonNegativeInt
    end: NonNegativeInt

    def of(self, desk: Desk) -> Hit:
        film = desk.entry(self.film).film
        return Hit(film, span_of(film, self.start, self.end), 0)


def stretch_record(entry: Entry, span: Span) -> Record:
    start, end = frames_of(entry.film, span)
    facts = {"name": name_of(entry.film), "rate": float(entry.film.rate), "seconds": float(span.duration)}
    return {"film": entry.id, "start": start, "end": end, "time": float(span.start), **facts}


class HitRecords:
    """Looks each film up once."""

    def __init__(self, desk: Desk) -> None:
        self._entry = cache(lambda path: add_film(desk.library, path))

    def of(self, hits: tuple[Hit, ...]) -> list[Record]:
        return list(map(self._record, hits))

    def _record(self, hit: Hit) -> Record:
        span = hit.span
        best, middle = hit.moment, (span.start + span.end) / 2
        moment = hit.film.clock.frame_at(
            best if best is not None and span.start <= best < span.end else middle
        )
        return stretch_record(self._entry(hit.film.path), span) | {
            "score": float(hit.score),
            "moment": moment,
        }


class PairSide(Stretch):
    cut: NonNegativeInt


class Pair(BaseModel):
    kind: str = Field(max_length=200)
    outgoing: PairSide
    incoming: PairSide
    score: float = Field(0, allow_inf_nan=False)
    why: str = Field("", max_length=2000)
    verdict: Verdict | None = None

    def proposal(self, desk: Desk) -> Proposal:
        leaving, entering = self.outgoing, self.incoming
        if not (leaving.start < leaving.cut <= leaving.end and entering.start <= entering.cut < entering.end):
            raise ReelmatchError("A cut must leave at least one frame of each shot.")
        first, second = leaving.of(desk), entering.of(desk)
        shots = FilmSpan(leaving.film, first.span), FilmSpan(entering.film, second.span)
        cuts = first.film.clock.time_of(leaving.cut), second.film.clock.time_of(entering.cut)
        return Proposal(Candidate(self.kind, *shots), *cuts, self.score, self.why, self.verdict)


def pair_records(desk: Desk, proposals: list[Proposal]) -> list[Record]:
    """A pair is left out while one of its films is missing."""

    @cache
    def entry_if_present(film_id: str) -> Entry | None:
        try:
            return desk.entry(film_id)
        except FilmError:
            return None

    def side(shot: FilmSpan, cut: Fraction) -> Record | None:
        if (entry := entry_if_present(shot.film_id)) is None:
            return None
        return stretch_record(entry, shot.span) | {
            "cut": entry.film.clock.nearest_edge(cut),
            "time": float(cut),
        }

    records = [
        {
            "key": key_of(each.candidate),
            "kind": each.candidate.kind,
            "outgoing": side(each.candidate.outgoing, each.leave),
            "incoming": side(each.candidate.incoming, each.enter),
            "score": each.score,
            "why": each.why,
            "verdict": each.verdict,
        }
        for each in proposals
    ]
    return [record for record in records if record["outgoing"] and record["incoming"]]
