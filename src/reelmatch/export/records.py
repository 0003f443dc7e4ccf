"""Any result as plain data, and as JSON."""

import json
import re
from typing import Any

from reelmatch.export.edit import Result
from reelmatch.media.film import Film
from reelmatch.results.alignment import AlignedLine, Alignment
from reelmatch.results.match_cuts import MatchCut, MatchCuts, Side
from reelmatch.results.rough_cut import CoveredLine, RoughCut
from reelmatch.results.search import Hit, Hits
from reelmatch.results.shots import ShotList
from reelmatch.script.lines import Line, Script
from reelmatch.time import Span

Record = dict[str, Any]


def render(result: Result) -> str:
    text = json.dumps(record_of(result), indent=2, ensure_ascii=False)
    # A file name that is not UTF-8 holds lone surrogates, which only an escape can carry.
    return re.sub(r"[\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):x}", text) + "\n"


def record_of(result: Result) -> Record:
    """What `-o FILE.json` holds. Times are seconds from the film's first frame; ends are exclusive."""
    match result:
        case ShotList(film=film):
            return _film(film) | {"shots": [_span(film, shot.span) for shot in result.shots]}
        case Alignment(film=film):
            return _film(film) | {
                "script": _script(result.script),
                "method": result.method,
                "wrong_film": bool(result.wrong_film),
                "dropped_scenes": list(result.dropped_scenes),
                "lines": [_aligned_line(film, line) for line in result.lines],
            }
        case MatchCuts():
            return {"kind": result.kind, "reason": result.reason, "pairs": [*map(_pair, result.pairs)]}
        case Hits():
            return {"query": result.query, "hits": [*map(_hit, result.hits)]}
        case RoughCut():
            return {"script": _script(result.script), "lines": [*map(_covered_line, result.lines)]}


def _film(film: Film) -> Record:
    return {
        "film": str(film.path),
        "rate": str(film.rate),
        "num_frames": film.clock.num_frames,
        "duration": float(film.clock.duration),
        "start_timecode": film.start_timecode,
    }


def _script(script: Script) -> str | None:
    return str(script.path) if script.path else None


def _span(film: Film, span: Span) -> Record:
    return {
        "start_frame": film.clock.nearest_edge(span.start),
        "end_frame": film.clock.nearest_edge(span.end),
        "start": float(span.start),
        "end": float(span.end),
    }


def _line(line: Line) -> Record:
    return {"text": line.text, "kind": str(line.kind), "speaker": line.speaker, "scene": line.scene}


def _aligned_line(film: Film, line: AlignedLine) -> Record:
    return _line(line.line) | {
        "spans": [_span(film, span) for span in line.spans],
        "confidence": _score(line.confidence),
        "doubtful": bool(line.doubtful),
        "next_best": None if line.next_best is None else [_span(film, span) for span in line.next_best],
        "pinned": bool(line.pinned),
        "moved": bool(line.moved),
        "cue": _span(film, line.cue) if line.cue else None,
        "too_long": bool(line.too_long),
    }


def _pair(pair: MatchCut) -> Record:
    return {
        "score": _score(pair.score),
        "why": pair.why,
        "from": _side(pair.outgoing),
        "to": _side(pair.incoming),
    }


def _side(side: Side) -> Record:
    cut = {"cut": float(side.cut), "cut_frame": side.film.clock.nearest_edge(side.cut)}
    return {"film": str(side.film.path)} | _span(side.film, side.shot) | cut


def _hit(hit: Hit) -> Record:
    found = {} if hit.moment is None else {"moment": float(hit.moment), "folded": hit.folded}
    return {"film": str(hit.film.path)} | _span(hit.film, hit.span) | {"score": _score(hit.score)} | found


def _covered_line(line: CoveredLine) -> Record:
    return _line(line.line) | {
        "pause": float(line.pause),
        "duration": float(line.duration),
        "clips": [*map(_hit, line.clips)],
        "runners_up": [*map(_hit, line.runners_up)],
    }


def _score(score: float) -> float:
    return round(float(score), 6)
