"""A narration with footage laid under it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from reelmatch.errors import ReelmatchError
from reelmatch.results.search import Hit
from reelmatch.script.lines import Line, Script
from reelmatch.time import Span


@dataclass(frozen=True)
class CoveredLine:
    line: Line
    duration: Fraction
    """Seconds that the line takes. Whatever `clips` leave of it is a gap."""
    clips: tuple[Hit, ...]
    """In playing order. Empty where nothing shows the line."""
    runners_up: tuple[Hit, ...] = ()
    """Other shots for the line, best first. No line of the cut plays any of them."""
    pause: Fraction = Fraction(0)
    """Seconds of gap before the line, where its subtitle starts after the one before has ended."""
    choices: tuple[Hit, ...] = ()
    """Every shot that suits the line, whole and best first, whether or not the cut plays it."""

    @property
    def is_gap(self) -> bool:
        """It lacks footage. A heading takes no time, and so lacks none."""
        return self.duration > 0 and not self.clips


@dataclass(frozen=True)
class RoughCut:
    script: Script
    lines: tuple[CoveredLine, ...]

    def swapped(self, line: int, clip: int, runner_up: int) -> "RoughCut":
        """This cut with one of a line's runners-up in place of one of its clips. All three count from 0.

        The line keeps its length, and no shot plays twice. The line's other clips make up for a short
        runner-up as far as their shots go. In a line with no clips, `clip` 0 fills the gap.
        """
        if not 0 <= line < len(self.lines):
            raise ReelmatchError(f"The rough cut has no line {line}; its lines count from 0.")
        old = self.lines[line]
        if not (0 <= clip < max(len(old.clips), 1) and 0 <= runner_up < len(old.runners_up)):
            raise ReelmatchError(
                f"Line {line} has {len(old.clips)} clips and {len(old.runners_up)} runners-up; count from 0."
            )
        clips = [*old.clips[:clip], old.runners_up[runner_up], *old.clips[clip + 1 :]]
        shots = [next((shot for shot in old.choices if _overlap(shot, each)), each) for each in clips]
        others = [place for place in range(len(clips)) if place != clip]
        for place in (clip, *others):
            rest = sum(each.span.duration for other, each in enumerate(clips) if other != place)
            if place == clip or rest + clips[place].span.duration < old.duration:
                clips[place] = trimmed(shots[place], old.duration - rest)
        lines = (*self.lines[:line], replace(old, clips=tuple(clips)), *self.lines[line + 1 :])
        return RoughCut(self.script, with_runners_up(lines))


MOST_RUNNERS_UP = 6


def with_runners_up(lines: tuple[CoveredLine, ...]) -> tuple[CoveredLine, ...]:
    """Give each line the best of its choices that no line plays."""
    played: dict[object, list[Hit]] = {}
    for clip in (clip for line in lines for clip in line.clips):
        played.setdefault(clip.film.path, []).append(clip)

    def runners_up(line: CoveredLine) -> tuple[Hit, ...]:
        free = (
            shot
            for shot in line.choices
            if not any(_overlap(shot, c) for c in played.get(shot.film.path, ()))
        )
        return tuple(trimmed(shot, line.duration) for shot in islice(free, MOST_RUNNERS_UP))

    return tuple(replace(line, runners_up=runners_up(line)) for line in lines)


def trimmed(shot: Hit, duration: Fraction) -> Hit:
    """The whole frames of the shot, around its moment, that come nearest to `duration`."""
    if duration >= shot.span.duration:
        return shot
    clock, duration = shot.film.clock, max(duration, Fraction(1, 1000))
    middle = shot.span.start if shot.moment is None else shot.moment
    first = clock.frame_at(min(max(middle - duration / 2, shot.span.start), shot.span.end - duration))
    end = max(clock.nearest_edge(clock.time_of(first) + duration), first + 1)
    return replace(shot, span=Span(clock.time_of(first), clock.time_of(end)))


def _overlap(a: Hit, b: Hit) -> bool:
    return a.film.path == b.film.path and a.span.start < b.span.end and b.span.start < a.span.end
