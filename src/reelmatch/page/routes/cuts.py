"""Finding match cuts, and keeping, rejecting or nudging them."""

from fastapi import APIRouter
from pydantic import BaseModel

import reelmatch
from reelmatch.errors import ReelmatchError
from reelmatch.jobs.selects import proposals_of
from reelmatch.library.verdicts import set_verdict, verdicts_in
from reelmatch.page.desk import Desk, TheDesk, changed_elsewhere
from reelmatch.page.routes.films import paths_of
from reelmatch.page.wire import Answer, Pair, Record, Stretch, pair_records
from reelmatch.results.match_cuts import MatchCuts

router = APIRouter(prefix="/api")


class Wanted(BaseModel):
    films: list[str] = []
    kind: str = "frame"
    top: int = 20
    across_films: bool = False
    showing: str = ""
    like: Stretch | None = None
    """Every pair leaves on its first frame."""

    def find(self, desk: Desk) -> MatchCuts:
        moment = self.like.of(desk) if self.like else None
        return reelmatch.match_cuts(
            paths_of(desk, self.films),
            kind=self.kind,
            top=self.top,
            like=(moment.film.path, moment.span.start) if moment else None,
            across_films=self.across_films,
            showing=self.showing.strip() or None,
            library=desk.library,
        )


class VerdictChange(BaseModel):
    was: Pair
    to: Pair


@router.post("/cuts")
def find(desk: TheDesk, wanted: Wanted) -> Record:
    def work() -> Record:
        cuts = wanted.find(desk)
        pairs = pair_records(desk, proposals_of(cuts, desk.library))
        return {"id": desk.hold(cuts), "pairs": pairs, "reason": cuts.reason}

    return desk.jobs.start("Finding match cuts", work)


@router.get("/verdicts")
def verdicts(desk: TheDesk) -> Answer:
    return Answer(pair_records(desk, list(verdicts_in(desk.library).values())))


@router.post("/verdicts")
def change_verdict(desk: TheDesk, change: VerdictChange) -> Answer:
    was, to = change.was.proposal(desk), change.to.proposal(desk)
    if was.candidate != to.candidate:
        raise ReelmatchError("A verdict cannot move from one pair to another.")
    with desk.deciding():
        if verdicts_in(desk.library).get(was.candidate, was) != was:
            raise changed_elsewhere("this pair")
        set_verdict(desk.library, to)
    return Answer(pair_records(desk, [to])[0])
