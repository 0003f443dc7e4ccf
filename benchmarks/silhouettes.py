"""The silhouette head on the COCO photos kept out of its training.

python -m benchmarks.silhouettes ../shared/data
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from benchmarks.process import print_table
from reelmatch.features import content, silhouettes
from reelmatch.matchcut.kinds.framing import LEAST_CERTAINTY, SMALLEST
from reelmatch.models.pictures import SIZE, picture_encoder
from training.silhouette_sources import photos


def iou(found: np.ndarray, truth: np.ndarray, ignored: np.ndarray) -> float:
    return (found & truth).sum() / max((found & ~ignored | truth).sum(), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    kept_out = photos(parser.parse_args().data, free=False)
    pictures = [cv2.resize(photo.picture, SIZE, interpolation=cv2.INTER_AREA) for photo in kept_out]
    shares, ious, counted, ghosts, titles, drawn = [], [], [], [], [], []
    for photo, picture, encoded in zip(kept_out, pictures, picture_encoder().stream(pictures), strict=True):
        figures = silhouettes.read_figures(encoded.taps, picture[None])
        mask = silhouettes.masks_of(figures)[0, silhouettes.FIGURES]
        titles.append(content.is_title(encoded.embeddings[0]))
        drawn.append(content.is_animated(encoded.embeddings[0]))
        if not photo.things:
            ghosts.append(mask.mean() > SMALLEST and figures["certainty"][0, 0] > LEAST_CERTAINTY)
            continue
        # As in COCO's own scoring, a crowd that is not outlined person by person counts neither way.
        people, crowds = (
            np.any(
                [np.zeros(photo.picture.shape[:2]), *(t.mask for t in photo.things if t.role == role)], axis=0
            )
            for role in ("person", "doubt")
        )
        full = cv2.resize(mask.astype(np.float32), people.shape[::-1]) > 0.5
        small = [
            cv2.resize(each.astype(np.float32), mask.shape, interpolation=cv2.INTER_AREA) > 0.5
            for each in (people, crowds)
        ]
        shares.append(people.mean())
        ious.append([iou(mask, *small), iou(full, people, crowds)])
        sizes = np.array([thing.mask.mean() for thing in photo.things])
        if sizes.min() > 0.02:
            counted.append(len(silhouettes.people_in(mask, figures["offsets"][0])) == len(sizes))
    print_table(
        ["People cover more than", "Photos", "Mean IoU at 56 x 56", "At the photo's size"],
        [
            [f"{least:.0%}", len(some), *(f"{mean:.3f}" for mean in some.mean(0))]
            for least in (0.05, 0.01, 0)
            for some in [np.array(ious)[np.array(shares) > least]]
        ],
    )
    print(f"The number of people is right in {sum(counted)} of {len(counted)} photos where each covers 2%.")
    print(f"A usable figure is found in {sum(ghosts)} of {len(ghosts)} photos of nobody.")
    print(f"{sum(titles)} of {len(titles)} photos are taken for titles, and {sum(drawn)} for animation.")


if __name__ == "__main__":
    main()
