"""Learn the lattice's weights as a conditional random field, from films with reference alignments.

    python -m training.lattice ../shared/data/films

The shipped weights come from ten model-labelled texts of four open films by the Blender Foundation.
"""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.films import Text, load_texts
from reelmatch.aligners.band import Band
from reelmatch.aligners.clues import Clauses, Clues
from reelmatch.aligners.lattice import Scores, posterior
from reelmatch.aligners.learned import Weights, longest_run
from reelmatch.aligners.terms import gap_terms, run_terms
from reelmatch.arrays import unit
from reelmatch.jobs.readings import Reading, reading_of
from reelmatch.script.lines import Kind, Line

OUTPUT = Path(__file__).parents[1] / "src/reelmatch/aligners/weights/lattice.json"
PRIOR = 1.0
"""The precision of the Gaussian prior on each weight."""
VARIANT_WEIGHT = 0.1
STRANGERS = [
    Line(text)
    for text in (
        "A tractor ploughs a muddy field while gulls follow it.",
        "Children splash in a swimming pool.",
        "A nurse wheels a patient down a hospital corridor.",
        "The goalkeeper dives, but the ball goes in.",
        "She blows out the candles on a birthday cake.",
        "Waves break over a fishing boat in a storm.",
        "A teacher writes sums on the blackboard.",
        "Traffic crawls along a motorway in the rain.",
        "He signs the contract and shakes hands with the banker.",
        "An orchestra tunes up in a gilded hall.",
        "Elephants drink at a water hole.",
        "CU onions frying in a pan",
        "WS crowded railway platform",
        "INSERT wedding ring on a pillow",
        "The project was paid for by a grant, and took three years to finish.",
        "Critics were divided, although audiences soon made it a favourite.",
    )
]


@dataclass(eq=False)
class Example:
    """One script, with every term worked out in a band round the truth."""

    film_name: str
    weight: float
    names: list[str]
    runs: np.ndarray
    gaps: np.ndarray
    firsts: np.ndarray
    shape: tuple[int, int, int]
    truth: np.ndarray
    """The sum of each term along the true path."""

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The negative log-likelihood, its gradient, and a Hessian that takes lines to be independent."""
        count = len(self.runs)
        scores = (weights[:count].astype(np.float32) @ self.runs).reshape(self.shape)
        chances = posterior(Scores(scores, self.firsts, (weights[count:] @ self.gaps).reshape(2, -1)))
        likely = np.flatnonzero(chances.runs > 1e-5)
        terms, shares = self.runs[:, likely], chances.runs.ravel()[likely]
        by_line = (terms * shares) @ (likely[:, None] // scores[0].size == np.arange(len(scores)))
        hessian = np.zeros((len(weights), len(weights)))
        hessian[:count, :count] = (terms * shares) @ terms.T - by_line @ by_line.T
        hessian[count:, count:] = np.diag(np.minimum(self.gaps**2, 1) @ chances.gaps.ravel())
        expected = np.concatenate([terms @ shares, self.gaps @ chances.gaps.ravel()])
        return chances.log_total - weights @ self.truth, expected - self.truth, hessian


def example(film_name: str, clues: Clues, truth: np.ndarray, weight: float) -> Example:
    edges = np.append(clues.clips.starts, clues.clips.ends[-1])
    runs = np.abs(truth[..., None] - edges).argmin(axis=-1)
    num_clips = len(clues.clips)
    longest = min(longest_run(clues.pace), num_clips)
    width = min(3 * longest, num_clips)
    firsts = np.clip(np.maximum.accumulate(runs.sum(axis=1) // 2) - width // 2, 0, num_clips - width)
    shape = len(truth), longest, width
    on_runs = dict(run_terms(Band(clues.clips, firsts, longest, width), clues.lines, clues.pace))
    on_gaps = dict(gap_terms(clues.clips, clues.pace))
    run_table = np.array([np.broadcast_to(term, shape) for term in on_runs.values()], np.float32)
    gap_table = np.array(list(on_gaps.values()), np.float64)

    run_sums, gap_sums, previous = np.zeros(len(on_runs)), np.zeros(len(on_gaps)), None
    for line, (start, end) in enumerate(runs):
        start = max(start, previous or 0, firsts[line])
        end = min(end, start + longest)
        if start < end:
            run_sums += run_table[:, line, end - start - 1, start - firsts[line]]
            if previous is not None and previous < start:
                gap_sums += gap_table[:, 0, previous] + gap_table[:, 1, start]
            previous = end
    weight *= (30 / len(truth)) ** 0.5  # Long scripts count for more, but not in proportion.
    sums, names = np.concatenate([run_sums, gap_sums]), [*on_runs, *on_gaps]
    return Example(
        film_name,
        weight,
        names,
        run_table.reshape(len(on_runs), -1),
        gap_table.reshape(len(on_gaps), -1),
        firsts,
        shape,
        sums,
    )


def regrouped(
    reading: Reading, truth: np.ndarray, groups: Sequence[np.ndarray]
) -> tuple[Reading, np.ndarray]:
    """A script with one line for each group of the reading's lines."""
    sequences, clauses = reading.sequences, reading.clauses

    def summed(values: np.ndarray) -> np.ndarray:
        return np.array([values[group].sum(axis=0) for group in groups])

    def extent(spans: np.ndarray) -> tuple[float, float]:
        shown = spans[spans[:, 0] < spans[:, 1]]
        return (shown[0, 0], shown[-1, 1]) if len(shown) else (0, 0)

    firsts, lasts = [group[0] for group in groups], [group[-1] for group in groups]
    sequences = replace(
        sequences, lines=unit(summed(sequences.lines)), line_lengths=summed(sequences.line_lengths)
    )
    clauses = Clauses(clauses.openings[firsts], clauses.closings[lasts], summed(clauses.counts))
    return replace(reading, sequences=sequences, clauses=clauses), np.array(
        [extent(truth[g]) for g in groups]
    )


def with_strangers(
    text: Text, strangers: Sequence[Line], rng: np.random.Generator
) -> tuple[Reading, np.ndarray]:
    """The script with some lines swapped for lines about other films, which it must leave out."""
    lines, truth = list(text.lines), text.truth.copy()
    for line in rng.permutation(len(lines))[: max(2, len(lines) // 7)]:
        lines[line], truth[line] = strangers[rng.integers(len(strangers))], 0
    return reading_of(text.entry, lines), truth


def variants(text: Text, rng: np.random.Generator) -> Iterator[tuple[Reading, np.ndarray]]:
    """Other cases than the few at hand: sparser scripts, parts of them, longer lines, longer takes."""
    lines = np.arange(len(text.lines))
    if len(lines) >= 12:
        for share in (0.7, 0.4):
            kept = np.sort(rng.permutation(lines)[: round(share * len(lines))])
            yield regrouped(text.reading, text.truth, kept[:, None])
    if len(lines) >= 25:
        for part in np.array_split(lines, 3):
            yield regrouped(text.reading, text.truth, part[:, None])
    if len(lines) >= 40:
        yield regrouped(
            text.reading, text.truth, np.split(lines, lines[1:][rng.random(len(lines) - 1) < 0.6])
        )
    if len(lines) >= 40 and text.name == "description":
        for _ in range(2):
            borders = np.cumsum(rng.integers(2, 6, len(lines)))
            reading, truth = regrouped(
                text.reading, text.truth, np.split(lines, borders[borders < len(lines)])
            )
            lengths = 8.5 * np.sqrt(reading.sequences.line_lengths)  # A recap says less than its parts did.
            yield replace(reading, sequences=replace(reading.sequences, line_lengths=lengths)), truth
    if text.name == "description":
        sequences = text.reading.sequences
        changes = np.append(np.inf, np.square(np.diff(sequences.clips, axis=0)).sum(axis=1))
        for dropped in (0.3, 0.6):  # Without its weakest cuts, a film is one of longer takes.
            cuts = sequences.starts_shot & (
                changes >= np.quantile(changes[sequences.starts_shot][1:], dropped)
            )
            yield replace(text.reading, sequences=replace(sequences, starts_shot=cuts)), text.truth


def examples_of(texts: Sequence[Text]) -> list[Example]:
    rng, examples = np.random.default_rng(0), []
    for text in texts:
        examples.append(example(text.film_name, text.reading.clues(), text.truth, 1.0))
        if not any(line.kind is Kind.DIALOGUE for line in text.lines):
            for reading, truth in (with_strangers(text, STRANGERS, rng), *variants(text, rng)):
                examples.append(example(text.film_name, reading.clues(), truth, VARIANT_WEIGHT))
    return examples


def fit(
    examples: Sequence[Example],
    *,
    uses: Callable[[str], bool] = lambda name: True,
    start: Weights | None = None,
) -> Weights:
    """Terms that `uses` refuses keep a weight of 0. The loss is convex, so `start` only saves time."""
    names = examples[0].names
    used = np.array([uses(name) for name in names])
    weights = np.array([(start or {}).get(name, 0.0) for name in names]) * used

    def total(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        parts = [[each.weight * part for part in each.loss(weights)] for each in examples]
        parts.append([PRIOR * weights @ weights / 2, PRIOR * weights, PRIOR * np.eye(len(names))])
        return tuple(map(sum, zip(*parts, strict=True)))

    for _ in range(1 if start else 3):
        # Terms are strongly correlated; searching in the Hessian's own axes takes a tenth of the steps.
        hessian = total(weights)[2][np.ix_(used, used)]
        axes = (
            np.eye(len(names))[:, used]
            @ np.linalg.inv(np.linalg.cholesky(hessian + 1e-4 * np.diag(np.diag(hessian)))).T
        )

        def along_axes(step: np.ndarray, origin: np.ndarray = weights, axes: np.ndarray = axes) -> tuple:
            loss, gradient, _ = total(origin + axes @ step)
            return loss, gradient @ axes

        options = {"maxiter": 60, "ftol": 2e-5}
        weights = (
            weights
            + axes
            @ minimize(along_axes, np.zeros(used.sum()), jac=True, method="L-BFGS-B", options=options).x
        )
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def fit_leaving_each_film_out(examples: Sequence[Example], **options) -> dict[str, Weights]:
    films = dict.fromkeys(each.film_name for each in examples)
    return {film: fit([each for each in examples if each.film_name != film], **options) for film in films}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("films", type=Path)
    OUTPUT.write_text(json.dumps(fit(examples_of(load_texts(parser.parse_args().films))), indent=1) + "\n")
