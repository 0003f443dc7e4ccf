"""Any result as a person reads it: a title, notices and numbered entries. All of its text is plain."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from reelmatch.export.edit import Result
from reelmatch.export.wording import counted, format_span, name_of, plain, remarks_on, wording_of
from reelmatch.media.film import Film
from reelmatch.results.alignment import AlignedLine, Alignment
from reelmatch.results.match_cuts import MatchCut, MatchCuts, Side
from reelmatch.results.rough_cut import CoveredLine, RoughCut
from reelmatch.results.search import Hit, Hits
from reelmatch.results.shots import Shot, ShotList
from reelmatch.time import Span, format_time
from reelmatch.timecode import format_rate

STILLS_OF_A_LINE = 3


@dataclass(frozen=True)
class Still:
    """A frame that shows an entry."""

    film: Film
    frame: int
    caption: str = ""
    side: Side | None = None
    """The side of a match cut whose silhouette and flow are drawn over the frame."""


@dataclass(frozen=True)
class Entry:
    cells: tuple[str, ...]
    """One for each of the listing's `columns`."""
    text: str
    detail: str
    """`remarks` and `cells` in a phrase, to go with the stills."""
    stills: tuple[Still, ...]
    remarks: tuple[str, ...] = ()
    doubtful: bool = False
    extents: tuple[tuple[float, float], ...] = ()
    """Where an aligned line's spans start and end, in fractions of the film."""


@dataclass(frozen=True)
class Listing:
    title: str
    summary: str
    columns: tuple[str, ...]
    text_column: str
    entries: tuple[Entry, ...]
    notices: tuple[str, ...] = ()
    stills_across: int = 1
    """The most stills that an entry has: 1 for a shot, 2 for a match cut, more for a line."""


def listing_of(result: Result) -> Listing:
    match result:
        case ShotList(film=film):
            return Listing(
                f"Shots of {name_of(film)}",
                f"{counted(len(result.shots), 'shot')} in {format_time(film.clock.duration)}, "
                f"at {format_rate(film.rate)} frames a second",
                ("start", "end", "frames", "seconds"),
                "",
                tuple(_shot(film, shot) for shot in result.shots),
            )
        case Alignment(film=film, lines=lines):
            placed, doubtful = sum(bool(line.spans) for line in lines), sum(line.doubtful for line in lines)
            return Listing(
                f"Lines of {name_of(film)}",
                f"{counted(len(lines), 'line')}: {placed} placed, {doubtful} doubtful",
                ("where", "confidence"),
                "line",
                tuple(_aligned_line(film, line) for line in lines),
                _alignment_notices(result),
                STILLS_OF_A_LINE,
            )
        case MatchCuts(pairs=pairs):
            order = ", best first" if all(a.score >= b.score for a, b in pairwise(pairs)) else ""
            return Listing(
                f"Match cuts ({plain(result.kind)})",
                counted(len(pairs), "pair") + order if pairs else "none found",
                ("score", "from", "to"),
                "why",
                tuple(map(_pair, pairs)),
                (plain(result.reason),) if result.reason else (),
                2,
            )
        case Hits(hits=hits):
            return Listing(
                f"Search: {plain(result.query)}",
                f"{counted(len(hits), 'hit')}, best first" if hits else "nothing found",
                ("score", "where"),
                "film",
                tuple(map(_hit, hits)),
            )
        case RoughCut(lines=lines):
            length = sum(line.pause + line.duration for line in lines)
            return Listing(
                "Rough cut",
                f"{counted(len(lines), 'line')} in {format_time(length)}, "
                f"{sum(line.is_gap for line in lines)} without footage",
                ("seconds", "clips"),
                "line",
                tuple(map(_covered_line, lines)),
                stills_across=STILLS_OF_A_LINE,
            )


def _shot(film: Film, shot: Shot) -> Entry:
    span, seconds = shot.span, f"{float(shot.span.duration):.2f}"
    cells = (format_time(span.start), format_time(span.end), f"{shot.start_frame}-{shot.end_frame}", seconds)
    return Entry(cells, "", f"{format_time(span.start)}, {seconds} s", (Still(film, _middle(film, span)),))


def _alignment_notices(result: Alignment) -> tuple[str, ...]:
    notices = [f"Dropped scene: {plain(heading)}" for heading in result.dropped_scenes]
    if result.wrong_film:
        notices.insert(0, "This script seems to belong to another film: do not trust these placements.")
    return tuple(notices)


def _aligned_line(film: Film, line: AlignedLine) -> Entry:
    where = ", ".join(map(format_span, line.spans)) or "not shown"
    frames = [
        frame for span in line.spans for frame in range(*map(film.clock.nearest_edge, (span.start, span.end)))
    ]
    remarks = remarks_on(line) + ((f"speak at {format_span(line.cue)}",) if line.cue else ())
    length = film.clock.duration
    parts = range(STILLS_OF_A_LINE if frames else 0)
    chosen = sorted({frames[(2 * part + 1) * len(frames) // (2 * STILLS_OF_A_LINE)] for part in parts})
    return Entry(
        (where, f"{line.confidence:.2f}"),
        wording_of(line.line),
        ", ".join([*remarks, where, f"confidence {line.confidence:.2f}"]),
        tuple(Still(film, frame) for frame in chosen),
        remarks,
        line.doubtful,
        tuple((float(span.start / length), float(span.end / length)) for span in line.spans),
    )


def _pair(pair: MatchCut) -> Entry:
    outgoing, incoming = pair.outgoing, pair.incoming
    last = max(outgoing.film.clock.nearest_edge(outgoing.cut) - 1, 0)
    stills = (
        Still(outgoing.film, last, _moment(outgoing.film, outgoing.cut), outgoing),
        Still(
            incoming.film,
            incoming.film.clock.frame_at(incoming.cut),
            _moment(incoming.film, incoming.cut),
            incoming,
        ),
    )
    score = f"{pair.score:.2f}"
    return Entry((score, *(still.caption for still in stills)), plain(pair.why), f"score {score}", stills)


def _hit(hit: Hit) -> Entry:
    score, where = f"{hit.score:.2f}", format_span(hit.span)
    still = Still(hit.film, _best_frame(hit))
    return Entry((score, where), name_of(hit.film), f"{where}, score {score}", (still,))


def _covered_line(line: CoveredLine) -> Entry:
    seconds = f"{float(line.duration):.1f}"
    stills = tuple(
        Still(clip.film, _best_frame(clip), _moment(clip.film, clip.span.start)) for clip in line.clips
    )
    return Entry(
        (seconds, ", ".join(still.caption for still in stills)),
        wording_of(line.line),
        f"{seconds} s, {counted(len(stills), 'clip') if stills else 'no footage'}",
        stills[:STILLS_OF_A_LINE],
        ("no footage",) if line.is_gap else (),
        doubtful=line.is_gap,
    )


def _best_frame(hit: Hit) -> int:
    return _middle(hit.film, hit.span) if hit.moment is None else hit.film.clock.frame_at(hit.moment)


def _middle(film: Film, span: Span) -> int:
    return film.clock.frame_at((span.start + span.end) / 2)


def _moment(film: Film, time: Fraction) -> str:
    return f"{name_of(film)}@{format_time(time)}"
