"""Run one method, with one seed, on the test sets. Baselines are tuned on the validation set first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from reelmatch.aligners.baselines import by_length
from reelmatch.aligners.methods import BASELINES
from reelmatch.aligners.neumatch.decoding import decode
from reelmatch.aligners.neumatch.evidence import similarity_of
from reelmatch.aligners.neumatch.matching import CLIPS, LINES, grid_of
from reelmatch.aligners.neumatch.network import Network, Workspace
from reelmatch.arrays import Bools, Floats, Ints
from reelmatch.research.alignment.config import AlignmentRun
from reelmatch.research.alignment.examples import Example
from reelmatch.research.alignment.metrics import clip_accuracy, sentence_accuracy, sentence_iou
from reelmatch.research.alignment.study import Study
from reelmatch.research.alignment.training import encoded, evidence_about

NEAR_SHARES = (0.02, 0.04, 0.06, 0.08, 0.1, 0.13, 0.16, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1.0)
"""The thresholds that a baseline may choose from, as quantiles of an example's distances."""
MARGIN_CUTS = 3
MARGIN_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Answer:
    """Grids, [num_lines, num_clips]."""

    grid: Bools
    for_lines: Bools
    """What the lines are scored on. The paper lets MD answer apart for clips and for sentences."""
    distances: Floats | None = None


@dataclass(frozen=True, eq=False)
class Outcome:
    clips: float
    lines: float
    line_metric: str
    shown: tuple[Example, Answer]
    """The example of middle length, to plot."""


Method = Callable[[Example], Answer]


def run_trial(study: Study, run: AlignmentRun, seed: int) -> dict[str, Outcome]:
    """By test set."""
    dataset = study.dataset(run, seed)
    if run.method == "neumatch":
        method = _neumatch(study.network(run, seed), run.beam)
    elif run.method == "length":
        method = _by_length(dataset.train + dataset.validation)
    else:
        method = _tuned_baseline(run, study.encoders(run, seed), dataset.validation)
    return {name: _outcome(run, tests, list(map(method, tests))) for name, tests in dataset.tests.items()}


def _is_one_to_one(examples: Sequence[Example]) -> bool:
    return all(len(elements) <= 1 for e in examples for slot in e.matching for elements in slot)


def _outcome(run: AlignmentRun, examples: Sequence[Example], answers: Sequence[Answer]) -> Outcome:
    truth = [example.truth for example in examples]
    weights = [e.clip_seconds if run.weigh == "seconds" else np.ones(e.sizes[CLIPS]) for e in examples]
    clips = clip_accuracy([answer.grid for answer in answers], truth, weights)
    for_lines = [answer.for_lines for answer in answers]
    shown = sorted(zip(examples, answers, strict=True), key=lambda each: each[0].sizes)[len(examples) // 2]
    if _is_one_to_one(examples):
        return Outcome(clips, sentence_accuracy(for_lines, truth), "sentences", shown)
    return Outcome(clips, sentence_iou(for_lines, truth, weights), "IoU", shown)


def _grid(owners: Ints, num_lines: int) -> Bools:
    return owners == np.arange(num_lines)[:, None]


def _neumatch(network: Network, beam: int) -> Method:
    def method(example: Example) -> Answer:
        if not network.design.inventory.can_empty(example.sizes):
            example.refuse(
                f"the actions {network.design.inventory} cannot use up sequences of {example.sizes}"
            )
        try:
            workspace = Workspace(network, evidence_about(encoded(example, network), network.design))
            matching = decode(workspace, beam=beam).state.matching
        except (KeyError, ValueError):
            example.refuse(
                "its sequences are not of the number and widths that the checkpoint was trained on"
            )
        grid = grid_of(matching, example.sizes[CLIPS], example.sizes[LINES])
        return Answer(grid, grid)

    return method


def _by_length(known: Sequence[Example]) -> Method:
    lead_in, lead_out = _margin_guesser(known, slice(None)), _margin_guesser(known, slice(None, None, -1))

    def method(example: Example) -> Answer:
        seconds = example.clip_seconds
        owners = by_length(
            example.line_lengths, seconds, lead_in=lead_in(seconds), lead_out=lead_out(seconds)
        )
        grid = _grid(owners, example.sizes[LINES])
        return Answer(grid, grid)

    return method


def _margin_guesser(known: Sequence[Example], inwards: slice) -> Callable[[Floats], float]:
    """Guess the unmatched seconds at one end of a film, from the known films whose cuts there are most alike.

    A channel's titles and end card are cut the same way every time.
    """

    def first_cuts(seconds: Floats) -> Floats:
        return np.resize(seconds[inwards], MARGIN_CUTS).cumsum()

    cuts = np.array([first_cuts(example.clip_seconds) for example in known])
    margins = np.array(
        [e.clip_seconds[inwards][: e.truth[:, inwards].any(axis=0).argmax()].sum() for e in known]
    )

    def guess(seconds: Floats) -> float:
        distances = np.abs(cuts - first_cuts(seconds)).sum(axis=1)
        return float(np.median(margins[distances <= np.sort(distances)[:MARGIN_NEIGHBOURS][-1]]))

    return guess


def _tuned_baseline(run: AlignmentRun, encoders: Network, validation: Sequence[Example]) -> Method:
    one_to_one = _is_one_to_one(validation)

    def answers(example: Example, shares: Sequence[float]) -> list[Answer]:
        sequences = encoded(example, encoders).sequences(comparable=True)
        distances = -similarity_of(sequences, encoders.design)
        baseline, found = BASELINES[run.method](sequences, distances), []
        for threshold in np.quantile(distances, shares):
            grid = for_lines = _grid(baseline(threshold=threshold), len(distances))
            if one_to_one and run.method == "md":
                for_lines = _nearest_clips(distances)
            elif one_to_one:
                grid = for_lines = grid & _nearest_clips(np.where(grid, distances, np.inf))
            found.append(Answer(grid, for_lines, distances))
        return found

    by_share = zip(*(answers(example, NEAR_SHARES) for example in validation), strict=True)
    outcomes = [_outcome(run, validation, each) for each in by_share]
    best = NEAR_SHARES[int(np.argmax([outcome.clips + outcome.lines for outcome in outcomes]))]
    return lambda example: answers(example, [best])[0]


def _nearest_clips(distances: Floats) -> Bools:
    return distances.argmin(axis=1)[:, None] == np.arange(distances.shape[1])
