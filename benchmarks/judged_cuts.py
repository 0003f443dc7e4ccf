"""Judge match cuts blind, ours shuffled with the paper's heuristics, and count pairs of one setup.

python -m benchmarks.judged_cuts ../shared/data/films [--sheets FOLDER]

Verdicts are read from judged_cuts.json; those that it holds are model-labelled. With --sheets, every pair
that has none is drawn, with a code and without its method, score or mask. Add the codes to the file.
"""

import argparse
import hashlib
import json
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

import reelmatch
from benchmarks.process import print_table
from reelmatch.media.frames import read_frames
from reelmatch.results.match_cuts import MatchCut, Side

RIVALS = {"frame": "h2", "motion": "h4"}
JUDGED, CHECKED = 20, 30
STILL, ACROSS, DOWN = (250, 140), 3, 8
TRAIL_SECONDS = 0.35
VERDICTS = Path(__file__).with_suffix(".json")


def code_of(kind: str, pair: MatchCut) -> str:
    facts = kind, pair.outgoing.film.path.name, pair.outgoing.cut, pair.incoming.cut
    return hashlib.sha256(" ".join(map(str, facts)).encode()).hexdigest()[:5]


def is_one_setup(pair: MatchCut, reference: dict) -> bool:
    starts = [start for start, _ in reference["shots"]]
    times = float(pair.outgoing.cut) - 0.02, float(pair.incoming.cut) + 0.02
    shots = set(np.searchsorted(starts, times, "right") - 1)
    return len(shots) == 1 or any(shots <= set(setup) for setup in reference["setups"])


def still_of(side: Side, *, leaving: bool, trails: bool) -> np.ndarray:
    """The frame at the cut. Trails, from a tracker that neither method ranks by, end in a dot."""
    clock = side.film.clock
    cut, length = clock.nearest_edge(side.cut), round(TRAIL_SECONDS * side.film.rate) if trails else 0
    start, end = clock.nearest_edge(side.shot.start), clock.nearest_edge(side.shot.end)
    frames = (
        range(max(cut - 1 - length, min(start, cut - 1)), cut)
        if leaving
        else range(cut, min(cut + 1 + length, end))
    )
    pictures = list(read_frames(side.film, frames, size=STILL, area=side.area))
    still = (255 * (pictures[-1 if leaving else 0] / 255) ** 0.7).astype(np.uint8)
    greys = [cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in pictures]
    points = cv2.goodFeaturesToTrack(greys[0], 45, 0.01, 18) if trails else None
    if points is not None:
        paths, kept = [points], np.ones(len(points), bool)
        for before, after in pairwise(greys):
            points, found, _ = cv2.calcOpticalFlowPyrLK(before, after, points, None, winSize=(13, 13))
            paths.append(points)
            kept &= found[:, 0] == 1
        for path in np.hstack(paths)[kept].round().astype(np.int32):
            cv2.polylines(still, [path], False, (255, 255, 0), 1, cv2.LINE_AA)
            cv2.circle(still, path[-1].tolist(), 2, (255, 0, 0), -1)
    return still


def draw_sheets(folder: Path, kind: str, pairs: dict[str, MatchCut]) -> None:
    cards = []
    for code, pair in sorted(pairs.items()):
        sides = ((pair.outgoing, True), (pair.incoming, False))
        stills = [still_of(side, leaving=leaving, trails=kind == "motion") for side, leaving in sides]
        card = np.pad(np.hstack(stills), ((20, 0), (0, 14), (0, 0)), constant_values=255)
        cards.append(cv2.putText(card, code, (2, 16), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 1))
    rows = [np.hstack([*cards, *cards[:1] * 2][at : at + ACROSS]) for at in range(0, len(cards), ACROSS)]
    for at in range(0, len(rows), DOWN):
        cv2.imwrite(str(folder / f"{kind}-{at // DOWN}.png"), np.vstack(rows[at : at + DOWN])[..., ::-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", type=Path)
    parser.add_argument("--sheets", type=Path)
    arguments = parser.parse_args()
    verdicts = json.loads(VERDICTS.read_text())
    good, judged = set(verdicts["good"].split()), {*verdicts["good"].split(), *verdicts["bad"].split()}
    rows = []
    for kind, rival in RIVALS.items():
        waiting = {}
        for method in (kind, rival):
            cells, totals = [], np.zeros(5, int)
            for film in sorted(arguments.films.glob("*/*.mp4")):
                pairs = reelmatch.match_cuts(film, kind=method, top=CHECKED).pairs
                codes = {code_of(kind, pair): pair for pair in pairs[:JUDGED]}
                waiting |= {code: pair for code, pair in codes.items() if code not in judged}
                reference = json.loads((film.parent / "shots.json").read_text())
                same = sum(is_one_setup(pair, reference) for pair in pairs)
                totals += len(good & set(codes)), len(codes), len(set(codes) - judged), same, len(pairs)
                cells.append(f"{len(good & set(codes))} of {len(codes)}")
            precision = f"{totals[0] / max(totals[1] - totals[2], 1):.2f}"
            rows.append([method, *cells, precision, totals[2], f"{totals[3]} of {totals[4]}"])
        if arguments.sheets:
            draw_sheets(arguments.sheets, kind, waiting)
    names = [film.stem for film in sorted(arguments.films.glob("*/*.mp4"))]
    print_table(["Method", *names, "Precision", "Not judged", "One setup, top 30"], rows)


if __name__ == "__main__":
    main()
