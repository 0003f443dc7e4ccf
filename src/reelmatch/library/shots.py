"""A film's shots: found once and kept, unless the user gave a shot list."""

import dataclasses
from fractions import Fraction
from functools import partial

import numpy as np

from reelmatch.arrays import Arrays, Ints
from reelmatch.library.films import Entry, save_decoded
from reelmatch.library.plans import Plan, Stage, Step, run_here
from reelmatch.transitions.detection import VERSION, Detection

SHOT_LIST = "shot list"


def detection_of(entry: Entry) -> Detection:
    """What the detector found. An imported shot list replaces its edges."""
    detection = run_here(detecting(entry))
    edges = listed_edges(entry)
    return detection if edges is None else dataclasses.replace(detection, edges=edges)


def detecting(entry: Entry) -> Plan[Detection]:
    """The detector's work, a stretch at a time. Each stretch's scan is kept until the film is finished."""
    library, film = entry.library, entry.film
    if stored := library.load(entry.id, f"shots-{VERSION}"):
        return Detection(**stored)

    from reelmatch.transitions.detect import join, scan, stretches_of

    stretches = {f"scan-{VERSION}-{each.start}-{each.stop}": each for each in stretches_of(film)}
    scans = {name: arrays for name in stretches if (arrays := library.load(entry.id, name))}

    def keep(name: str, arrays: Arrays) -> None:
        save_decoded(entry, name, arrays)
        scans[name] = arrays

    steps = [
        Step(scan, (film, stretch), partial(keep, name), len(stretch))
        for name, stretch in stretches.items()
        if name not in scans
    ]
    yield Stage(f"Finding the shots of {film.path.name}", steps)
    detection = join(film, [scans[name] for name in stretches])
    library.save(entry.id, f"shots-{VERSION}", vars(detection))
    library.discard(entry.id, "scan-")
    return detection


def neumatch_edges(entry: Entry) -> Ints:
    """The edges that the NeuMATCH paper's detector and setting give."""

    def detect() -> Arrays:
        from reelmatch.transitions.content import content_edges

        return {"edges": content_edges(entry.film)}

    return entry.library.feature(entry.id, "neumatch-shots-1", detect)["edges"]


def listed_edges(entry: Entry) -> Ints | None:
    """The edges of the shot list that the user imported for this film, if there is one."""
    times = entry.library.decisions(entry.id, SHOT_LIST).get("edges")
    if times is None:
        return None
    clock = entry.film.clock
    return np.unique([0, *(clock.nearest_edge(Fraction(time)) for time in times), clock.num_frames])


def keep_shot_list(entry: Entry, edges: Ints | None) -> None:
    """Use these edges in place of detection from now on. None goes back to detection."""
    times = None if edges is None else [str(entry.film.clock.time_of(edge)) for edge in edges]
    entry.library.decide(entry.id, SHOT_LIST, {"edges": times})
