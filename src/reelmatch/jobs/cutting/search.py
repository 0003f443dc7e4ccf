"""Search by moment: shortlist pairs from what the library holds, then look closely at those alone."""

import dataclasses
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from reelmatch.arrays import Ints, Pixels
from reelmatch.jobs.cutting.cut_points import exact_cuts, vector_at
from reelmatch.jobs.cutting.gather import Wish, labelled, moments_of, wanted_clips
from reelmatch.jobs.cutting.reel import Reel
from reelmatch.jobs.cutting.window import Spot
from reelmatch.library.films import Entry
from reelmatch.library.plans import Plan
from reelmatch.matchcut.moments import Moments, freshness_of, shortlist
from reelmatch.matchcut.setups import LIKELY_SETUP, SAME_SCENE
from reelmatch.matchcut.variety import MOST_USES, varied
from reelmatch.progress import task
from reelmatch.results.match_cuts import MatchCut
from reelmatch.time import format_time

MOST_MOMENTS, MOST_IN_FILM = 75_000, 3_000
"""On each side. They bound memory and time; past them a shot keeps only its best moments."""
SPARE_PAIRS = 16
"""A close look changes the order, so it is given to this many more pairs than are wanted, and half again."""
ROUGH_FLOOR = 0.75
"""The share of the floor that a pair must reach before its cut points are found."""
LIKE_FLOOR = 0.85
"""With one side fixed there is less to choose from, and the user wants to see the nearest."""
MOST_LOOSE, LOOSE_FITNESS = 3, 0.91
"""A loose pair needs two sure figures with faces: a false silhouette seldom has one."""
LOOSE = "Loose. "
ONE_SHOT = "The footage has only one shot, and a match cut needs two."


class NoMatchError(Exception):
    """Says why the list is empty."""


class Search:
    def __init__(self, entries: Sequence[Entry], wish: Wish) -> None:
        self.wish, self.entries = wish, list(entries)
        self.num_films = len(entries)
        self._likeness: dict[int, Pixels] = {}
        # A hundred films' reels would not fit in memory.
        self.reel = lru_cache(maxsize=4)(
            lambda number: Reel(self.entries[number], wish.flow, closely="outline" in wish.mix.needs)
        )

    def best(self, top: int) -> Plan[list[MatchCut]]:
        outgoing, incoming = self.gather(True, False)
        if len(np.union1d(outgoing.setups, incoming.setups)) < 2:
            raise NoMatchError(self.lack(self._sought(), at_least=2))
        return (yield from self._ranked(outgoing, incoming, top))

    def like(self, entry: Entry, frame: int, top: int) -> Plan[list[MatchCut]]:
        """The best cuts that leave `entry` on `frame`."""
        number, spot = self.fixed_spot(entry, frame)
        vector = vector_at(spot, self.wish)
        if not vector.any():
            moment = f"{entry.film.path.name}@{format_time(entry.film.clock.time_of(frame))}"
            raise NoMatchError(f"There is nothing to match at {moment}: it has no {self._sought()}.")
        outgoing = labelled(self.reel(number), number, self.wish, np.array([frame]), vector)
        (incoming,) = self.gather(False)
        if not len(incoming):
            raise NoMatchError(self.lack(self._sought(), at_least=1))
        return (yield from self._ranked(outgoing, incoming, top, fixed=spot))

    def fixed_spot(self, entry: Entry, frame: int) -> tuple[int, Spot]:
        """The number of a film, which need not be in the footage, and the spot that leaves it on `frame`."""
        self.entries.append(entry)
        number = [each.id for each in self.entries].index(entry.id)
        spot = Spot.around(self.reel(number), frame, 0, leaving=True)
        return number, dataclasses.replace(spot, choices=range(frame, frame + 1))

    def gather(self, *sides: bool) -> list[Moments]:
        """All films' moments for each side: True to leave on, False to enter on."""
        most = min(MOST_MOMENTS // self.num_films + 1, MOST_IN_FILM)
        parts: list[list[Moments]] = [[] for _ in sides]
        with task("Choosing moments", self.num_films) as advance:
            for number in range(self.num_films):
                for part, leaving in zip(parts, sides, strict=True):
                    part.append(moments_of(self.reel(number), number, self.wish, leaving=leaving, most=most))
                self._likeness[number] = self._nearness(self.reel(number))
                advance(1)
        return [Moments.joined(parts.pop(0)) for _ in sides]

    def spots(self, films: Ints, frames: Ints, *, leaving: bool) -> list[Spot]:
        spots = {
            (number, frame): Spot.around(self.reel(number), frame, self.wish.handle, leaving=leaving)
            for number, frame in sorted(zip(films.tolist(), frames.tolist(), strict=True))
        }
        return [spots[place] for place in zip(films.tolist(), frames.tolist(), strict=True)]

    def _ranked(
        self, outgoing: Moments, incoming: Moments, top: int, fixed: Spot | None = None
    ) -> Plan[list[MatchCut]]:
        mix = self.wish.mix
        floor = mix.floor * (LIKE_FLOOR if fixed else 1)
        if cuts := (yield from self._above(floor, 0, outgoing, incoming, top, fixed)):
            return cuts
        kind, *others = mix.weights
        if kind.loose_floor and not others:
            cuts = yield from self._above(
                kind.loose_floor, LOOSE_FITNESS, outgoing, incoming, min(top, MOST_LOOSE), fixed
            )
        if not cuts:
            where = "in different films" if self.wish.across_films else "of different setups"
            kinds = " and ".join(kind.name for kind in mix.weights)
            raise NoMatchError(f"No two shots {where} match well enough in {kinds}.")
        return [dataclasses.replace(cut, why=LOOSE + cut.why) for cut in cuts]

    def _above(
        self, floor: float, fitness: float, outgoing: Moments, incoming: Moments, top: int, fixed: Spot | None
    ) -> Plan[list[MatchCut]]:
        pairs = shortlist(
            outgoing,
            incoming,
            self._likeness,
            top=top + top // 2 + SPARE_PAIRS,
            floor=ROUGH_FLOOR * floor,
            most_uses=MOST_USES + (fixed is None),
            across_films=self.wish.across_films,
        )
        first, second = pairs.first, pairs.second
        leaves = (
            [fixed] * len(pairs)
            if fixed
            else self.spots(outgoing.films[first], outgoing.frames[first], leaving=True)
        )
        enters = self.spots(incoming.films[second], incoming.frames[second], leaving=False)
        cuts = yield from exact_cuts(
            list(zip(leaves, enters, strict=True)), self.wish, floor=floor, fitness=fitness
        )
        scores = np.array([cut.score for cut in cuts]) * freshness_of(
            outgoing, incoming, first, second, self._likeness
        )
        order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        setups = outgoing.setups[first[order]], incoming.setups[second[order]]
        kept = order[varied(*setups, top=top, fixed_first=fixed is not None)]
        return [dataclasses.replace(cuts[index], score=float(scores[index])) for index in kept]

    def _nearness(self, reel: Reel) -> Pixels:
        """The shots' likeness out of 255, raised for neighbours: those share a scene, and its sound."""
        alike = reel.likeness.copy()
        by_sound = "sound" in self.wish.mix.needs
        least = [1, *[LIKELY_SETUP - 0.01] * 3] if by_sound else [(SAME_SCENE + LIKELY_SETUP) / 2]
        for apart, value in enumerate(least, 1):
            shots = np.arange(reel.num_shots - apart)
            alike[shots, shots + apart] = alike[shots + apart, shots] = alike[shots, shots + apart].clip(
                value
            )
        # The film already blends these into each other, or they are one fast move taken for a dissolve.
        blended = np.flatnonzero(reel.clean[:-1, 1] < reel.clean[1:, 0])
        alike[blended, blended + 1] = alike[blended + 1, blended] = 1
        return np.ceil(255 * alike.astype(np.float32).clip(0, 1)).astype(np.uint8)

    def _sought(self) -> str:
        return " together with ".join(kind.lack for kind in self.wish.mix.weights)

    def lack(self, sought: str, *, at_least: int) -> str:
        """The first sieve that too few shots pass."""
        counts = np.zeros(4, int)
        for reel in map(self.reel, range(self.num_films)):
            shots = reel.clips.shots
            long_enough = np.less(*reel.cuttable(self.wish.handle, leaving=True).T)[shots]
            sieves = np.logical_and.accumulate(
                [shots >= 0, reel.showable, long_enough, wanted_clips(reel, self.wish)]
            )
            counts += [len(np.unique(shots[sieve])) for sieve in sieves]
        few = "Fewer than two shots" if at_least > 1 else "No shots"
        reasons = [
            ONE_SHOT,
            f"{few} show more than black, titles or credits.",
            f"{few} are longer than the handle of {self.wish.handle:g} s.",
            f"{few} show what the text filter asks for.",
        ]
        for count, reason in zip(counts, reasons, strict=True):
            if count < at_least:
                return reason
        return f"The footage has no {sought}, or none outside one setup."
