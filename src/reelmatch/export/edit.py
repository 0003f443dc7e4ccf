"""Any result as an edit: pieces of film in playing order, with text over them. Times are exact seconds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from reelmatch.export.wording import name_of, plain, remarks_on, wording_of
from reelmatch.media.film import Film
from reelmatch.results.alignment import Alignment
from reelmatch.results.match_cuts import MatchCuts
from reelmatch.results.rough_cut import RoughCut
from reelmatch.results.search import Hits
from reelmatch.results.shots import ShotList
from reelmatch.script.lines import Kind
from reelmatch.time import Span

Result = ShotList | Alignment | MatchCuts | Hits | RoughCut

PAUSE_BETWEEN_PAIRS = Fraction(1, 2)
"""Seconds of black, so that the join of two match cuts is not taken for a third."""


@dataclass(frozen=True)
class Piece:
    film: Film
    source: Span
    """In the film's time."""
    record: Span
    """In the edit's time."""


@dataclass(frozen=True)
class Cue:
    """Plain text over a span of the edit."""

    span: Span
    text: str
    note: str = ""
    doubtful: bool = False


@dataclass(frozen=True)
class Edit:
    title: str
    pieces: tuple[Piece, ...]
    """In order. What lies between them is black."""
    captions: tuple[Cue, ...]
    """In order of their starts, as are `markers`."""
    markers: tuple[Cue, ...]
    duration: Fraction
    rate: Fraction
    width: int
    height: int
    whole_film: Film | None = None
    """Set where the edit is one film from end to end, so that it keeps that film's timecode."""


def edit_of(result: Result) -> Edit:
    match result:
        case ShotList():
            return _shots(result)
        case Alignment():
            return _alignment(result)
        case MatchCuts():
            return _match_cuts(result)
        case Hits():
            return _hits(result)
        case RoughCut():
            return _rough_cut(result)


def _shots(result: ShotList) -> Edit:
    spans = [shot.span for shot in result.shots]
    captions = [Cue(span, f"Shot {number}") for number, span in enumerate(spans, 1)]
    return _in_place(f"Shots of {name_of(result.film)}", result.film, spans, captions, [])


def _alignment(result: Alignment) -> Edit:
    captions, markers = [], _dropped_scenes(result)
    for number, line in enumerate(result.lines, 1):
        text = wording_of(line.line)
        note = ", ".join([f"line {number}", f"confidence {line.confidence:.2f}", *remarks_on(line)])
        markers += [Cue(span, text, note, line.doubtful) for span in line.spans]
        # A heading spans its whole scene, so as a caption it would lie over all the others.
        if line.line.kind != Kind.HEADING:
            spans = (line.cue,) if line.cue else line.spans
            captions += [Cue(span, text, note, line.doubtful) for span in spans]
    film = result.film
    whole = Span(Fraction(0), film.clock.duration)
    return _in_place(f"Lines of {name_of(film)}", film, [whole], captions, markers)


def _dropped_scenes(result: Alignment) -> list[Cue]:
    """A marker of one frame where each dropped scene would have been."""
    clock = result.film.clock
    markers, reached = [], Fraction(0)
    for _, group in groupby(result.lines, key=lambda line: line.line.scene):
        scene = list(group)
        ends = [span.end for line in scene for span in line.spans]
        if ends:
            reached = max(ends)
        elif scene[0].text in result.dropped_scenes:
            frame = clock.frame_at(reached)
            text = f"Dropped scene: {plain(scene[0].text)}"
            markers.append(Cue(clock.span(frame, frame + 1), text, doubtful=True))
    return markers


def _in_place(title: str, film: Film, spans: list[Span], captions: list[Cue], markers: list[Cue]) -> Edit:
    pieces = tuple(Piece(film, span, span) for span in spans)
    shape = (film.clock.duration, film.rate, film.width, film.height)
    return Edit(title, pieces, _in_order(captions), _in_order(markers), *shape, whole_film=film)


def _in_order(cues: list[Cue]) -> tuple[Cue, ...]:
    return tuple(sorted(cues, key=lambda cue: cue.span.start))


def _match_cuts(result: MatchCuts) -> Edit:
    reel = _Reel(side.film for pair in result.pairs for side in (pair.outgoing, pair.incoming))
    for number, pair in enumerate(result.pairs, 1):
        if reel.pieces:
            reel.wait_until(reel.end + PAUSE_BETWEEN_PAIRS)
        start = reel.end
        reel.play(pair.outgoing.film, Span(pair.outgoing.shot.start, pair.outgoing.cut))
        reel.play(pair.incoming.film, Span(pair.incoming.cut, pair.incoming.shot.end))
        text = f"Match cut {number}: {plain(pair.why)}" if pair.why else f"Match cut {number}"
        reel.cues.append(Cue(Span(start, reel.end), text, f"score {pair.score:.2f}"))
    return reel.edit(f"Match cuts ({plain(result.kind)})")


def _hits(result: Hits) -> Edit:
    reel = _Reel(hit.film for hit in result.hits)
    for number, hit in enumerate(result.hits, 1):
        start = reel.end
        reel.play(hit.film, hit.span)
        reel.cues.append(
            Cue(Span(start, reel.end), f"Hit {number}: {name_of(hit.film)}", f"score {hit.score:.2f}")
        )
    return reel.edit(f"Search: {plain(result.query)}")


def _rough_cut(result: RoughCut) -> Edit:
    reel = _Reel(clip.film for line in result.lines for clip in line.clips)
    spoken = Fraction(0)
    for number, line in enumerate(result.lines, 1):
        spoken += line.pause
        reel.wait_until(spoken)
        start = reel.end
        for clip in line.clips:
            reel.play(clip.film, clip.span)
        # Lines are timed from the narration's start, so that rounding to frames cannot add up.
        spoken += line.duration
        reel.wait_until(spoken)
        note = f"line {number}" if line.clips else f"line {number}, no footage"
        reel.cues.append(Cue(Span(start, reel.end), wording_of(line.line), note, doubtful=not line.clips))
    return reel.edit("Rough cut")


class _Reel:
    """Lays pieces end to end, at the rate and size that most of them have."""

    def __init__(self, films: Iterable[Film]) -> None:
        shapes = [(film.rate, film.width, film.height) for film in films] or [(Fraction(24), 1920, 1080)]
        self.rate = Counter(shape[0] for shape in shapes).most_common(1)[0][0]
        self.size = Counter(shape[1:] for shape in shapes).most_common(1)[0][0]
        self.pieces: list[Piece] = []
        self.cues: list[Cue] = []
        self.end = Fraction(0)

    def play(self, film: Film, source: Span) -> None:
        # A whole number of frames, however unevenly the file stamps them.
        num_frames = round(source.end * film.rate) - round(source.start * film.rate)
        if num_frames > 0:
            self.pieces.append(Piece(film, source, Span(self.end, self.end + num_frames / film.rate)))
            self.end = self.pieces[-1].record.end

    def wait_until(self, time: Fraction) -> None:
        if round(time * self.rate) > round(self.end * self.rate):
            self.end = round(time * self.rate) / self.rate

    def edit(self, title: str) -> Edit:
        cues = tuple(cue for cue in self.cues if cue.span.duration)
        return Edit(title, tuple(self.pieces), cues, cues, self.end, self.rate, *self.size)
