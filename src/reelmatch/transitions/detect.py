"""Find a film's shots, a stretch at a time. Stretches stand alone, so they can be stored or shared out."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

import numpy as np

from reelmatch.arrays import Arrays
from reelmatch.errors import FilmError
from reelmatch.media.film import Film
from reelmatch.progress import Advance, task
from reelmatch.threads import num_threads, side_by_side
from reelmatch.time import format_time
from reelmatch.transitions.bars import area_within_bars
from reelmatch.transitions.boundaries import Steps, boundaries
from reelmatch.transitions.detection import Detection
from reelmatch.transitions.glances import Glances
from reelmatch.transitions.judging import Window, judge, judged_rate
from reelmatch.transitions.skim import Skimmed, skim
from reelmatch.transitions.thumbnails import GRID_HEIGHT, GRID_WIDTH

log = logging.getLogger("reelmatch")

STRETCH_PIXELS = 16 * 10**9
"""About five minutes of 1080p, and under half a minute's work for one core."""
STRETCH_FRAMES = (1000, 20000)
WINDOW_SECONDS = 40
CONTEXT_SECONDS = 3
MOST_JUDGES = 2
"""Threads that judge windows. Each may hold a decoder, and more would only wait for one another."""
NO_STEPS = Steps(np.zeros(0, np.int64), np.zeros((0, 2), np.float32), np.zeros(0, bool))


def detect_shots(film: Film) -> Detection:
    """Find the cuts, gradual transitions and bars of `film`."""
    with task(f"Finding the shots of {film.path.name}", film.clock.num_frames) as advance:
        return join(film, [scan(film, stretch, advance=advance) for stretch in stretches_of(film)])


def stretches_of(film: Film) -> list[range]:
    """Ranges of frames that tile the film, the same on every machine."""
    return _parts(
        range(film.clock.num_frames),
        int(np.clip(STRETCH_PIXELS // (film.width * film.height), *STRETCH_FRAMES)),
    )


def scan(film: Film, stretch: range, *, advance: Advance = lambda frames: None) -> Arrays:
    """What `join` needs to know of one stretch: small arrays."""
    rate, glances = judged_rate(film), Glances(film.clock, stretch)
    context, judges = round(CONTEXT_SECONDS * rate), min(num_threads(), MOST_JUDGES)
    lit = np.zeros(GRID_HEIGHT + GRID_WIDTH, np.float32)
    damaged: list[int] = []

    def noted(run: Skimmed) -> Skimmed:
        glances.add(run)
        lit[:] += run.lit
        damaged.extend(frame for frame in run.damaged if frame in stretch)
        return run

    def judged(window: Window) -> Steps:
        return judge(film, window) if len(window.numbers) else NO_STEPS

    steps, parts = [NO_STEPS], _parts(stretch, round(WINDOW_SECONDS * rate))
    with closing(skim(film, range(max(stretch.start - context, 0), stretch.stop + context))) as runs:
        windows = _windows(map(noted, runs), parts, context)
        for part, found_in_part in zip(parts, side_by_side(judged, windows, threads=judges), strict=True):
            steps.append(found_in_part)
            advance(len(part))
    glance_frames, pictures = glances.within(area_within_bars(lit, GRID_HEIGHT))
    found = dict(zip(Steps._fields, map(np.concatenate, zip(*steps, strict=True)), strict=True))
    return found | {
        "lit": lit,
        "damaged": np.array(damaged, int),
        "glance_frames": glance_frames,
        "glances": pictures,
    }


def join(film: Film, scans: Sequence[Arrays]) -> Detection:
    """From the scans of all of a film's stretches, in order."""

    def joined(name: str) -> np.ndarray:
        return np.concatenate([each[name] for each in scans])

    num_frames, damaged = film.clock.num_frames, joined("damaged")
    if not len(joined("glance_frames")):
        raise FilmError(f"No picture in {film.path} can be decoded; the file is damaged.")
    if len(damaged):
        log.warning(
            f"{film.path.name} is damaged: at least {len(damaged)} of its {num_frames} frames did not decode "
            f"cleanly, the first at {format_time(film.clock.time_of(damaged.min()))}. The rest is used."
        )
    edges, gradual = boundaries(Steps(*map(joined, Steps._fields)), num_frames, judged_rate(film))
    area = area_within_bars(np.sum([each["lit"] for each in scans], axis=0), GRID_HEIGHT)
    return Detection(edges, gradual, np.array(area), joined("glance_frames"), joined("glances"))


def _parts(frames: range, longest: int) -> list[range]:
    """As few as can be, of one length."""
    count = -(-len(frames) // longest)
    return [frames[len(frames) * part // count : len(frames) * (part + 1) // count] for part in range(count)]


def _windows(runs: Iterable[Skimmed], parts: list[range], context: int) -> Iterator[Window]:
    runs = (run for run in runs if len(run.numbers))
    held: list[Skimmed] = []
    for own in parts:
        start, end = own.start - context, own.stop + context
        held = [run for run in held if run.numbers.max() >= start]
        while not (held and held[-1].numbers.max() >= end and own is not parts[-1]) and (
            run := next(runs, None)
        ):
            if run.numbers.max() >= start:
                held.append(run)
        by_number = {
            n: picture
            for run in held
            for n, picture in zip(run.numbers.tolist(), run.thumbnails, strict=True)
        }
        numbers = sorted(number for number in by_number if start <= number < end)
        # Bars are found afresh for each window: a documentary's archive clips have their own.
        area = area_within_bars(
            sum((run.lit for run in held), np.zeros(GRID_HEIGHT + GRID_WIDTH)), GRID_HEIGHT
        )
        yield Window(own, np.array(numbers), np.array([by_number[number] for number in numbers]), area)
