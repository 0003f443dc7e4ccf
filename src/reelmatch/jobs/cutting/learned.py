"""Rank whole shots with a trained scorer, then find the cut points by the kind that it was trained on."""

import dataclasses

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints
from reelmatch.jobs.cutting.cut_points import exact_cuts, vector_at
from reelmatch.jobs.cutting.gather import FILM_STRIDE, moments_of, wanted_clips
from reelmatch.jobs.cutting.search import MOST_IN_FILM, NoMatchError, Search
from reelmatch.library.films import Entry
from reelmatch.library.plans import run_here
from reelmatch.library.shot_embeddings import shot_embeddings
from reelmatch.matchcut.scorer import Scorer
from reelmatch.matchcut.setups import LIKELY_SETUP
from reelmatch.matchcut.variety import varied
from reelmatch.results.match_cuts import MatchCut

RANKED_FOR_EACH = 100
"""Pairs to rank for each that is wanted, since most fall to the rule that no shot fills the list."""


def rank_with(scorer: Scorer, search: Search, *, top: int, like: tuple[Entry, int] | None) -> list[MatchCut]:
    wish = search.wish
    columns, embeddings, alike = [], [], []
    for number in range(search.num_films):
        reel = search.reel(number)
        shots = np.unique(reel.clips.shots[wanted_clips(reel, wish)])
        embedded = shot_embeddings(reel.entry, scorer.encoder)
        shots = shots[embedded[shots].any(1)]
        shots = shots[np.less(*reel.cuttable(wish.handle, leaving=True)[shots].T)]
        columns.append(
            np.stack([np.full_like(shots, number), shots, number * FILM_STRIDE + reel.setups[shots]])
        )
        embeddings.append(embedded[shots])
        alike.append(reel.likeness >= LIKELY_SETUP)
    films, shots, setups = np.hstack(columns)
    vectors = np.vstack(embeddings)
    if len(shots) < (1 if like else 2):
        raise NoMatchError(
            search.lack(f"shots for a scorer that reads {scorer.encoder}", at_least=1 if like else 2)
        )

    if like:
        number, fixed = search.fixed_spot(*like)
        reel = search.reel(number)
        shot = reel.clips.shots[reel.clips_at(np.array([fixed.frame]))]
        from_films, from_shots, from_setups = (
            np.array([number]),
            shot,
            number * FILM_STRIDE + reel.setups[shot],
        )
        sides = [shot_embeddings(reel.entry, scorer.encoder)[shot], vectors]
    else:
        from_films, from_shots, from_setups, sides = films, shots, setups, [vectors]

    def exclude(first: Ints, second: Ints) -> Bools:
        one_film = from_films[first] == films[second]
        barred = one_film & wish.across_films | (from_setups[first] == setups[second])
        for place in np.flatnonzero(one_film & ~barred):
            barred[place] = alike[films[second[place]]][from_shots[first[place]], shots[second[place]]]
        return barred

    pairs = scorer.top_pairs(*sides, top=RANKED_FOR_EACH * top, exclude=exclude)
    kept = varied(from_setups[pairs.first], setups[pairs.second], top=top, fixed_first=like is not None)
    if not len(kept):
        raise NoMatchError("All of the footage's shots are of one setup.")
    first, second = pairs.first[kept], pairs.second[kept]

    enter_on = _moments_in(search, films[second], shots[second], leaving=False)
    if like:
        leave_on = [(np.array([fixed.frame]), vector_at(fixed, wish))] * len(kept)
    else:
        leave_on = _moments_in(search, films[first], shots[first], leaving=True)
    frames = np.array([_best_frames(*one, *other) for one, other in zip(leave_on, enter_on, strict=True)])
    leaves = [fixed] * len(kept) if like else search.spots(films[first], frames[:, 0], leaving=True)
    enters = search.spots(films[second], frames[:, 1], leaving=False)
    cuts = run_here(exact_cuts(list(zip(leaves, enters, strict=True)), wish, floor=wish.mix.floor))
    return [
        dataclasses.replace(
            cut,
            score=float(score),
            why=f"The scorer gives it {score:.2f}. {cut.why}".strip(),
        )
        for cut, score in zip(cuts, pairs.scores[kept], strict=True)
    ]


def _moments_in(search: Search, films: Ints, shots: Ints, *, leaving: bool) -> list[tuple[Ints, Floats]]:
    """The frames and vectors of each shot's moments. A shot with none gets its middle frame."""
    found = {}
    for number in np.unique(films).tolist():
        reel = search.reel(number)
        moments = moments_of(reel, number, search.wish, leaving=leaving, most=MOST_IN_FILM)
        owners = reel.clips.shots[reel.clips_at(moments.frames)]
        for shot in shots[films == number].tolist():
            frames = np.append(reel.clean[shot].sum() // 2, moments.frames[owners == shot])
            found[number, shot] = frames, np.pad(moments.vectors[owners == shot], ((1, 0), (0, 0)))
    return [found[place] for place in zip(films.tolist(), shots.tolist(), strict=True)]


def _best_frames(frames: Ints, vectors: Floats, other_frames: Ints, others: Floats) -> tuple[int, int]:
    row, column = divmod(int((vectors.astype(np.float32) @ others.T).argmax()), len(others))
    return frames[row], other_frames[column]
