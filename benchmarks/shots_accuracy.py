"""How well shots are found, beside PySceneDetect's adaptive detector where that is installed.

python -m benchmarks.shots_accuracy ../shared/data/films
"""

import argparse
import importlib.util
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.process import print_table
from benchmarks.transition_reel import real_shots, write_reel
from reelmatch.media.probe import open_film
from reelmatch.transitions.detect import detect_shots

SLACK_FRAMES = 2


def mistakes(found: Iterable[int], truth: dict[str, Any]) -> tuple[list[int], list[tuple[int, int]]]:
    """The false boundaries, and the missed ones. A cut must be exact; a gradual one must fall in its span."""
    missed = [(cut, cut) for cut in truth["cuts"]]
    missed += [(first - SLACK_FRAMES, last + SLACK_FRAMES) for first, last in truth["gradual"]]
    false = []
    for frame in found:
        if window := next((each for each in missed if each[0] <= frame <= each[1]), None):
            missed.remove(window)
        elif not any(first <= frame <= last for first, last in truth.get("ignore", [])):
            false.append(frame)
    return false, missed


def ours(path: Path) -> list[int]:
    return detect_shots(open_film(path)).edges[1:-1].tolist()


def pyscenedetect(path: Path) -> list[int]:
    from scenedetect import AdaptiveDetector, detect

    return [start.frame_num for start, _ in detect(str(path), AdaptiveDetector())[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("films", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="of the generated reel")
    options = parser.parse_args()
    detectors = {"reelmatch": ours}
    if importlib.util.find_spec("scenedetect"):
        detectors["PySceneDetect"] = pyscenedetect

    def count(path: Path, truth: dict[str, Any]) -> np.ndarray:
        total = len(truth["cuts"]) + len(truth["gradual"])
        wrong = (mistakes(detector(path), truth) for detector in detectors.values())
        return np.array([(total - len(missed), len(false), len(missed)) for false, missed in wrong])

    films = sorted(options.films.glob("*/*.mp4"))
    counts = {film.stem: count(film, json.loads(film.with_name("shots.json").read_text())) for film in films}
    counts["all films"] = np.sum(list(counts.values()), axis=0)
    with tempfile.TemporaryDirectory() as folder:
        reel = Path(folder, "reel.mp4")
        counts["generated reel"] = count(reel, write_reel(reel, real_shots(options.films), options.seed))
    print_table(
        ["", *(f"{name}: F1 (found, false, missed)" for name in detectors)],
        (
            [
                name,
                *(
                    f"{2 * hit / (2 * hit + false + miss):.3f} ({hit}, {false}, {miss})"
                    for hit, false, miss in rows
                ),
            ]
            for name, rows in counts.items()
        ),
    )


if __name__ == "__main__":
    main()
