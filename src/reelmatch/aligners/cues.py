"""When a describer can speak each line: in the gaps between dialogue, near what the line describes."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from reelmatch.errors import ReelmatchError
from reelmatch.script.speaking import WORDS_PER_MINUTE, speaking_seconds
from reelmatch.time import Span

# Times in this file are whole milliseconds, and costs are in milliseconds of delay.
MARGIN = 100
"""Left clear on each side of dialogue."""
SHORTEST_CUE = 400
REACH = 6000
"""How far a cue may lie from its line's spans."""
HEAD_STARTS = (0, 750, 1500, 3000)
"""How early a line may begin, to make room for those that follow."""
EARLY_COST = 1.0
DURING_COST = 0.25
"""For a start that is late, but while the line's picture is still up."""
LATE_COST = 3.0
TOO_LONG_COST = 5000
MISSING_COST = 2
"""For each millisecond that a line lacks, and as much again as its cue shrinks to nothing."""
NO_CUE_COST = 30_000
MAX_GAPS = 6
BEAM = 12


class Cue(NamedTuple):
    span: Span
    too_long: bool
    """Speaking the line takes longer than `span`."""


class _Want(NamedTuple):
    start: int
    end: int
    need: int
    line: int


class _Plan(NamedTuple):
    """Cues for the lines so far, as a linked list."""

    free_from: int
    cost: float
    last: tuple[int, int] | None = None
    earlier: "_Plan | None" = None


def describer_cues(
    texts: Sequence[str],
    spans: Sequence[Sequence[Span]],
    speech: Sequence[Span],
    duration: Fraction,
    *,
    words_per_minute: float = WORDS_PER_MINUTE,
) -> list[Cue | None]:
    """A cue for each line, clear of `speech` and of other cues, in the order in which the film shows them.

    `spans` holds each line's spans. A cue lasts as long as its line takes to speak, or is `too_long`. A line
    gets None if it has no spans, or if there is no gap for it within six seconds of them.
    """
    if not 0 < words_per_minute < math.inf:
        raise ReelmatchError(f"The speaking rate must be above 0 words a minute, not {words_per_minute}.")
    wants = sorted(
        (
            _Want(
                math.ceil(min(span.start for span in shown) * 1000),
                math.floor(max(span.end for span in shown) * 1000),
                max(
                    SHORTEST_CUE, math.ceil(1000 * speaking_seconds(text, words_per_minute=words_per_minute))
                ),
                line,
            )
            for line, (text, shown) in enumerate(zip(texts, spans, strict=True))
            if shown
        ),
        key=lambda want: want.start,
    )
    gaps = _gaps(speech, duration)
    plans = [_Plan(0, 0.0)]
    for index, want in enumerate(wants):
        following = wants[index + 1].start if index + 1 < len(wants) else None
        near = _gaps_near(want, gaps)
        plans = _undominated([step for plan in plans for step in _steps(plan, want, near, following)])

    cues: list[Cue | None] = [None] * len(texts)
    plan = plans[-1]
    for want in reversed(wants):
        if plan.last:
            start, end = plan.last
            cues[want.line] = Cue(Span(Fraction(start, 1000), Fraction(end, 1000)), end - start < want.need)
        plan = plan.earlier or plan
    return cues


def _gaps(speech: Sequence[Span], duration: Fraction) -> list[tuple[int, int]]:
    gaps, start, last = [], 0, math.floor(duration * 1000)
    for span in sorted(speech):
        gaps.append((start, min(last, math.floor(span.start * 1000) - MARGIN)))
        start = max(start, math.ceil(span.end * 1000) + MARGIN)
    return [(start, end) for start, end in [*gaps, (start, last)] if end - start >= SHORTEST_CUE]


def _gaps_near(want: _Want, gaps: list[tuple[int, int]]) -> list[tuple[int, int]]:
    first = bisect_right(gaps, want.start - REACH, key=lambda gap: gap[1])
    near = gaps[first : bisect_right(gaps, want.end + REACH, key=lambda gap: gap[0])]
    return sorted(near, key=lambda gap: (-min(want.need, gap[1] - gap[0]), abs(gap[0] - want.start)))[
        :MAX_GAPS
    ]


def _steps(plan: _Plan, want: _Want, gaps: list[tuple[int, int]], following: int | None) -> Iterator[_Plan]:
    yield _Plan(plan.free_from, plan.cost + NO_CUE_COST + 2 * MISSING_COST * want.need, None, plan)
    for opens, closes in gaps:
        earliest = max(opens, plan.free_from)
        for start in {max(earliest, min(want.start - head, closes - want.need)) for head in HEAD_STARTS}:
            whole = min(start + want.need, closes)
            # Cut short, a line gives way to the next one.
            for end in {whole, min(whole, max(following or whole, start + SHORTEST_CUE))}:
                if end - start >= SHORTEST_CUE and want.start - REACH <= end and start <= want.end + REACH:
                    yield _Plan(end, plan.cost + _cost(want, start, end), (start, end), plan)


def _cost(want: _Want, start: int, end: int) -> float:
    missing = want.need - (end - start)
    return (
        EARLY_COST * max(0, want.start - start)
        + DURING_COST * max(0, start - want.start)
        + LATE_COST * max(0, start - want.end)
        + (TOO_LONG_COST + MISSING_COST * missing * (1 + missing / want.need) if missing else 0)
    )


def _undominated(plans: list[_Plan]) -> list[_Plan]:
    """The plans that no other beats in both cost and time left, the cheapest last."""
    kept: list[_Plan] = []
    for plan in sorted(plans, key=lambda plan: (plan.free_from, plan.cost)):
        if not kept or plan.cost < kept[-1].cost:
            kept.append(plan)
    while len(kept) > BEAM:
        # Give up the plan that saves least over the one before it, which leaves more time.
        del kept[min(range(1, len(kept) - 1), key=lambda index: kept[index - 1].cost - kept[index].cost)]
    return kept
