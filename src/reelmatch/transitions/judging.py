"""Judge each step of a window of film, and look again where a cut's exact frame was skipped."""

from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Floats, Ints, Pixels
from reelmatch.media.film import Area, Film
from reelmatch.media.frames import decode_frames
from reelmatch.transitions.boundaries import GRADUAL_EXTENT, Steps, runs_of
from reelmatch.transitions.measures import measure
from reelmatch.transitions.network import CUT, GRADUAL, chances
from reelmatch.transitions.plain_cases import blank, changes_ground, keeps_its_view
from reelmatch.transitions.thinning import worth_measuring
from reelmatch.transitions.thumbnails import Thumbnailer

SUSPECT = 0.05
"""A step with this chance of a cut is looked at frame by frame."""
MAX_SECOND_LOOK = 40
"""Frames. A longer step is one that did not decode."""
SECOND_LOOK_CONTEXT = 10


@dataclass(frozen=True)
class Window:
    """The decoded frames of `own`, with some on either side."""

    own: range
    numbers: Ints
    thumbnails: Pixels
    area: Area


def judged_rate(film: Film) -> float:
    """The network knows these rates; a time-lapse or a slow-motion film is judged as if played at them."""
    return min(max(float(film.rate), 15), 60)


def judge(film: Film, window: Window) -> Steps:
    """The steps that end on the window's own frames."""
    rate, start, end = judged_rate(film), window.own.start, window.own.stop
    chosen = worth_measuring(window.numbers, window.thumbnails, rate)
    frames, thumbnails = window.numbers[chosen], window.thumbnails[chosen]
    odds = _odds(thumbnails, frames / rate, window.area)
    lengths = np.diff(frames, prepend=frames[0])
    open_to_doubt = (
        (frames >= start) & (frames - lengths < end) & (lengths > 1) & (lengths <= MAX_SECOND_LOOK)
    )
    # A brief shot that was seen in one frame passes for a flash, so less doubt will do beside a suspect step.
    beside = np.convolve(odds[:, CUT] > SUSPECT, np.ones(3))[1:-1] > 0
    suspects = np.flatnonzero(open_to_doubt & (odds[:, CUT] > np.where(beside, SUSPECT / 20, SUSPECT)))
    if len(suspects):
        frames, thumbnails, odds = _look_again(film, window, frames, odds, suspects)
    own = (frames >= start) & (frames < end)
    return Steps(frames[own], odds[own], blank(thumbnails[own]))


def _odds(thumbnails: Pixels, seconds: Floats, area: Area) -> Floats:
    """The network's chances, overruled where the pictures leave no doubt."""
    odds = chances(measure(thumbnails, seconds, area))
    odds[changes_ground(thumbnails, seconds)] = 1, 0
    for first, end in runs_of(odds[:, GRADUAL] > GRADUAL_EXTENT):
        if keeps_its_view(thumbnails[max(first - 2, 0) : end + 1], area):
            odds[first:end, GRADUAL] = 0
    return odds


def _look_again(
    film: Film, window: Window, frames: Ints, odds: Floats, suspects: Ints
) -> tuple[Ints, Pixels, Floats]:
    """Add every frame of the suspect steps, and judge those steps again: frames, thumbnails and chances."""
    seen = dict(zip(window.numbers.tolist(), window.thumbnails, strict=True))
    spans = [range(frames[step - 1], frames[step] + 1) for step in suspects]
    # The ends are decoded again too, so that a difference in drift is not taken for the cut.
    to_decode = sorted({frame for span in spans if not seen.keys() >= set(span) for frame in span})
    thumbnailer = Thumbnailer(film)
    for number, frame in zip(to_decode, decode_frames(film, to_decode, draft=True), strict=True):
        seen[number] = thumbnailer.thumbnail(thumbnailer.grid(frame))
    opened = {frame for span in spans for frame in span[1:]}
    all_frames = np.array(sorted(opened.union(frames.tolist())))
    thumbnails = np.stack([seen[frame] for frame in all_frames.tolist()])
    odds = odds[np.searchsorted(frames, all_frames)]
    fresh = np.array([frame in opened for frame in all_frames.tolist()])
    reach = np.ones(2 * SECOND_LOOK_CONTEXT + 1)
    near = np.convolve(fresh, reach)[SECOND_LOOK_CONTEXT:-SECOND_LOOK_CONTEXT] > 0
    odds[fresh] = _odds(thumbnails[near], all_frames[near] / judged_rate(film), window.area)[fresh[near]]
    return all_frames, thumbnails, odds
