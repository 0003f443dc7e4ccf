"""Make a rough cut from a narration and a pile of footage."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

import numpy as np

from reelmatch.arrays import Floats, Ints
from reelmatch.errors import ReelmatchError, ScriptError
from reelmatch.files import PathLike
from reelmatch.jobs.cutting.smoothness import Moment, Smoothness
from reelmatch.jobs.footage import Footage
from reelmatch.jobs.index import indexed_films
from reelmatch.jobs.offers import Offered, shots_for
from reelmatch.jobs.swaps import Swaps
from reelmatch.library.lines import embeddings_of
from reelmatch.library.store import Library
from reelmatch.matchcut.montage.covers import MOMENTS, Offer
from reelmatch.matchcut.montage.solve import lay_shots
from reelmatch.progress import task
from reelmatch.results.rough_cut import CoveredLine, RoughCut, trimmed, with_runners_up
from reelmatch.results.search import Hit
from reelmatch.script.lines import Kind, Line, Script
from reelmatch.script.prompts import caption, prompts_of
from reelmatch.script.read import script_of
from reelmatch.script.speaking import WORDS_PER_MINUTE, speaking_seconds
from reelmatch.time import Span

log = logging.getLogger("reelmatch")

MOST_LINES = 1000
SHORTEST_LINE = Fraction(1)
SHORTEST_PAUSE = Fraction(1, 5)
"""In seconds. The picture runs on through a shorter pause between two cues, where black would be a flash."""
JOIN_WEIGHT = 1.5
FIT_STEP, LEAST_WORTH = 0.02, 2.0
"""A shot that fits better by one step is worth 1 more. A line's worst shot is still worth more than black."""


def assemble(
    script: PathLike | Script | Sequence[str],
    footage: Footage,
    *,
    words_per_minute: float = WORDS_PER_MINUTE,
    match_cuts: float = 1.0,
    column: str | None = None,
    swaps: bool = True,
    library: Library | PathLike | None = None,
) -> RoughCut:
    """Lay footage under each line of a narration, with no shot twice and with match cuts where they fit.

    A line that nothing shows gets no clips: in a timeline, a gap and a marker.

    Args:
        script: a file of any format, a `Script`, or strings that are a line each. Subtitles keep their times.
        footage: video files or folders. What is not indexed yet is indexed on the way.
        words_per_minute: the speaking rate, for lines that have no times.
        match_cuts: how much the joins count beside what the shots show. 0 ignores them.
        column: the column that holds the text, where the script is a table.
        swaps: make the swaps again that were made in the review page, for this script's file.
    """
    if not 20 <= words_per_minute <= 1000:
        raise ReelmatchError(f"--words-per-minute is {words_per_minute:g}; give a number from 20 to 1,000.")
    if not 0 <= match_cuts < math.inf:
        raise ReelmatchError(f"--match-cuts is {match_cuts:g}; give a number, 0 or more.")
    narration = script_of(script, column=column)
    if len(narration.lines) > MOST_LINES:
        raise ScriptError(
            f"The script has {len(narration.lines):,} lines, and assemble takes {MOST_LINES:,}; split it."
        )
    lines = _timed(narration.lines, words_per_minute)
    spoken = [number for number, line in enumerate(lines) if line.duration]
    if not spoken:
        raise ScriptError("The script has only headings; there is no line to lay footage under.")

    library = Library.of(library)
    entries = [film.entry() for film in indexed_films(library, footage)]
    texts = embeddings_of(entries[0], [_prompt(lines[number].line) for number in spoken])
    offered = shots_for(entries, texts, [float(lines[number].duration) for number in spoken])
    with task("Choosing shots"):
        laid = _choose(offered, [lines[number].duration for number in spoken], JOIN_WEIGHT * match_cuts)
    late = Fraction(0)
    for number, shots, parts in zip(spoken, offered, laid, strict=True):
        lines[number], late = _covered(lines[number], shots, parts, late)
    if bare := sum(not lines[number].clips for number in spoken):
        log.warning(
            f"No shot was found, or none was left, for {bare} of {len(spoken)} lines: each has a gap."
        )
    cut = RoughCut(narration, with_runners_up(tuple(lines)))
    return Swaps(library, cut).current() if swaps else cut


def _prompt(line: Line) -> str:
    """A narrator's words say what to show, so a speech is read as any other line."""
    return prompts_of(replace(line, kind=Kind.ACTION)).whole.removeprefix(caption("")).strip()


def _timed(lines: Sequence[Line], words_per_minute: float) -> list[CoveredLine]:
    """Each line with its length and no clips. Headings take no time, and a cue's lines share its length."""
    timed: list[CoveredLine] = []
    runs = [list(run) for _, run in groupby(lines, key=lambda line: line.cue)]
    now = Fraction(0)
    for run, following in zip(runs, [*runs[1:], None], strict=True):
        lengths = [_speaking_time(line, words_per_minute) for line in run]
        pause = Fraction(0)
        if (cue := run[0].cue) and any(lengths):
            start, end = max(cue.start, now), cue.end
            if following and (next_cue := following[0].cue) and start < next_cue.start < end + SHORTEST_PAUSE:
                end = next_cue.start
            pause = start - now
            if end > start:
                lengths = [length * (end - start) / sum(lengths) for length in lengths]
        for line, length in zip(run, lengths, strict=True):
            timed.append(CoveredLine(line, length, (), pause=pause))
            now, pause = now + pause + length, Fraction(0)
    return timed


def _speaking_time(line: Line, words_per_minute: float) -> Fraction:
    if line.kind is Kind.HEADING:
        return Fraction(0)
    seconds = speaking_seconds(line.text, words_per_minute=words_per_minute)
    return max(Fraction(round(seconds * 1000), 1000), SHORTEST_LINE)


def _choose(
    offered: list[list[Offered]], durations: list[Fraction], join_weight: float
) -> list[list[tuple[int, float]]]:
    """For each line, the places in its offer that play, each with its seconds."""
    numbers: dict[tuple[str, Fraction], int] = {}
    moments: dict[tuple[str, Fraction], tuple[int, Moment]] = {}
    offers, rows = [], []
    for each, duration in zip(offered, durations, strict=True):
        windows = [trimmed(one.shot, duration) for one in each]
        keys = [(one.entry.id, one.shot.span.start) for one in each]
        shots = [numbers.setdefault(key, len(numbers)) for key in keys]
        offers.append(_offer(each, shots, windows, duration))
        rows.append(
            [
                moments.setdefault((one.entry.id, time), (len(moments), (one.entry, time)))[0]
                for one, window in zip(each, windows, strict=True)
                for time in _moments_of(window, one.clip_edges)
            ]
        )
    if not moments:
        return [[] for _ in offered]
    smoothness = Smoothness([moment for _, moment in moments.values()])

    def between(outgoing: int, incoming: int) -> Floats:
        return smoothness.between(rows[outgoing], rows[incoming])

    laid = lay_shots(offers, between, join_weight=join_weight)
    return [list(zip(places.tolist(), seconds.tolist(), strict=True)) for places, seconds in laid]


def _offer(offered: list[Offered], shots: list[int], windows: list[Hit], duration: Fraction) -> Offer:
    fits = np.array([one.fit for one in offered])
    return Offer(
        duration=float(duration),
        shots=np.array(shots, int),
        seconds=np.array([float(min(one.shot.span.duration, duration)) for one in offered]),
        centres=np.array([float((each.moment or 0) - each.span.start) for each in windows]),
        worth=LEAST_WORTH + (fits - fits.min(initial=0)) / FIT_STEP,
        shows=np.array([one.shows for one in offered], bool),
    )


def _moments_of(window: Hit, clip_edges: Ints) -> list[Fraction]:
    """Each as the start of its clip: the index knows no more than that, and lines then share most of them."""
    clock = window.film.clock
    first, end = clock.nearest_edge(window.span.start), clock.nearest_edge(window.span.end)
    clips = np.searchsorted(clip_edges, np.linspace(first, end - 1, MOMENTS), side="right") - 1
    return [clock.time_of(frame) for frame in clip_edges[clips]]


def _covered(
    line: CoveredLine, offered: list[Offered], parts: list[tuple[int, float]], late: Fraction
) -> tuple[CoveredLine, Fraction]:
    """Cut on whole frames. `late` is what that has added so far: it is made up for, so it never grows."""
    clips, wanted, duration = [], -late, Fraction(0)
    for place, seconds in parts:
        wanted += Fraction(seconds)
        clips.append(trimmed(offered[place].shot, wanted - duration))
        duration += clips[-1].span.duration
    if not parts or wanted + late < line.duration * (1 - 1e-6):
        duration = max(line.duration, duration)
    shots: dict[tuple[str, Span], Hit] = {}
    for one in offered:
        shots.setdefault((one.entry.id, one.shot.span), one.shot)
    covered = replace(line, duration=duration, clips=tuple(clips), choices=tuple(shots.values()))
    return covered, late + duration - line.duration
