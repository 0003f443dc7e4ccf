"""The labelled pairs that a config names, and where their embeddings come from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reelmatch.errors import DataError
from reelmatch.files import PathLike
from reelmatch.library.labels import labels_in
from reelmatch.library.store import Library
from reelmatch.research.matchcut import netflix
from reelmatch.research.matchcut.config import MatchCutRun
from reelmatch.research.matchcut.embedding_files import EmbeddingFiles
from reelmatch.research.matchcut.footage import Footage
from reelmatch.research.matchcut.label_csv import SIDES, labelled_rows
from reelmatch.research.matchcut.pairs import Pair, Vote, pairs_from


@dataclass(frozen=True)
class Corpus:
    pairs: dict[str, list[Pair]]
    """By kind of match cut."""
    embeddings: Footage | EmbeddingFiles | None
    """None for Netflix's labels without the authors' embeddings."""
    netflix_folder: Path | None = None


def open_corpus(run: MatchCutRun, library: Library | PathLike | None) -> Corpus:
    if run.data and run.data.is_dir():
        pairs = _chosen(netflix.read_pairs(run.data), run, str(run.data))
        folder = run.embeddings or run.data / "embeddings"
        wanted = run.models and (run.embeddings or run.encoders or folder.is_dir())
        return Corpus(pairs, _files(folder, pairs) if wanted else None, run.data)
    if run.random_negatives:
        raise DataError("random_negatives applies only to Netflix's data.")
    if run.embeddings:
        if run.data is None:
            raise DataError("With embeddings, set data to a CSV file of labels or to Netflix's folder.")
        pairs = _chosen(_gathered(_numbered_votes(run.data, run)), run, str(run.data))
        return Corpus(pairs, _files(run.embeddings, pairs))
    footage = Footage(Library.of(library))
    for encoder in run.encoders:
        footage.check(encoder)
    if run.data:
        return Corpus(_chosen(_gathered(_timed_votes(run.data, run, footage)), run, str(run.data)), footage)
    source = f"The library at {footage.library.path}"
    return Corpus(_chosen(_gathered(_library_votes(footage)), run, source), footage)


def _kind(cells: dict[str, str], run: MatchCutRun) -> str:
    return cells.get("kind") or (*run.kinds, "frame")[0]


def _numbered_votes(path: Path, run: MatchCutRun) -> Iterator[tuple[str, Vote]]:
    for row in labelled_rows(path):
        first, second = map(row.shot, SIDES)
        yield _kind(row.cells, run), Vote(row.source, first, second, row.annotator, row.match, row.split)


def _timed_votes(path: Path, run: MatchCutRun, footage: Footage) -> Iterator[tuple[str, Vote]]:
    checked = []  # Every row is checked before any film is decoded.
    for row in labelled_rows(path):
        answer, sides = (row.annotator, row.match, row.split), []
        for side in SIDES:
            film, time = path.parent / row.cell(f"{side}_film"), row.time(side)
            sides.append((footage.open(film, time, source=row.source), time))
        checked.append((row, sides, answer))
    for row, sides, answer in checked:
        first, second = (footage.shot_at(*side) for side in sides)
        yield _kind(row.cells, run), Vote(row.source, first, second, *answer)


def _library_votes(footage: Footage) -> Iterator[tuple[str, Vote]]:
    answers: dict[tuple[str, Vote], set[bool]] = defaultdict(set)
    for candidate, votes in labels_in(footage.library).items():
        shots = [
            footage.shot_at(entry, (side.span.start + side.span.end) / 2)
            for side in (candidate.outgoing, candidate.incoming)
            if (entry := footage.find(side.film_id))
        ]
        for annotator, match in votes.items() if len(shots) == 2 else ():
            answers[candidate.kind, Vote("The library", shots[0], shots[1], annotator, True)].add(match)
    # A new shot list can merge two judged pairs into one. Where their answers differ, neither counts.
    for (kind, vote), given in answers.items():
        if len(given) == 1:
            yield kind, vote._replace(match=given.pop())


def _gathered(votes: Iterator[tuple[str, Vote]]) -> dict[str, list[Pair]]:
    by_kind = defaultdict(list)
    splits: dict[tuple[str, str], str | None] = {}
    for kind, vote in votes:
        by_kind[kind].append(vote)
        for shot in vote.first, vote.second:
            if (earlier := splits.setdefault((kind, shot.film), vote.split)) != vote.split:
                raise DataError(
                    f"{vote.source}: a film of this {vote.split} pair is in the {earlier} split too."
                )
    return {kind: pairs_from(its_votes) for kind, its_votes in by_kind.items()}


def _chosen(pairs: dict[str, list[Pair]], run: MatchCutRun, source: str) -> dict[str, list[Pair]]:
    pairs = {kind: its_pairs for kind, its_pairs in pairs.items() if its_pairs}
    if not pairs:
        raise DataError(f"{source} has no labels. Judge pairs in `reelmatch review`, or give a CSV as data.")
    for kind in run.kinds:
        if kind not in pairs:
            raise DataError(f"{source} has no {kind} labels, only {', '.join(pairs)}.")
    return {kind: pairs[kind] for kind in run.kinds or pairs}


def _files(folder: Path, pairs: dict[str, list[Pair]]) -> EmbeddingFiles:
    shots = (shot for its_pairs in pairs.values() for pair in its_pairs for shot in (pair.first, pair.second))
    return EmbeddingFiles(folder, {shot.film for shot in shots})
