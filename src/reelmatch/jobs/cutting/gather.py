"""Gather a film's moments from what the library holds."""

from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints
from reelmatch.features import content
from reelmatch.features.flow import Flow
from reelmatch.jobs.cutting.reel import Reel
from reelmatch.matchcut.guesses import with_guesses
from reelmatch.matchcut.kinds.framing import FRAME
from reelmatch.matchcut.kinds.mix import Mix
from reelmatch.matchcut.kinds.motion import speeds_of
from reelmatch.matchcut.kinds.sound import SOUND, passages
from reelmatch.matchcut.moments import Moments, distinct, ranks_within, room_to_play

HANDLE_SECONDS, NUM_PAIRS = 0.5, 20
"""Unless the user says otherwise."""
SEARCH_SECONDS = 0.9
"""The cut is looked for this far on either side of a moment: over half of the way to the next clip."""
MOVES_IN_CLIP = 3
FILM_STRIDE = 1 << 20
"""Numbers a film's shots apart from every other film's."""


@dataclass(frozen=True)
class Wish:
    """What the user asked for."""

    mix: Mix
    handle: float
    flow: Flow
    across_films: bool = False
    showing: Floats | None = None
    """The embedding of a text that both shots must show."""


def wanted_clips(reel: Reel, wish: Wish) -> Bools:
    if wish.showing is None:
        return reel.showable
    return reel.showable & content.shows(reel.clips.embeddings, wish.showing)


def moments_of(reel: Reel, number: int, wish: Wish, *, leaving: bool, most: int) -> Moments:
    """Up to `most` moments of the film numbered `number`, to leave on if `leaving`, else to enter on."""
    frames = _frames(reel, wish, leaving, most)
    cues = reel.cues(frames, wish.mix.needs, leaving=leaving)
    if "outline" in wish.mix.needs and 0 < len(frames) < most:
        shots = reel.clips.shots[reel.clips_at(frames)]
        cues, rows = with_guesses(cues, shots, of="figure" if FRAME in wish.mix.weights else "subject")
        frames = frames[rows]
    shots = reel.clips.shots[reel.clips_at(frames)]
    clock = reel.film.clock
    play = np.abs(clock.seconds(frames) - clock.seconds(reel.clean[shots, 0 if leaving else 1]))
    vectors = wish.mix.describe(cues) * room_to_play(play).astype(np.float32)[:, None]
    kept = distinct(vectors, shots, most=most)
    return labelled(reel, number, wish, frames[kept], vectors[kept])


def labelled(reel: Reel, number: int, wish: Wish, frames: Ints, vectors: Floats) -> Moments:
    clips = reel.clips_at(frames)
    stretches = reel.clips.shots
    if set(wish.mix.weights) == {SOUND}:
        stretches = passages(SOUND.describe(reel.cues(reel.clips.frames, {"sound"}, leaving=False)))
    return Moments(
        films=np.full(len(frames), number),
        shots=reel.clips.shots[clips],
        frames=frames,
        setups=number * FILM_STRIDE + reel.setups[reel.clips.shots[clips]],
        passages=number * FILM_STRIDE + stretches[clips],
        looks=reel.looks[clips],
        vectors=vectors.astype(np.float16),
    )


def _frames(reel: Reel, wish: Wish, leaving: bool, most: int) -> Ints:
    """The frames that were encoded, or for motion without silhouettes each clip's liveliest."""
    by_motion = "motion" in wish.mix.needs and "outline" not in wish.mix.needs
    frames = reel.motion["frames"] if by_motion else np.unique(reel.clips.frames)
    clips = reel.clips_at(frames)
    shots = reel.clips.shots[clips]
    first, end = reel.cuttable(wish.handle, leaving=leaving)[shots].T
    slack = 0 if by_motion else int(SEARCH_SECONDS / 2 * reel.film.rate)
    kept = (
        wanted_clips(reel, wish)[clips] & (first < end) & (first - slack <= frames) & (frames < end + slack)
    )
    kept &= (reel.clean[shots, 0] <= frames) & (frames < reel.clean[shots, 1])
    if by_motion:
        speeds = np.hypot(*speeds_of(reel.motion["camera"], reel.motion["action"]))
        kept &= ranks_within(clips, speeds * kept) < np.clip(
            2 * most // len(reel.clips.shots), 1, MOVES_IN_CLIP
        )
    return frames[kept]
