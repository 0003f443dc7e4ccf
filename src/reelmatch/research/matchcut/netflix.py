"""Netflix's labelled pairs and published results, as in the `data` folder of github.com/Netflix/matchcut."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, FiniteFloat, NonNegativeInt, StrictBool

from reelmatch.errors import DataError
from reelmatch.matchcut.agreement import majority
from reelmatch.research.config import checked
from reelmatch.research.matchcut.pairs import SPLITS, Pair, Shot
from reelmatch.research.matchcut.reading import read_json, read_rows, text_of

KINDS = ("frame", "motion")
WIDTHS = {
    "clip": 512,
    "clip4clip": 512,
    "r2plus1d": 512,
    "yamnet": 1024,
    "swin": 1024,
    "resnet50": 2048,
    "efficientnetb7": 2560,
}
"""The length of each of the paper's encoders' embeddings."""


class _Shots(BaseModel):
    imdb_id: str
    clip1_index: NonNegativeInt
    clip2_index: NonNegativeInt

    @property
    def shots(self) -> tuple[Shot, Shot]:
        return Shot(self.imdb_id, self.clip1_index), Shot(self.imdb_id, self.clip2_index)


class _Proposal(BaseModel):
    source_name: str
    score: FiniteFloat


class _Labelled(_Shots):
    majority_label: StrictBool
    annotator_labels: dict[str, StrictBool]
    source_info: list[_Proposal] = []


class _InstanceIou(BaseModel):
    imdb_id: str
    shot1_idx: int
    shot2_idx: int
    iiou_score: FiniteFloat


Record = TypeVar("Record", bound=_Shots)


def read_pairs(folder: Path) -> dict[str, list[Pair]]:
    """The annotated pairs of each kind that the folder has."""
    files = {kind: path for kind in KINDS if (path := folder / f"dataset-{kind}.json").exists()}
    if not files:
        raise DataError(
            f"{folder} has no dataset-frame.json or dataset-motion.json. Or give a CSV of labels."
        )
    pairs: dict[str, list[Pair]] = {kind: [] for kind in files}
    for kind, path in files.items():
        for source, record, split in _records(path, _Labelled):
            if majority(record.annotator_labels) != record.majority_label:
                raise DataError(f"{source}: majority_label is not the majority of annotator_labels.")
            scores = {each.source_name.replace("heuristic ", "h"): each.score for each in record.source_info}
            pairs[kind].append(Pair(*record.shots, record.annotator_labels, split, scores))
    return pairs


def read_random_negatives(folder: Path) -> list[Pair]:
    """Pairs that nobody judged, taken to be no match."""
    records = _records(folder / "dataset-random-negatives.json", _Shots)
    return [Pair(*record.shots, {"assumed": False}, split) for _, record, split in records]


def read_instance_iou(folder: Path, pairs: list[Pair]) -> list[float] | None:
    """Heuristic 3's score for each of the frame pairs, if the folder has them."""
    if not (path := folder / "heuristic3-scores.csv").exists():
        return None
    rows = (checked(_InstanceIou, row, source=source) for source, row in read_rows(path).items())
    scores = {(row.imdb_id, row.shot1_idx, row.shot2_idx): row.iiou_score for row in rows}
    try:
        return [scores[*pair.first, pair.second.number] for pair in pairs]
    except KeyError as error:
        raise DataError(f"{path} has no row for {','.join(map(str, error.args[0]))}.") from None


def read_published(folder: Path) -> dict[tuple[str, ...], str]:
    """The authors' test AP by kind, encoder or heuristic, model and aggregator; "" where there is none."""
    published: dict[tuple[str, ...], str] = {}
    for name, model in ("experiment1.csv", ""), ("experiment2.csv", "metric"):
        for row in read_rows(folder / name).values() if (folder / name).exists() else ():
            kind, encoder, classifier, aggregator, test = (
                row.get(column, "") for column in ("task", "encoder", "model", "agg", "test-ap")
            )
            published[kind, encoder.replace("heuristic ", "h"), classifier or model, aggregator] = test
    return published


def _records(path: Path, shape: type[Record]) -> list[tuple[str, Record, str]]:
    """Each record of a JSON list, with its place in the file and its film's split."""
    items, splits = read_json(path), _film_splits(path.parent)
    if not isinstance(items, list):
        raise DataError(f"{path} must hold a JSON list of pairs.")
    records = []
    for number, item in enumerate(items, 1):
        source = f"{path}, pair {number}"
        record = checked(shape, item, source=source)
        if record.imdb_id not in splits:
            raise DataError(f"{source}: {record.imdb_id} is not in train.txt, validation.txt or test.txt.")
        records.append((source, record, splits[record.imdb_id]))
    return records


def _film_splits(folder: Path) -> dict[str, str]:
    splits: dict[str, str] = {}
    for split in SPLITS:
        for film in text_of(folder / f"{split}.txt").split():
            if splits.setdefault(film, split) != split:
                raise DataError(f"{folder}: {film} is in both {splits[film]}.txt and {split}.txt.")
    return splits
