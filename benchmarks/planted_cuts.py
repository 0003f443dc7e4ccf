"""Do planted match cuts come first, and at the right frames? Ours beside the paper's heuristics.

python -m benchmarks.planted_cuts ../shared/data [--reels 3] [--seed 0] [--raft FILE]
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

import reelmatch
from benchmarks.planted_reels import RATE, SHOT_FRAMES, Take, framing_takes, motion_takes, write_reel
from benchmarks.process import print_table
from reelmatch.features.faces import count_faces
from reelmatch.results.match_cuts import MatchCuts
from training.silhouette_sources import photos

NUM_PLANTS, TOP = 3, 10


def materials(data: Path) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Backdrops with nobody in them, and whole people cut out, from photos that the head never saw."""
    backdrops, figures = [], []
    for photo in photos(data, free=False):
        if not photo.things:
            backdrops.append(photo.picture)
        for thing in photo.things:
            mask = thing.mask.astype(np.uint8)
            left, top, width, height = cv2.boundingRect(mask)
            whole = thing.role == "person" and top > 2 and cv2.connectedComponents(mask)[0] == 2
            if whole and height > 150 and 1.0 < height / width < 3 and mask.sum() > 0.45 * width * height:
                figures.append(
                    np.dstack([photo.picture, 255 * mask])[top : top + height, left : left + width]
                )
    # An outline may be of a hand or a leg; a face makes it a character.
    shown = (
        np.pad(figure[..., :3] * (figure[..., 3:] > 0), ((20, 20), (20, 20), (0, 0))) for figure in figures
    )
    return backdrops, [figure for figure, count in zip(figures, count_faces(shown), strict=True) if count]


def marks(result: MatchCuts, takes: list[Take]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {"first": [], "precision": [], "errors": [], "duplicates": []}
    for rank, pair in enumerate(result.pairs, 1):
        frames = [round(pair.outgoing.cut * RATE) - 1, round(pair.incoming.cut * RATE)]
        one, other = (takes[frame // SHOT_FRAMES] for frame in frames)
        found["duplicates"].append(one.backdrop is other.backdrop)
        if one.plant is not None and one.plant == other.plant and one is not other:
            found["first"].append(rank <= NUM_PLANTS)
            found["precision"].append(len(found["first"]) / rank)
            found["errors"] += [
                abs(frames[0] % SHOT_FRAMES - one.peak),
                abs(frames[1] % SHOT_FRAMES - other.peak),
            ]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reels", type=int, default=3, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--raft", default="dis", help="h5's flow")
    arguments = parser.parse_args()
    pictures = materials(arguments.data)
    results: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        for kind, plant in (("frame", framing_takes), ("motion", motion_takes)):
            for reel in range(arguments.reels):
                rng = np.random.default_rng([arguments.seed, reel])
                shuffled = (map(pool.__getitem__, rng.permutation(len(pool))) for pool in pictures)
                film = Path(folder, f"{kind}{reel}.mp4")
                takes = write_reel(film, plant(*shuffled, rng), rng)
                for method in (kind, "h1", "h2", "h3", "h4", "h5"):
                    flow = arguments.raft if method == "h5" else None
                    result = reelmatch.match_cuts(
                        film, kind=method, top=TOP, flow=flow, library=Path(folder, "library")
                    )
                    for name, values in marks(result, takes).items():
                        results[kind, method][name] += values
    total = NUM_PLANTS * arguments.reels
    print_table(
        [
            "Reels",
            "Method",
            "Plants in the top 3",
            "AP",
            "Cut points within 2 frames",
            "Median error",
            "Duplicates",
        ],
        [
            [
                kind,
                method,
                f"{sum(found['first'])} of {total}",
                f"{sum(found['precision']) / total:.2f}",
                f"{sum(error <= 2 for error in found['errors'])} of {2 * total}",
                f"{np.median(found['errors']):g}" if found["errors"] else "",
                sum(found["duplicates"]),
            ]
            for (kind, method), found in results.items()
        ],
    )


if __name__ == "__main__":
    main()
