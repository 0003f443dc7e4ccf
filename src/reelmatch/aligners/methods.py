"""The aligners that `--method` can name, beside the default lattice."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from reelmatch.aligners import baselines
from reelmatch.aligners.plain import standard_similarity
from reelmatch.aligners.sequences import Aligner, Sequences
from reelmatch.arrays import Floats, Ints
from reelmatch.errors import ReelmatchError
from reelmatch.files import PathLike

NEAR_SHARE = 0.3
"""This share of all pairs is near enough to match: Drop-DTW's percentile rule, used for every baseline."""
MAX_PAIRS = 20_000_000
"""These methods hold every pair of a line and a clip in memory."""

Baseline = Callable[[Sequences, Floats], Callable[..., Ints]]
"""Takes the sequences and their distances. What it gives takes a `threshold`, so that many can be tried."""

BASELINES: dict[str, Baseline] = {
    "md": lambda _, d: partial(baselines.minimum_distance, d),
    "dtw": lambda _, d: partial(baselines.along_path, baselines.dynamic_time_warping(d), d),
    "ctw": lambda s, d: partial(
        baselines.along_path, baselines.canonical_time_warping(s.lines, s.clips, d), d
    ),
    "drop-dtw": lambda _, d: partial(baselines.drop_dtw, d),
}
METHODS = ("lattice", "neumatch", *BASELINES, "length")


def aligner_named(method: PathLike) -> Aligner:
    """`method` is one of `METHODS` but "lattice", or the path of a NeuMATCH checkpoint."""
    name = str(method)
    if name == "length":
        return lambda sequences: baselines.by_length(sequences.line_lengths, sequences.clip_seconds)
    if name in BASELINES:
        return partial(_within_limit, partial(_thresholded, BASELINES[name]))
    if name != "neumatch" and not Path(name).expanduser().is_file():
        raise ReelmatchError(
            f"There is no method {name!r}. Choose from {', '.join(METHODS)}, or give a checkpoint's path."
        )

    from reelmatch.aligners.neumatch.aligner import SHIPPED, aligner_from

    return partial(_within_limit, aligner_from(SHIPPED if name == "neumatch" else Path(name).expanduser()))


def _thresholded(baseline: Baseline, sequences: Sequences) -> Ints:
    distances = -standard_similarity(sequences)
    return baseline(sequences, distances)(threshold=np.quantile(distances, NEAR_SHARE))


def _within_limit(aligner: Aligner, sequences: Sequences) -> Ints:
    num_lines, num_clips = len(sequences.lines), len(sequences.clips)
    if num_lines * num_clips > MAX_PAIRS:
        raise ReelmatchError(
            f"{num_lines:,} lines by {num_clips:,} clips is past this method's limit of {MAX_PAIRS:,} pairs. "
            "The default method has no such limit."
        )
    return aligner(sequences)
