"""What the network is shown of the sequences.

The paper shows it embeddings, and it learns to compare them from half a million sentences. With fewer, it
does better on comparisons that are made for it: similarities, lengths and the lattice's probabilities.
"""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from reelmatch.aligners.clues import gather_clues
from reelmatch.aligners.lattice import best_path, posterior
from reelmatch.aligners.learned import Weights, learned_scores
from reelmatch.aligners.neumatch.actions import NO_SLOT, State
from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.matching import CLIPS, LINES
from reelmatch.aligners.plain import running_total, standard_similarity
from reelmatch.aligners.sequences import UNMATCHED, Sequences
from reelmatch.arrays import Floats, Ints, unit

CLIPS_AHEAD, LINES_AHEAD = 6, 3
"""The window of similarities, from the tops down, that the network sees."""

Measure = Callable[[Sequence[State]], Floats]
"""Gives [num_states, num_measures]."""


class Evidence(Protocol):
    elements: Sequence[Any]
    """For each sequence, what its stack reads: [length, dim]."""

    def measures(self, states: Sequence[State]) -> Floats:
        """[num_states, num_measures]: what goes straight to the fully connected layers."""


def order_similarity(v: Any, s: Any) -> Any:
    """Equation 2, F(v, s), over the last axis of NumPy arrays or PyTorch tensors."""
    return -((v - s).clip(min=0) ** 2).sum(-1)


def similarity_of(sequences: Sequences, design: Design) -> Floats:
    """[num_lines, num_clips], less each line's mean, in units of their spread.

    It is equation 2 between the outputs of pre-trained encoders, and otherwise the cosine.
    """
    if design.encoders == "none":
        return standard_similarity(sequences)
    similarity = np.array([order_similarity(sequences.clips, line) for line in sequences.lines])
    similarity -= similarity.mean(axis=1, keepdims=True)
    return similarity / max(float(similarity.std()), 1e-6)


def positional_features(states: Sequence[State]) -> Floats:
    """Supplement B: how many elements are left on each stack. As logarithms, their ratio is a difference."""
    return np.log1p([state.left for state in states], dtype=np.float32)


class Embeddings:
    """The paper's inputs, for any number of sequences."""

    def __init__(self, elements: Sequence[Any], design: Design) -> None:
        self.elements, self._positional = elements, design.positional

    def measures(self, states: Sequence[State]) -> Floats:
        return positional_features(states) if self._positional else np.zeros((len(states), 0), np.float32)


class Comparisons:
    """Inputs that mean the same whatever the pictures show. An ablation loses those of its stack too."""

    def __init__(self, sequences: Sequences, design: Design, *, lattice: Weights | None = None) -> None:
        """`lattice` replaces the lattice's shipped weights."""
        similarity = similarity_of(sequences, design)
        self._clips = unit(sequences.clips - sequences.clips.mean(axis=0))
        self._seconds = running_total(sequences.clip_seconds / sequences.clip_seconds.sum())
        self._shares = running_total(sequences.line_lengths / sequences.line_lengths.sum())
        self.elements: Sequence[Floats] = (
            _about_clips(sequences, similarity),
            _about_lines(sequences, similarity),
        )

        self._similarity = _padded(similarity)
        self._best_clip, self._best_line = self._similarity.max(axis=1), self._similarity.max(axis=0)
        self._later_clips, self._later_lines = (_best_later(self._similarity, axis) for axis in (1, 0))
        self._like_previous = np.pad(_like_next(sequences.clips), (1, 0))
        self._measures: list[Measure] = [self._of_tops]
        if design.positional:
            self._measures += [positional_features, self._of_progress]
        if "input-lstms" not in design.without:
            self._measures.append(self._of_what_is_left)
        if "matched-stack" not in design.without:
            self._measures.append(self._of_what_is_matched)
        if design.inputs == "lattice":
            self._measures.append(LatticeOpinion(sequences, lattice))

    def measures(self, states: Sequence[State]) -> Floats:
        return np.concatenate([measure(states) for measure in self._measures], axis=1, dtype=np.float32)

    def _of_tops(self, states: Sequence[State]) -> Floats:
        clip, line = _tops(states)
        here = self._similarity[line, clip]
        return np.array([here, here - self._best_clip[line], here - self._best_line[clip]]).T

    def _of_progress(self, states: Sequence[State]) -> Floats:
        clip, line = _tops(states)
        return (self._seconds[clip] - self._shares[line])[:, None]

    def _of_what_is_left(self, states: Sequence[State]) -> Floats:
        clip, line = _tops(states)
        down, right = np.divmod(np.arange(1, LINES_AHEAD * CLIPS_AHEAD), CLIPS_AHEAD)
        window = self._similarity[line[:, None] + down, clip[:, None] + right]
        return np.column_stack([window, self._later_clips[line, clip], self._later_lines[line, clip]])

    def _of_what_is_matched(self, states: Sequence[State]) -> Floats:
        rows = np.zeros((len(states), 6), np.float32)
        for row, state in zip(rows, states, strict=True):
            clip, line = state.tops
            row[0] = self._like_previous[clip]
            if state.matched and clip < len(self._clips):
                clips, lines = state.matched[-1]
                run = slice(clips[0], clips[-1] + 1)
                row[1] = (self._clips[run] @ self._clips[clip]).max()
                row[2] = self._similarity[line, run].max()
                row[3] = self._similarity[lines[-1], clip]
                if state.homes[LINES] != NO_SLOT:
                    seconds = self._seconds[clip] - self._seconds[clips[0]]
                    row[4:] = 1, np.log1p(seconds / (self._shares[line + 1] - self._shares[line]))
        return rows


class LatticeOpinion:
    """What the lattice, which weighs the whole film at once, makes of the two tops."""

    def __init__(self, sequences: Sequences, weights: Weights | None = None) -> None:
        clues = gather_clues(sequences)
        scores = learned_scores(clues, weights)
        middles = np.cumsum(sequences.clip_seconds) - sequences.clip_seconds / 2
        merged = np.searchsorted(clues.clips.starts, middles) - 1  # The lattice may have joined clips.
        self._cover = _padded(posterior(scores).cover()[:, merged])
        self._later_lines = np.cumsum(self._cover[::-1], axis=0)[::-1] - self._cover
        self._later_clips = np.cumsum(self._cover[:, ::-1], axis=1)[:, ::-1] - self._cover
        self._matched = self._cover.sum(axis=0)
        self.owners = np.append(best_path(scores)[merged], UNMATCHED)

    def __call__(self, states: Sequence[State]) -> Floats:
        clip, line = _tops(states)
        here, later, matched = self._cover[line, clip], self._later_lines[line, clip], self._matched[clip]
        chances = np.array([here, later, matched - here - later, 1 - matched, self._later_clips[line, clip]])
        chances = chances.clip(0, 1)
        owner = self.owners[clip]
        return np.array(
            [*chances, *np.log(chances + 1e-3), owner == line, owner > line, owner == UNMATCHED]
        ).T


def evidence_of(sequences: Sequences, design: Design, *, others: Sequence[Floats] = ()) -> Evidence:
    """`sequences` hold the encoders' outputs, and `others` those of any further sequences."""
    if design.inputs == "embeddings":
        return Embeddings((sequences.clips, sequences.lines, *others), design)
    return Comparisons(sequences, design)


def _tops(states: Sequence[State]) -> tuple[Ints, Ints]:
    tops = np.array([state.tops for state in states]).T
    return tops[CLIPS], tops[LINES]


def _padded(table: Floats) -> Floats:
    """With zeros for the places past the ends of the stacks."""
    return np.pad(table.astype(np.float32), ((0, LINES_AHEAD), (0, CLIPS_AHEAD)))


def _best_later(table: Floats, axis: int) -> Floats:
    return np.roll(np.flip(np.maximum.accumulate(np.flip(table, axis), axis), axis), -1, axis)


def _like_next(vectors: Floats) -> Floats:
    """[length]: each element's cosine with the next, once what they all share is taken away."""
    centred = unit(vectors - vectors.mean(axis=0))
    return np.append((centred[:-1] * centred[1:]).sum(axis=1), np.float64(0))


def _typicality(vectors: Floats) -> Floats:
    """[length]: how much nearer than the others each element is to their mean. An intruder stands out."""
    nearness = vectors @ vectors.mean(axis=0)
    return (nearness - nearness.mean()) / max(float(nearness.std()), 1e-6)


def _about_clips(sequences: Sequences, similarity: Floats) -> Floats:
    columns = [
        _like_next(sequences.clips),
        _typicality(sequences.clips),
        similarity.max(axis=0),
        similarity.mean(axis=0),
        np.log(sequences.clip_seconds / sequences.clip_seconds.mean()),
        sequences.starts_shot,
    ]
    return np.array(columns, np.float32).T


def _about_lines(sequences: Sequences, similarity: Floats) -> Floats:
    lengths = np.log(sequences.line_lengths / sequences.line_lengths.mean())
    return np.array([_like_next(sequences.lines), similarity.max(axis=1), lengths], np.float32).T
