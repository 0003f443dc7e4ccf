"""Results made by hand, on films that need not exist."""

from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from reelmatch.media.film import Film
from reelmatch.results.alignment import AlignedLine, Alignment
from reelmatch.results.match_cuts import MatchCut, MatchCuts, Side
from reelmatch.results.rough_cut import CoveredLine, RoughCut
from reelmatch.results.search import Hit, Hits
from reelmatch.results.shots import Shot, ShotList
from reelmatch.script.lines import Line, Script
from reelmatch.time import Clock

NTSC_24, NTSC_30, NTSC_60 = (Fraction(base * 1000, 1001) for base in (24, 30, 60))

# rate, start timecode, and that timecode in frames
STANDARDS = {
    "23.976": (NTSC_24, "01:00:00:00", 86_400),
    "25": (Fraction(25), "10:00:00:00", 900_000),
    "29.97 drop": (NTSC_30, "01:00:00;00", 107_892),
    "29.97 non-drop": (NTSC_30, "01:00:00:00", 108_000),
    "59.94 drop": (NTSC_60, "01:00:00;00", 215_784),
    "59.94 non-drop": (NTSC_60, "01:00:00:00", 216_000),
}


def film(path="/footage/a.mov", *, rate=25, num_frames=1000, clock=None, **facts):
    clock = clock or Clock.steady(num_frames, Fraction(rate))
    return Film(Path(path), clock, Fraction(rate), 1920, 1080, **facts)


def long_film(rate, start_timecode):
    """A film of two hours and ten minutes with sound, and edges that crowd around two hours in."""
    num_frames, late = round(7800 * rate), round(7200 * rate)
    a_minute_on = [late + round(60 * rate) + step for step in range(-5, 6)]
    edges = [0, 1, 1799, 1800, 17_982, late - 1, late, late + 1, *a_minute_on, num_frames - 1, num_frames]
    facts = {"start_timecode": start_timecode, "sound_channels": 2, "sound_rate": 48_000}
    return film(rate=rate, num_frames=num_frames, **facts), edges


def shots(film, edges):
    return ShotList(film, tuple(Shot(*frames, film.clock.span(*frames)) for frames in pairwise(edges)))


def aligned(film, text, *frames, confidence=0.9, **facts):
    line = text if isinstance(text, Line) else Line(text)
    return AlignedLine(line, tuple(film.clock.span(*pair) for pair in frames), confidence, **facts)


def alignment(film, *lines, script_path=None, **facts):
    return Alignment(film, Script(tuple(line.line for line in lines), script_path), lines, **facts)


def side(film, start, cut, end, **facts):
    return Side(film, film.clock.span(start, end), film.clock.time_of(cut), **facts)


def match_cuts(*sides, why="same pose"):
    pairs = zip(sides[::2], sides[1::2], strict=True)
    return MatchCuts(
        tuple(MatchCut(*pair, 0.9 - 0.01 * rank, why) for rank, pair in enumerate(pairs)), "frame"
    )


def hit(film, start, end):
    return Hit(film, film.clock.span(start, end), 0.25)


def rough_cut(*lines):
    """Each line is (text, seconds, clips)."""
    covered = tuple(
        CoveredLine(Line(text), Fraction(seconds), tuple(clips)) for text, seconds, clips in lines
    )
    return RoughCut(Script(tuple(line.line for line in covered)), covered)


def every_kind(film, text="A dog runs."):
    """One result of each type, and the empty ones, on a film of at least 40 frames."""
    end = film.clock.num_frames
    return {
        "shots": shots(film, [0, 10, 25, end]),
        "alignment": alignment(
            film,
            aligned(film, text, (0, 10)),
            aligned(film, "Nobody filmed this."),
            aligned(film, "It sleeps.", (10, 20), (30, 40), confidence=0.3),
        ),
        "match cuts": match_cuts(side(film, 0, 6, 10), side(film, 25, 30, 40), why=text),
        "hits": Hits(text, (hit(film, 25, 40), hit(film, 0, 10))),
        "rough cut": rough_cut((text, 1, [hit(film, 25, 40)]), ("Nobody filmed this.", 1, [])),
        "no match cuts": MatchCuts((), "frame", "The footage has one shot."),
        "no hits": Hits(text, ()),
        "no footage": rough_cut((text, 1, [])),
    }
