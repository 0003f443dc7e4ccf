"""From features to an alignment with confidences, at the usual size and at ten times it.

python -m benchmarks.aligning
"""

import sys
import time

import numpy as np

from benchmarks.process import print_table, run
from benchmarks.synthetic import sequences
from reelmatch.aligners.belonging import belonging
from reelmatch.aligners.fixed import Fixed
from reelmatch.aligners.focus import focused_clues
from reelmatch.aligners.order import film_order
from reelmatch.aligners.placer import Placer

SIZES = ((1_500, 2_000), (15_000, 20_000))


def measure(num_lines: int, num_clips: int) -> list[str]:
    made, truth = sequences(num_lines, num_clips)
    started = time.perf_counter()
    clues = focused_clues(made)
    order = film_order(clues)
    belonging(clues)
    placer = Placer(clues, order=order)
    spans = placer.place().spans
    aligned = time.perf_counter()
    placer.place({num_lines // 2: Fixed(*spans[num_lines // 2 + 3])})
    pinned = time.perf_counter()
    right = np.mean((spans[:, 0] <= 1.5 * truth) & (1.5 * truth < spans[:, 1]))
    return [f"{aligned - started:.1f} s", f"{1000 * (pinned - aligned):.0f} ms", f"{right:.1%}"]


if __name__ == "__main__":
    if len(sys.argv) == 3:
        measure(*map(int, sys.argv[1:]))
    else:
        rows = []
        for size in SIZES:
            peak = run([sys.executable, "-m", "benchmarks.aligning", *size]).peak_mb
            rows.append([*(f"{each:,}" for each in size), *measure(*size), f"{peak:,.0f} MB"])
        print_table(["Lines", "Clips", "Align", "One pin", "Lines on their clip", "Peak memory"], rows)
