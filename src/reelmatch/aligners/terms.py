"""The terms whose weighted sum scores a run or a gap. Each name starts with the part that it belongs to."""

from collections.abc import Iterator

import numpy as np

from reelmatch.aligners.band import Band
from reelmatch.aligners.clues import COSINE_SCALE, ClipClues, LineClues, Pace
from reelmatch.aligners.plain import running_total
from reelmatch.arrays import Floats

Terms = Iterator[tuple[str, Floats]]

USUAL_SECONDS = 4.0
USUAL_COSINE = 0.09 * COSINE_SCALE
"""Between a line and any clip of its film. A clip that shows the line is seldom lower."""


def run_terms(band: Band, lines: LineClues, pace: Pace) -> Terms:
    """Each broadcasts to [num_lines, longest, width]."""
    yield from _similarity_terms(band, lines)
    yield from _length_terms(band, lines, pace)
    yield from _cut_terms(band, pace)
    yield "credits.share", band.mean(band.of_clips(band.clips.credits))


def _similarity_terms(band: Band, lines: LineClues) -> Terms:
    whole = band.products(lines.whole, band.clips.distinct)
    mean = band.mean(whole)
    yield "distinct.mean", mean
    yield "distinct.evidence", mean * np.sqrt(band.seconds / USUAL_SECONDS)
    yield "distinct.by shot", band.by_shot(whole)
    yield "distinct.most", band.most(whole)
    yield "novelty.similarity", band.mean(whole * band.of_clips(band.clips.fresh))
    cosine = band.products(lines.plain, band.clips.plain)
    mean_cosine = band.mean(cosine)
    yield "cosine.mean", mean_cosine - USUAL_COSINE
    yield "cosine.usual", lines.usual[:, None, None] - USUAL_COSINE
    yield "cosine.low", np.maximum(USUAL_COSINE - mean_cosine, 0)
    opening, closing = (band.products(each, band.clips.distinct) for each in (lines.opening, lines.closing))
    yield "clauses.opening", band.first(opening)
    yield "clauses.closing", band.last(closing)
    yield "clauses.in order", band.trend(closing - opening)
    yield "clauses.whole at first", band.first(whole)
    yield "clauses.whole at last", band.last(whole)


def _length_terms(band: Band, lines: LineClues, pace: Pace) -> Terms:
    length = lines.length[:, None, None]
    stretch = np.log(band.seconds / pace.seconds)
    yield "length.shown", np.ones_like(length)
    yield "length.shown by length", length
    yield "length.stretch", stretch
    yield "length.stretch squared", stretch**2
    yield "length.stretch by length", stretch * length
    yield "length.length squared", length**2
    yield "clauses.stretch by count", stretch * lines.clauses[:, None, None]
    yield "kind.stretch squared by wordiness", stretch**2 * pace.wordiness
    yield "kind.outermost in a recap", lines.outermost[:, None, None] * max(pace.wordiness, 0)
    covered = band.seconds / pace.seconds
    yield "length.covered", covered
    yield "kind.covered by wordiness", covered * pace.wordiness
    yield "kind.covered by sparseness", covered * _sparseness(pace)
    news = np.log(0.3 + covered * band.mean(band.of_clips(band.clips.fresh)))
    yield "novelty.amount", news
    yield "novelty.amount squared", news**2
    yield "novelty.amount by length", news * length
    absolute = np.log(band.seconds / USUAL_SECONDS) - pace.wordiness
    yield "kind.seconds", absolute
    yield "kind.seconds squared", absolute**2


def _cut_terms(band: Band, pace: Pace) -> Terms:
    cut, change = np.append(band.clips.cut, np.float32(1)), np.append(band.clips.change, np.float32(1))
    sparseness = _sparseness(pace)
    mid_shot = band.at_both_ends(1 - cut)
    cuts = band.inside(band.of_clips(band.clips.cut))
    any_cut = np.minimum(cuts, 1)
    shots = np.log1p(cuts) - sparseness
    yield "cuts.ends inside a shot", mid_shot
    yield "cuts.any", any_cut
    yield "cuts.shots", shots
    yield "cuts.shots squared", shots**2
    yield "change.at cuts", band.at_both_ends(change * cut)
    yield "change.inside a shot", band.at_both_ends(change * (1 - cut))
    scenes = band.at_both_ends(np.append(band.clips.scene, np.float32(1)) * cut)
    yield "novelty.scene at cuts", scenes
    yield "novelty.scene at cuts by sparseness", scenes * sparseness
    yield "kind.ends inside a shot by sparseness", mid_shot * sparseness
    yield "kind.ends inside a shot by wordiness", mid_shot * pace.wordiness
    yield "kind.any cut by sparseness", any_cut * sparseness
    yield "kind.any cut by wordiness", any_cut * pace.wordiness


def gap_terms(clips: ClipClues, pace: Pace) -> Terms:
    """Each is [2, num_clips + 1], laid out as the lattice's gaps."""
    mid_shot = np.tile(np.append(1 - clips.cut, np.float64(0)), (2, 1))
    passed = running_total(clips.seconds * (1 - 0.9 * clips.credits)) / pace.seconds
    yield "length.gap seconds", np.stack([-passed, passed])
    yield "length.gap", np.ones_like(mid_shot)
    yield "cuts.gap inside a shot", mid_shot
    yield "change.gap", np.tile(np.append(clips.change, np.float64(1)), (2, 1))
    yield "kind.gap by sparseness", np.full_like(mid_shot, _sparseness(pace))
    yield "kind.gap by wordiness", np.full_like(mid_shot, pace.wordiness)


def _sparseness(pace: Pace) -> float:
    """The log of the shots for each line, within the range that the weights were learned on."""
    return float(np.clip(np.log(pace.shots), -1.5, 2.5))
