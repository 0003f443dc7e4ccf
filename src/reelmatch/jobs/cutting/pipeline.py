"""Run the five steps over footage. A pair is cut where the paper compares it: at the middle frames."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from reelmatch.arrays import Floats, Ints
from reelmatch.errors import ReelmatchError
from reelmatch.features.motion import COLUMNS, ROWS
from reelmatch.features.silhouettes import SIDE
from reelmatch.jobs.cutting.search import ONE_SHOT, NoMatchError
from reelmatch.jobs.cutting.steps import FilmShots, Steps
from reelmatch.library.films import Entry
from reelmatch.results.match_cuts import MatchCut, Side


class _Shot(NamedTuple):
    side: Side
    value: Any
    film: int
    group: int


def run_steps(
    steps: Steps, entries: Sequence[Entry], *, top: int, across_films: bool, like: tuple[Entry, int] | None
) -> list[MatchCut]:
    ids = [entry.id for entry in entries] + ([like[0].id] if like else [])
    shots: list[_Shot] = []
    num_shots = 0
    for number, entry in enumerate(entries):
        every = _shots_of(steps, entry, number)
        num_shots += len(every)
        earliest = np.sort(np.unique([shot.group for shot in every], return_index=True)[1])
        shots += [every[index] for index in earliest if every[index].value is not None]
    sources = shots
    if like:
        entry, frame = like
        time = entry.film.clock.time_of(frame)
        sources = [next(s for s in _shots_of(steps, entry, ids.index(entry.id)) if time < s.side.shot.end)]
        if sources[0].value is None:
            raise NoMatchError(f"There is nothing to match in that shot: it has no {steps.lack}.")
    if len(shots) < (1 if like else 2):
        lack = f"The footage has no {steps.lack}, or none outside one setup."
        raise NoMatchError(ONE_SHOT if num_shots == 1 and not like else lack)

    def score(rows: Ints, columns: Ints) -> Floats:
        values = [sources[row].value for row in rows], [shots[column].value for column in columns]
        return np.asarray(steps.score(*values), np.float32)

    first, second = (np.array([(shot.film, shot.group) for shot in side]) for side in (sources, shots))
    alike = slice(1 if across_films else 2)
    pairs = steps.select(
        score,
        len(sources),
        len(shots) if like else None,
        top=top,
        exclude=lambda rows, columns: (first[rows, alike] == second[columns, alike]).all(1),
    )
    cuts = [
        MatchCut(sources[row].side, shots[column].side, float(merit), steps.why)
        for row, column, merit in zip(pairs.first, pairs.second, pairs.scores, strict=True)
        if merit > 0
    ]
    if not cuts:
        raise NoMatchError("No pair of shots scores more than 0.")
    return cuts


def _shots_of(steps: Steps, entry: Entry, number: int) -> list[_Shot]:
    clock = entry.film.clock
    edges = np.asarray(steps.split(entry), int)
    if len(edges) < 2 or edges[0] != 0 or edges[-1] != clock.num_frames or (np.diff(edges) <= 0).any():
        raise ReelmatchError(f"Step 1 must give frame numbers that rise from 0 to {clock.num_frames}.")
    shots = FilmShots(entry, edges)
    groups, values = steps.deduplicate(shots), steps.represent(shots)
    if not len(groups) == len(values) == len(shots):
        raise ReelmatchError(
            f"Steps 2 and 3 must give a value for each of {len(shots)} shots, "
            f"not {len(groups)} and {len(values)}."
        )
    return [
        _Shot(
            Side(entry.film, clock.span(start, end), clock.time_of(middle), shots.area, **_overlay(value)),
            value,
            number,
            int(group),
        )
        for start, end, middle, value, group in zip(
            edges, edges[1:], shots.middles, values, groups, strict=False
        )
    ]


def _overlay(value: Any) -> dict[str, Any]:
    """Masks and flows are drawn on the contact sheet."""
    shape = getattr(value, "shape", ())
    if shape[-2:] == (SIDE, SIDE):
        return {"silhouette": value.reshape(-1, SIDE, SIDE).max(0).astype(np.float16)}
    return {"flow": value} if shape == (ROWS, COLUMNS, 2) else {}
