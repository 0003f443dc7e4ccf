"""Several annotators judge the same pairs. One who has not finished is sent none of the others' answers."""

import dataclasses
import hashlib
from collections import Counter

from fastapi import APIRouter
from pydantic import BaseModel

from reelmatch.jobs.selects import proposals_of
from reelmatch.library.labels import labels_in, set_label
from reelmatch.library.verdicts import key_of, pairs_to_label, put_up_for_labelling
from reelmatch.matchcut.agreement import agreement, majority
from reelmatch.page.desk import TheDesk, changed_elsewhere
from reelmatch.page.routes.cuts import Wanted
from reelmatch.page.wire import Answer, Pair, Record, pair_records

router = APIRouter(prefix="/api/labelling")


class LabelChange(BaseModel):
    annotator: str
    pair: Pair
    was: bool | None
    to: bool | None


@router.post("/pairs")
def add_pairs(desk: TheDesk, wanted: Wanted) -> Record:
    def work() -> Record:
        cuts = wanted.find(desk)
        with desk.deciding():
            before = len(pairs_to_label(desk.library))
            put_up_for_labelling(desk.library, proposals_of(cuts, desk.library))
            return {"added": len(pairs_to_label(desk.library)) - before, "reason": cuts.reason}

    return desk.jobs.start("Finding pairs to label", work)


@router.get("")
def sheet(desk: TheDesk, kind: str, annotator: str = "") -> Answer:
    """The pairs in this annotator's own order and without scores, since rank would sway them."""
    annotator = annotator.strip()
    proposals = [each for each in pairs_to_label(desk.library).values() if each.candidate.kind == kind]
    votes = {key_of(candidate): given for candidate, given in labels_in(desk.library, kind=kind).items()}
    pairs = pair_records(desk, [dataclasses.replace(each, score=0, why="") for each in proposals])
    pairs.sort(key=lambda pair: hashlib.sha256(f"{annotator}{pair['key']}".encode()).digest())
    given = [votes.get(pair["key"], {}) for pair in pairs]
    for pair, its_votes in zip(pairs, given, strict=True):
        pair["answer"] = its_votes.get(annotator)
    record: Record = {
        "pairs": pairs,
        "judged": sorted(Counter(name for each in given for name in each).items()),
    }
    if pairs and all(annotator in each for each in given):
        summary = vars(agreement(given))
        record["agreement"] = summary | {
            "between": [[*who, share] for who, share in summary["between"].items()]
        }
        for pair, its_votes in zip(pairs, given, strict=True):
            yes = sum(its_votes.values())
            pair |= {"majority": majority(its_votes), "yes": yes, "no": len(its_votes) - yes}
    return Answer(record)


@router.post("/labels")
def change_label(desk: TheDesk, change: LabelChange) -> Record:
    candidate = change.pair.proposal(desk).candidate
    with desk.deciding():
        votes = labels_in(desk.library, kind=candidate.kind).get(candidate, {})
        if votes.get(change.annotator.strip()) != change.was:
            raise changed_elsewhere("your answer")
        set_label(desk.library, candidate, annotator=change.annotator, match=change.to)
    return {}
