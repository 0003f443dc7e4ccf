"""The tables that need no training: the labels, annotators' agreement, and the heuristics' precision."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from reelmatch.matchcut.agreement import agreement, majority
from reelmatch.research.matchcut import netflix
from reelmatch.research.matchcut.pairs import SPLITS, Examples, Pair, average_precision
from reelmatch.research.tables import Figure, Table

ByKind = dict[str, list[Pair]]


def figure(value: float | None) -> Figure | str:
    return "" if value is None else Figure((value,), digits=3)


def label_table(pairs: ByKind) -> Table:
    """The supplement's section 1.4, and the agreement between each two annotators of its section 1.6."""
    columns = pairs | (
        {"overall": [pair for each in pairs.values() for pair in each]} if len(pairs) > 1 else {}
    )
    sums = [agreement(pair.votes for pair in each) for each in columns.values()]
    rows: list[list[Figure | str]] = [
        ["Annotated pairs", *(f"{each.num_pairs:,}" for each in sums)],
        ["Positive pairs (majority label)", *(f"{each.num_positive:,}" for each in sums)],
        ["Positive rate", *(figure(each.num_positive / each.num_pairs) for each in sums)],
    ]
    if any(each.num_tied for each in sums):
        rows.append(["Tied pairs (not used)", *(f"{each.num_tied:,}" for each in sums)])
    if any(each.num_shared for each in sums):
        rates = [each.num_unanimous / each.num_shared if each.num_shared else None for each in sums]
        rows += [
            ["Pairs with perfect agreement", *(f"{each.num_unanimous:,}" for each in sums)],
            ["Perfect agreement rate", *map(figure, rates)],
            ["Krippendorff's alpha", *(figure(each.alpha) for each in sums)],
        ]
    for names in sums[-1].between:
        rows.append(
            [f"Annotators {' and '.join(names)} agree", *(figure(each.between.get(names)) for each in sums)]
        )
    return Table("Labels and agreement", ["", *columns], rows)


def heuristic_tables(folder: Path, pairs: ByKind) -> list[Table]:
    """The supplement's section 1.5, and the heuristics' average precision."""
    rates: list[list[Figure | str]] = []
    precisions: list[list[Figure | str]] = []
    published = netflix.read_published(folder)
    for kind, its_pairs in pairs.items():
        scored = defaultdict(list)
        for pair in its_pairs:
            for name, score in pair.heuristics.items():
                scored[name].append((pair, score))
        for name, proposed in sorted(scored.items()):
            positive = sum(bool(majority(pair.votes)) for pair, _ in proposed)
            rates.append([name, f"{len(proposed):,}", f"{positive:,}", figure(positive / len(proposed))])
        # h3 proposed no pairs, and so is measured on all of them.
        if kind == "frame" and (overlaps := netflix.read_instance_iou(folder, its_pairs)):
            scored["h3"] = list(zip(its_pairs, overlaps, strict=True))
        precisions.append([kind, "chance", *_precisions([(pair, 0.0) for pair in its_pairs]), ""])
        for name, proposed in sorted(scored.items()):
            precisions.append([kind, name, *_precisions(proposed), published.get((kind, name, "", ""), "")])
    header = ["kind", "heuristic", *(f"{split} AP" for split in SPLITS), "published test AP"]
    return [
        Table(
            "Heuristics' positive rate",
            ["heuristic", "pairs selected", "positive pairs", "positive rate"],
            rates,
        ),
        Table("Heuristics' average precision", header, precisions),
    ]


def _precisions(scored: list[tuple[Pair, float]]) -> list[Figure | str]:
    labels, scores = Examples(pair for pair, _ in scored).labels, np.array([score for _, score in scored])
    parts = (np.array([pair.split == split for pair, _ in scored]) for split in SPLITS)
    return [
        figure(average_precision(labels[part], scores[part]) if labels[part].any() else None)
        for part in parts
    ]
