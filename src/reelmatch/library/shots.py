"""A film's shots: found once and kept, unless the user gave a shot list."""

import dataclasses
from fractions import Fraction

import numpy as np

from reelmatch.arrays import Arrays, Ints
from reelmatch.library.films import Entry
from reelmatch.transitions.detection import VERSION, Detection

SHOT_LIST = "shot list"


def detection_of(entry: Entry) -> Detection:
    """What the detector found. An imported shot list replaces its edges."""

    def detect() -> Arrays:
        from reelmatch.transitions.detect import detect_shots

        return vars(detect_shots(entry.film))

    detection = Detection(**entry.library.feature(entry.id, f"shots-{VERSION}", detect))
    edges = listed_edges(entry)
    return detection if edges is None else dataclasses.replace(detection, edges=edges)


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
