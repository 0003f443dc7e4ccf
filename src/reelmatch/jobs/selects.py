"""Match cuts as an editor has left them: kept, rejected and nudged."""

import dataclasses
import logging
from fractions import Fraction

from reelmatch.errors import FilmError
from reelmatch.files import PathLike
from reelmatch.library.catalogue import entry_of
from reelmatch.library.films import add_film
from reelmatch.library.labels import Candidate, FilmSpan
from reelmatch.library.store import Library
from reelmatch.library.verdicts import Proposal, verdicts_in
from reelmatch.results.match_cuts import MatchCut, MatchCuts, Side

log = logging.getLogger("reelmatch")


def proposals_of(cuts: MatchCuts, library: Library) -> list[Proposal]:
    """Each pair in the form that the library stores."""
    films = {side.film for pair in cuts.pairs for side in (pair.outgoing, pair.incoming)}
    ids = {film: add_film(library, film.path).id for film in films}
    proposals = []
    for pair in cuts.pairs:
        shots = (FilmSpan(ids[side.film], side.shot) for side in (pair.outgoing, pair.incoming))
        candidate = Candidate(cuts.kind, *shots)
        proposals.append(
            Proposal(candidate, pair.outgoing.cut, pair.incoming.cut, float(pair.score), pair.why)
        )
    return proposals


def reviewed(cuts: MatchCuts, library: Library) -> MatchCuts:
    """`cuts` without the pairs that were rejected, and with nudged cut points."""
    verdicts, pairs = verdicts_in(library), []
    for pair, proposed in zip(cuts.pairs, proposals_of(cuts, library), strict=True):
        decided = verdicts.get(proposed.candidate, proposed)
        if decided.verdict != "rejected":
            outgoing = dataclasses.replace(pair.outgoing, cut=decided.leave)
            incoming = dataclasses.replace(pair.incoming, cut=decided.enter)
            pairs.append(dataclasses.replace(pair, outgoing=outgoing, incoming=incoming))
    return dataclasses.replace(cuts, pairs=tuple(pairs))


def kept_cuts(*, library: Library | PathLike | None = None) -> MatchCuts:
    """The match cuts that were kept in the review page, best first, ready for `write`."""
    library, pairs = Library.of(library), []

    def side(shot: FilmSpan, cut: Fraction) -> Side:
        return Side(entry_of(library, shot.film_id).film, shot.span, cut)

    for shots, kept in verdicts_in(library).items():
        if kept.verdict == "kept":
            try:
                sides = side(shots.outgoing, kept.leave), side(shots.incoming, kept.enter)
            except FilmError as error:
                log.warning(f"Left out a kept pair: {error}")
            else:
                pairs.append(MatchCut(*sides, kept.score, kept.why))
    return MatchCuts(tuple(pairs), "kept", None if pairs else "No pair has been kept.")
