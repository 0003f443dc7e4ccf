"""Made-up lines and clips with a known alignment."""

import numpy as np

from reelmatch.aligners.clues import gather_clues
from reelmatch.aligners.sequences import Sequences
from reelmatch.arrays import unit

SHOT_SECONDS = 3.0


def story(num_lines, **options):
    sequences, truth = sequences_of(num_lines, **options)
    return gather_clues(sequences), truth


def sequences_of(num_lines, *, seed=0, likeness=0.2, film_seed=None):
    """Shots of two clips, of which every fourth is undescribed. Also gives the lines' true spans."""
    rng = np.random.default_rng(seed)
    common = unit(np.ones(768))
    shots = np.arange(num_lines) * 4 // 3
    subjects = unit(rng.standard_normal((shots[-1] + 1, 768)))
    lines = unit(0.22 * common + likeness * subjects[shots] + unit(rng.standard_normal((num_lines, 768))))
    if film_seed is not None:
        subjects = unit(np.random.default_rng(film_seed).standard_normal(subjects.shape))
    noise = 0.3 * unit(rng.standard_normal((2 * len(subjects), 768)))
    clips = unit(0.4 * common + subjects.repeat(2, axis=0) + noise)
    sequences = Sequences(
        lines,
        clips,
        np.full(num_lines, 50.0),
        np.full(len(clips), SHOT_SECONDS / 2),
        np.arange(len(clips)) % 2 == 0,
    )
    return sequences, np.stack([shots, shots + 1], axis=1) * SHOT_SECONDS
