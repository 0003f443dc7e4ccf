"""Find the frame to leave on and the frame to enter on. Each pair is worked out once, and kept."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reelmatch.arrays import Arrays, Floats, unit
from reelmatch.features import motion, silhouettes, sound
from reelmatch.jobs.cutting.gather import Wish
from reelmatch.jobs.cutting.window import OUTLINES, Spot, Window
from reelmatch.library.clips import part_size
from reelmatch.library.films import save_decoded
from reelmatch.library.plans import Plan, Stage, Step
from reelmatch.library.recipes import named
from reelmatch.matchcut.cues import rows_of
from reelmatch.matchcut.kinds.motion import flow_field
from reelmatch.models import ENCODER
from reelmatch.progress import Advance
from reelmatch.results.match_cuts import MatchCut, Side
from reelmatch.threads import side_by_side

VERSION = "7"
"""Change it whenever a kind's score does."""
SAME_PICTURE = 0.15
"""The mean difference between two glances, as a share of their contrast."""
LOOKS = 2
"""How many times the encoder may check a frame that tracking points to."""
UNSEEN = 0.997
"""Counts a followed silhouette a little less than one that was read, so that a still shot needs no check."""


def stored_name(feature: str, spots: Sequence[Spot], wish: Wish) -> str:
    versions = VERSION, ENCODER, silhouettes.VERSION, motion.VERSION, sound.VERSION
    return named(feature, versions, str(wish.mix), wish.flow.name, [spot.recipe for spot in spots])


def exact_cuts(
    pairs: Sequence[tuple[Spot, Spot]], wish: Wish, *, floor: float, fitness: float = 0
) -> Plan[list[MatchCut]]:
    """The best cut between each pair of spots.

    It has no score or why if its cosine is under `floor`, or either vector is shorter than `fitness`.
    """
    names = [stored_name("cut", pair, wish) for pair in pairs]
    entries = [outgoing.entry for outgoing, _ in pairs]
    found = [entry.library.load(entry.id, name) or {} for entry, name in zip(entries, names, strict=True)]

    def keep(places: list[int], cuts: Arrays) -> None:
        for key, value in cuts.items():
            number, name = key.split()
            found[places[int(number)]][name] = value
        for place in places:
            save_decoded(entries[place], names[place], found[place])

    if missing := [place for place, cut in enumerate(found) if not cut]:
        count = max(min(part_size(spot.entry.film) for place in missing for spot in pairs[place]) // 2, 1)
        parts = [missing[start : start + count] for start in range(0, len(missing), count)]
        yield Stage(
            "Finding the cut points",
            [
                Step(_best_cuts, ([pairs[place] for place in part], wish), partial(keep, part), len(part))
                for part in parts
            ],
        )
    return [
        MatchCut(_side(pair[0], cut, 0), _side(pair[1], cut, 1), *_verdict(cut, floor, fitness))
        for pair, cut in zip(pairs, found, strict=True)
    ]


def vector_at(spot: Spot, wish: Wish) -> Floats:
    """[1, width]: the description of a spot that has only one choice of frame."""

    def describe() -> Arrays:
        window = Window(spot, wish)
        return {"vector": window.vectors()[window.open]}

    return spot.entry.library.feature(spot.entry.id, stored_name("moment", [spot], wish), describe)["vector"]


def _best_cuts(pairs: list[tuple[Spot, Spot]], wish: Wish, advance: Advance = lambda amount: None) -> Arrays:
    """Each pair's arrays, with its number before their names."""
    from threadpoolctl import threadpool_limits

    from reelmatch.models.runtime import CPU, threads_for

    provider = CPU
    if "outline" in wish.mix.needs:
        from reelmatch.models.pictures import picture_encoder

        provider = picture_encoder().provider
    cuts: Arrays = {}
    with threadpool_limits(1):  # Every core has a pair of its own.
        for number, cut in enumerate(
            side_by_side(lambda pair: _best_cut(*pair, wish), pairs, threads=threads_for(provider))
        ):
            cuts |= {f"{number} {name}": value for name, value in cut.items()}
            advance(1)
    return cuts


def _best_cut(outgoing: Spot, incoming: Spot, wish: Wish) -> Arrays:
    windows = Window(outgoing, wish), Window(incoming, wish)

    def best(unseen: float) -> tuple[tuple[int, int], float]:
        first, second = (each.vectors() * np.where(each.seen, 1, unseen)[:, None] for each in windows)
        scores = first @ second.T * wish.mix.scrutinise(windows[0].cues, windows[1].cues)
        # Where nothing matches, any frame that may be cut on still beats one that may not.
        scores = np.where(np.outer(windows[0].open, windows[1].open), scores, -np.inf)
        return divmod(int(scores.argmax()), len(second)), float(scores.max())

    for _ in range(LOOKS):
        for window, row in zip(windows, best(UNSEEN)[0], strict=True):
            if not window.seen[row]:
                window.look_at(row)
    rows, score = best(0)
    sides = [rows_of(window.cues, row) for window, row in zip(windows, rows, strict=True)]
    first, second = (window.vectors()[row] for window, row in zip(windows, rows, strict=True))
    # A false boundary inside one shot would otherwise be the perfect match.
    same_picture = (
        np.abs(sides[0]["glance"].astype(int) - sides[1]["glance"]).mean()
        < SAME_PICTURE * sides[0]["glance"].std()
    )
    cut = {
        "cosine": np.array(0 if same_picture or score <= 0 else unit(first) @ unit(second)),
        "fitness": np.linalg.norm([first, second], axis=1).min(),
        "frames": np.array([window.frames[row] for window, row in zip(windows, rows, strict=True)]),
        "score": np.array(score),
        "why": np.array(wish.mix.explain(*sides) if score > 0 else ""),
    }
    if outlines := [name for kind, name in OUTLINES.items() if kind in wish.mix.weights]:
        cut["silhouettes"] = np.array([side[outlines[0]] for side in sides])
    if "motion" in wish.mix.needs:
        cut["flows"] = np.array([flow_field(side) for side in sides], np.float32)
    return cut


def _verdict(cut: Arrays, floor: float, fitness: float) -> tuple[float, str]:
    holds = cut["cosine"] >= floor and cut["fitness"] >= fitness
    return (float(cut["score"]), str(cut["why"])) if holds else (0.0, "")


def _side(spot: Spot, cut: Arrays, index: int) -> Side:
    film = spot.entry.film
    return Side(
        film,
        spot.shot,
        film.clock.time_of(cut["frames"][index] + spot.leaving),
        spot.area,
        silhouette=cut["silhouettes"][index].astype(np.float32) if "silhouettes" in cut else None,
        flow=cut["flows"][index] if "flows" in cut else None,
    )
