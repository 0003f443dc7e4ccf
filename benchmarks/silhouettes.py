"""The silhouette head on the COCO photos kept out of its training.

python -m benchmarks.silhouettes ../shared/data
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from benchmarks.process import print_table
from reelmatch.features import silhouettes
from reelmatch.matchcut.kinds.framing import LEAST_CERTAINTY, SMALLEST
from reelmatch.models.pictures import SIZE, picture_encoder
from training.silhouette_sources import photos


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    kept_out = photos(parser.parse_args().data, free=False)
    pictures = [cv2.resize(photo.picture, SIZE, interpolation=cv2.INTER_AREA) for photo in kept_out]
    shares, ious, counted, ghosts = [], [], [], []
    for photo, picture, encoded in zip(kept_out, pictures, picture_encoder().stream(pictures), strict=True):
        figures = silhouettes.read_figures(encoded.taps, picture[None])
        mask = silhouettes.masks_of(figures)[0, silhouettes.FIGURES]
        if not photo.things:
            ghosts.append(mask.mean() > SMALLEST and figures["certainty"][0, 0] > LEAST_CERTAINTY)
            continue
        # Scored at the photo's own size, against everybody in it, crowds too.
        truth = np.any([thing.mask for thing in photo.things], axis=0)
        found = cv2.resize(mask.astype(np.float32), truth.shape[::-1]) > 0.5
        shares.append(truth.mean())
        ious.append((found & truth).sum() / (found | truth).sum())
        sizes = np.array([thing.mask.mean() for thing in photo.things])
        if sizes.min() > 0.02:
            counted.append(len(silhouettes.people_in(mask, figures["offsets"][0])) == len(sizes))
    rows = [
        [f"Mean IoU, people over {least:.0%} of the photo", len(some), f"{some.mean():.3f}"]
        for least in (0.05, 0.01, 0)
        for some in [np.array(ious)[np.array(shares) > least]]
    ]
    rows.append(
        ["Number of people right, each over 2% of the photo", len(counted), f"{np.mean(counted):.2f}"]
    )
    rows.append(["A usable figure where there is nobody", len(ghosts), sum(ghosts)])
    print_table(["Measure", "Photos", "Result"], rows)


if __name__ == "__main__":
    main()
