"""The ways to cover one line: which of its shots play, in what order, and for how long."""

from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints

MOMENTS = 4
"""Joins are scored at this many moments of each shot, evenly spaced from its first frame to its last."""
SHORTEST_CLIP = 0.8
"""In seconds. Only a shot that is shorter itself plays for less."""
GAP_COST = 2.0
"""What a line loses by ending in black, besides the worth of that time."""
BEST_SHARE = 0.5
"""A cover is worth partly its best shot, so a short one that shows the line beats a long one that may."""
KEPT, GROWN = 400, 60
"""Of the covers with some number of shots: how many are kept, and how many are tried with one shot more."""
NO_SHOT = -1


@dataclass(frozen=True, eq=False)
class Offer:
    """The shots that suit a line, best first, in parallel arrays. None lasts longer than the line."""

    duration: float
    shots: Ints
    """Numbered across all lines. A shot may be offered more than once, with different centres."""
    seconds: Floats
    centres: Floats
    """Seconds into each shot. A shot that plays in part plays around its centre."""
    worth: Floats
    """What the line would gain if it were this shot throughout. Black is worth 0."""
    shows: Bools
    """A cover has one such shot at least; the others may only fill out the time."""


@dataclass(frozen=True, eq=False)
class Covers:
    """One row for each. The first has no shot, and is always possible."""

    members: Ints
    """[num_covers, most]: places in the offer, in playing order, then `NO_SHOT`."""
    value: Floats
    """The worth of its time, and its inner joins."""
    enters: Ints
    """The moment that is shown first: `MOMENTS` for each place in the offer, then one for black."""
    leaves: Ints


def covers_of(offer: Offer, joins: Floats) -> Covers:
    """`joins` ([num_moments + 1, num_moments + 1]) is what a cut from one moment to another gains."""
    count = len(offer.seconds)
    black = np.array([count * MOMENTS])
    levels = [(np.zeros((1, 0), int), np.array([-GAP_COST]), black, black)]
    growing = levels[0][0]
    while len(members := _one_more(offer, growing)):
        shares = shares_of(offer, members)
        starts = np.clip(offer.centres[members] - shares / 2, 0, offer.seconds[members] - shares)
        enters, leaves = (
            members * MOMENTS + np.rint(time / offer.seconds[members] * (MOMENTS - 1)).astype(int)
            for time in (starts, starts + shares)
        )
        unfilled = 1 - shares.sum(axis=1) / offer.duration
        short = unfilled > 1e-6
        value = (shares * offer.worth[members]).sum(axis=1) / offer.duration
        value += BEST_SHARE * (offer.worth[members.min(axis=1)] - value)
        value += joins[leaves[:, :-1], enters[:, 1:]].sum(axis=1)
        shown = offer.shows[members].any(axis=1)
        promise = value + (1 - BEST_SHARE) * unfilled * offer.worth[-1] - GAP_COST * ~shown
        hopeful = np.flatnonzero(short | (members.shape[1] == 1))
        growing = members[hopeful[np.argsort(-promise[hopeful], kind="stable")[:GROWN]]]
        value -= GAP_COST * short
        kept = np.flatnonzero(shown)[np.argsort(-value[shown], kind="stable")[:KEPT]]
        levels.append(
            (members[kept], value[kept], enters[kept, 0], np.where(short, black, leaves[:, -1])[kept])
        )
    padded = [
        np.pad(members, [(0, 0), (0, len(levels) - 1 - size)], constant_values=NO_SHOT)
        for size, (members, *_) in enumerate(levels)
    ]
    return Covers(np.concatenate(padded), *(np.concatenate([each[i] for each in levels]) for i in (1, 2, 3)))


def shares_of(offer: Offer, members: Ints) -> Floats:
    """[num_covers, size]: each shot's seconds. All get the least, and the rest goes to the best first."""
    least = np.minimum(offer.seconds[members], SHORTEST_CLIP)
    order = np.argsort(members, axis=1)
    room = np.take_along_axis(offer.seconds[members] - least, order, axis=1)
    spare = offer.duration - least.sum(axis=1, keepdims=True)
    extra = np.empty_like(room)
    np.put_along_axis(extra, order, np.clip(spare - (room.cumsum(axis=1) - room), 0, room), axis=1)
    return least + extra


def _one_more(offer: Offer, members: Ints) -> Ints:
    """Each row with each other shot after it, unless the line is full without the row's longest shot."""
    count = len(offer.seconds)
    added = np.tile(np.arange(count), len(members))[:, None]
    before = np.repeat(members, count, axis=0)
    longer = np.hstack([before, added])[(offer.shots[before] != offer.shots[added]).all(axis=1)]
    seconds = offer.seconds[longer]
    needed = seconds.sum(axis=1) - seconds.max(axis=1) < offer.duration - 1e-6
    return longer[needed & (np.minimum(seconds, SHORTEST_CLIP).sum(axis=1) <= offer.duration + 1e-6)]
