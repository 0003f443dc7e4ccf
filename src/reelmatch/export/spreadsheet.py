"""CSV: one row for each shot, span of a line, match cut, hit or clip."""

import csv
import io
from collections.abc import Iterator
from fractions import Fraction

from reelmatch.export.edit import Result
from reelmatch.export.timeline import Source
from reelmatch.export.wording import printable, remarks_on
from reelmatch.media.film import Film
from reelmatch.results.alignment import Alignment
from reelmatch.results.match_cuts import MatchCuts, Side
from reelmatch.results.rough_cut import RoughCut
from reelmatch.results.search import Hits
from reelmatch.results.shots import ShotList
from reelmatch.time import Span

SPAN = ("start_frame", "end_frame", "start", "end", "start_timecode", "end_timecode")
SIDE = ("film", *SPAN, "cut_frame", "cut", "cut_timecode")

Row = list[str | int | float]


def render(result: Result) -> str:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    text = io.StringIO()
    text.write("\ufeff")
    csv.writer(text).writerows([*map(_cell, row)] for row in _rows(result))
    return text.getvalue()


def _rows(result: Result) -> Iterator[Row]:
    match result:
        case ShotList(film=film):
            yield ["shot", *SPAN]
            for number, shot in enumerate(result.shots, 1):
                yield [number, *_span(film, shot.span)]
        case Alignment(film=film):
            yield ["line", "text", "kind", "speaker", *SPAN, "confidence", "remarks", "cue_start", "cue_end"]
            for number, line in enumerate(result.lines, 1):
                words = [line.text, str(line.line.kind), line.line.speaker or ""]
                cue: Row = [float(line.cue.start), float(line.cue.end)] if line.cue else ["", ""]
                for span in [_span(film, span) for span in line.spans] or [_blank(SPAN)]:
                    yield [number, *words, *span, float(line.confidence), ", ".join(remarks_on(line)), *cue]
        case MatchCuts():
            yield ["rank", "score", "why", *(f"{side}_{name}" for side in ("from", "to") for name in SIDE)]
            for rank, pair in enumerate(result.pairs, 1):
                yield [rank, float(pair.score), pair.why, *_side(pair.outgoing), *_side(pair.incoming)]
        case Hits():
            yield ["rank", "score", "film", *SPAN]
            for rank, hit in enumerate(result.hits, 1):
                yield [rank, float(hit.score), str(hit.film.path), *_span(hit.film, hit.span)]
        case RoughCut():
            clip_columns = ("score", "film", *SPAN)
            yield ["line", "text", "duration", *clip_columns]
            for number, covered in enumerate(result.lines, 1):
                clips: list[Row] = [
                    [float(clip.score), str(clip.film.path), *_span(clip.film, clip.span)]
                    for clip in covered.clips
                ]
                for clip in clips or [_blank(clip_columns)]:
                    yield [number, covered.line.text, float(covered.duration), *clip]


def _moment(film: Film, time: Fraction) -> Row:
    return [film.clock.nearest_edge(time), float(time), Source.of(film).label(time)]


def _span(film: Film, span: Span) -> Row:
    return [
        cell for pair in zip(_moment(film, span.start), _moment(film, span.end), strict=True) for cell in pair
    ]


def _side(side: Side) -> Row:
    return [str(side.film.path), *_span(side.film, side.shot), *_moment(side.film, side.cut)]


def _blank(columns: tuple[str, ...]) -> Row:
    return [""] * len(columns)


def _cell(value: str | int | float) -> str | int | float:
    if not isinstance(value, str):
        return round(value, 6)
    # A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
    text = "\n".join(map(printable, value.replace("\t", " ").splitlines()))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
