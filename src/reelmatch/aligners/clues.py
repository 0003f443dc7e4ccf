"""What the default aligner knows about lines and clips, scaled so that scripts and films are comparable."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from reelmatch.aligners.novelty import novelty_of
from reelmatch.aligners.plain import running_total
from reelmatch.aligners.sequences import Sequences
from reelmatch.arrays import Bools, Floats, Ints, unit

USUAL_LINE_LENGTH = 60
COSINE_SCALE = 30
LEAST_VARIANCE = 0.1
"""Of a film's unit vectors. Edited films have 0.15 or more."""


@dataclass(frozen=True, eq=False)
class Clauses:
    """The lines' first and last clauses, in the same space as the lines."""

    openings: Floats
    """[num_lines, dim]."""
    closings: Floats
    counts: Ints
    """[num_lines]."""


@dataclass(frozen=True, eq=False)
class Rows:
    """Parallel arrays that are indexed together."""

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))


@dataclass(frozen=True, eq=False)
class LineClues(Rows):
    plain: Floats
    """[num_lines, dim]. Times a clip's `plain`: their cosine, scaled."""
    usual: Floats
    """[num_lines]: the mean of that over the whole script and film, which differs by language and by look."""
    whole: Floats
    """[num_lines, dim]. Times a clip's `distinct`: standard deviations above the line's mean in the film."""
    opening: Floats
    closing: Floats
    length: Floats
    """[num_lines]: the log of the line's length against the script's mean."""
    clauses: Floats
    """[num_lines]: the same for its number of clauses."""
    outermost: Floats
    """[num_lines]: 1 for the first line and the last, where a recap comments instead of describing."""


@dataclass(frozen=True, eq=False)
class ClipClues(Rows):
    starts: Floats
    """[num_clips], in seconds. Clips are in order, and may leave holes."""
    ends: Floats
    plain: Floats
    """[num_clips, dim]."""
    distinct: Floats
    """[num_clips, dim]: what tells the clip from the rest of its film."""
    cut: Floats
    """[num_clips]: 1 where the clip starts a shot."""
    change: Floats
    """[num_clips]: how unlike the clip before it is, from 0 to about 1."""
    fresh: Floats
    """[num_clips]: see `novelty_of`, as for `scene`."""
    scene: Floats
    tempo: Floats
    """[num_clips]: what each of its seconds counts for; see `at_usual_tempo`."""
    credits: Floats
    """[num_clips]: how much it looks like titles or credits, from 0 to 1."""

    @property
    def seconds(self) -> Floats:
        """[num_clips], at the usual tempo."""
        return (self.ends - self.starts) * self.tempo

    def shares_of_shots(self) -> Floats:
        """[num_clips]: the part of its shot that each clip is."""
        shots, seconds = np.cumsum(self.cut).astype(np.int64), self.ends - self.starts
        return (seconds / np.bincount(shots, seconds)[shots]).astype(np.float32)


@dataclass(frozen=True)
class Pace:
    """The kind of script: a shot list takes a shot a line, and a recap a scene."""

    seconds: float
    """Of film at the usual tempo, for each line."""
    shots: float
    clips: float
    wordiness: float
    """The log of the mean line's length against a usual one."""


@dataclass(frozen=True, eq=False)
class Clues:
    lines: LineClues
    clips: ClipClues
    pace: Pace


def gather_clues(
    sequences: Sequences,
    clauses: Clauses | None = None,
    credits: Floats | None = None,
    tempo: Floats | None = None,
) -> Clues:
    """Line lengths are in bytes. `credits` ([num_clips]) is each clip's cosine to a caption of credits."""
    num_lines = len(sequences.lines)
    clauses = clauses or Clauses(sequences.lines, sequences.lines, np.ones(num_lines, np.int64))
    ones = np.ones(len(sequences.clips), np.float32)
    clips = _clip_clues(sequences, 0 * ones if credits is None else credits, ones if tempo is None else tempo)
    spread = _moments(clips.distinct)
    # In a film of one still view, what differs from clip to clip is noise, and must not be scaled up.
    variety = min(float(clips.plain.var(axis=0).sum()) / LEAST_VARIANCE, 1)

    def standardised(texts: Floats) -> Floats:
        deviations = np.sqrt(np.maximum(((texts @ spread) * texts).sum(axis=1, keepdims=True), 1e-8))
        return texts * (variety / deviations)

    # A few lines have no common part worth the name: taking their mean off would leave them opposites.
    common = sequences.lines.mean(axis=0) * min(1.0, (num_lines - 1) / 6)
    whitener = _whitener(sequences.lines - common, damping=0.05)
    whole, opening, closing = (
        standardised(whitener(texts - common))
        for texts in (sequences.lines, clauses.openings, clauses.closings)
    )
    plain = COSINE_SCALE * sequences.lines
    usual = np.full(num_lines, plain.mean(axis=0) @ clips.plain.mean(axis=0))
    lengths, counts = np.asarray(sequences.line_lengths, np.float32), np.log(clauses.counts, dtype=np.float32)
    outermost = np.isin(np.arange(num_lines), [0, num_lines - 1]).astype(np.float32)
    lines = LineClues(
        plain,
        usual,
        whole,
        opening,
        closing,
        np.log(lengths / lengths.mean()),
        counts - counts.mean(),
        outermost,
    )
    wordiness = float(np.clip(np.log(lengths.mean() / USUAL_LINE_LENGTH), -1, 1))
    return Clues(lines, clips, pace_of(clips, num_lines, wordiness))


def pace_of(clips: ClipClues, num_lines: int, wordiness: float) -> Pace:
    seconds = float((clips.seconds * (1 - 0.8 * clips.credits)).sum())
    each = 1 / num_lines
    return Pace(each * seconds, each * max(float(clips.cut.sum()), 1), each * len(clips), wordiness)


def _clip_clues(sequences: Sequences, credits: Floats, tempo: Floats) -> ClipClues:
    edges = running_total(np.asarray(sequences.clip_seconds, np.float64))
    centred = sequences.clips - sequences.clips.mean(axis=0)
    distinct = unit(_whitener(centred, damping=0.03)(centred))
    distinct = distinct - distinct.mean(axis=0)
    fresh, scene = novelty_of(distinct)
    return ClipClues(
        starts=edges[:-1],
        ends=edges[1:],
        plain=sequences.clips,
        distinct=distinct,
        cut=sequences.starts_shot.astype(np.float32),
        change=np.insert(np.square(np.diff(unit(centred), axis=0)).sum(axis=1) / 2, 0, 1),
        fresh=fresh,
        scene=scene,
        tempo=tempo,
        credits=np.clip((credits - 0.12) * COSINE_SCALE, 0, 1).astype(np.float32),
    )


def _moments(vectors: Floats) -> Floats:
    return vectors.T @ vectors / len(vectors)


def _whitener(vectors: Floats, *, damping: float) -> Callable[[Floats], Floats]:
    """Shrinks the directions in which `vectors` vary most, so that no one scene drowns the rest.

    Only the few directions that hold more than about `damping` of the variance are touched.
    """
    sketch = np.random.default_rng(0).standard_normal((vectors.shape[1], 48), np.float32)
    for _ in range(3):
        sketch = np.linalg.qr(vectors.T @ (vectors @ sketch))[0]
    variances, turn = np.linalg.eigh(_moments(vectors @ sketch))
    directions = sketch @ turn
    floor = damping * np.square(vectors).sum() / len(vectors) + 1e-12
    removed = 1 - np.sqrt(floor / (np.maximum(variances, 0) + floor))
    return lambda others: others - (others @ directions * removed) @ directions.T
