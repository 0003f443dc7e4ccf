"""How well one clip cuts to another, from the index alone: for choosing among clips in a rough cut."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from reelmatch.arrays import Floats
from reelmatch.features.flow import FLOWS
from reelmatch.jobs.cutting.reel import Reel
from reelmatch.library.films import Entry
from reelmatch.matchcut.kinds.mix import Mix
from reelmatch.matchcut.setups import freshness, likeness

Moment = tuple[Entry, Fraction]
"""A film, and a time in it in seconds."""


class Smoothness:
    """Describes each of `moments` once, with no decoding; `between` then scores any of them."""

    def __init__(self, moments: Sequence[Moment], *, kind: str = "frame:2,shape:1,colour:1") -> None:
        mix = Mix.parse(kind)
        described: dict[int, tuple[object, ...]] = {}
        for entry in {entry.id: entry for entry, _ in moments}.values():
            reel = Reel(entry, FLOWS["dis"])
            rows = [row for row, (owner, _) in enumerate(moments) if owner.id == entry.id]
            frames = np.array([entry.film.clock.frame_at(moments[row][1]) for row in rows])
            clips = reel.clips_at(frames)
            leaving, entering = (
                np.hstack([np.sqrt(mix.weights[each]) * block for each, block in mix.blocks(cues).items()])
                for cues in (reel.cues(frames, mix.needs, leaving=side) for side in (True, False))
            )
            setups = [f"{entry.id} {setup}" for setup in reel.setups[reel.clips.shots[clips]]]
            described |= dict(
                zip(rows, zip(leaving, entering, reel.looks[clips], setups, strict=True), strict=True)
            )
        self._leaving, self._entering, self._looks, self._setups = (
            np.array([described[row][column] for row in range(len(moments))]) for column in range(4)
        )

    def between(self, outgoing: Sequence[int], incoming: Sequence[int]) -> Floats:
        """[len(outgoing), len(incoming)], for places in `moments`.

        From 0 for a plain cut to 1 for a perfect match, and -1 for a jump cut within one setup.
        """
        rows, columns = np.asarray(outgoing, int), np.asarray(incoming, int)
        fresh = freshness(likeness(self._looks[rows], self._looks[columns]))
        jump = (fresh == 0) | (self._setups[rows, None] == self._setups[columns])
        return np.where(jump, -1, fresh * (self._leaving[rows] @ self._entering[columns].T).clip(0))
