"""How well the default aligner does. Each film is scored with weights learned from the other films.

python -m benchmarks.accuracy ../shared/data/films [--plot docs/pictures/pins.png] [--only NAME ...]
"""

import argparse
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.films import Text, held, load_texts
from benchmarks.process import print_table
from reelmatch.aligners.decide import spans_of_owners
from reelmatch.aligners.fixed import Fixed
from reelmatch.aligners.learned import Weights, shipped_weights
from reelmatch.aligners.placer import Placer
from reelmatch.aligners.plain import plain_lattice, running_total
from reelmatch.jobs.align import Aligning
from reelmatch.jobs.readings import Reading
from reelmatch.jobs.screenplay import anchors_of
from reelmatch.library.dialogue import dialogue_of
from reelmatch.results.alignment import DOUBTFUL_BELOW, AlignedLine
from reelmatch.script.lines import Kind, Script
from training.lattice import examples_of, fit_leaving_each_film_out, regrouped

SCORES = ["Shot accuracy", "Line IoU"]
PARTS = {
    "Learned weights for similarity, length and cuts": ("distinct", "length", "cuts"),
    "+ the raw cosine": ("cosine",),
    "+ how much the picture changes at each end": ("change",),
    "+ the kind of script": ("kind",),
    "+ first and last clauses": ("clauses",),
    "+ titles and credits": ("credits",),
    "+ how new each clip is, and where scenes start": ("novelty",),
}
PIN_SHARES = np.linspace(0, 0.5, 11)


def spans_of(lines: list[AlignedLine]) -> np.ndarray:
    return np.array(
        [(each.spans[0].start, each.spans[0].end) if each.spans else (0, 0) for each in lines], float
    )


def cells(scores: list) -> list[str]:
    return [f"{each:.1f}" for each in np.mean(scores, axis=0)]


def slowed(text: Text, share: float, times: int, rng: np.random.Generator) -> tuple[Reading, np.ndarray]:
    """The film with a `share` of its shots held `times` as long, as a documentary holds them."""
    reading, sequences = text.reading, text.reading.sequences
    shots = np.cumsum(sequences.starts_shot) - 1
    counts = np.where(rng.random(shots[-1] + 1) < share, times, 1)[shots]
    slow = replace(reading, sequences=held(sequences, counts), credits=reading.credits.repeat(counts))
    before, after = (running_total(sequences.clip_seconds * each) for each in (1, counts))
    return slow, np.interp(text.truth, before, after)


class Study:
    def __init__(self, texts: list[Text], plot: Path | None) -> None:
        self.texts, self.plot, self.examples = texts, plot, examples_of(texts)
        self.weights = fit_leaving_each_film_out(self.examples, start=shipped_weights())

    def aligned(self, text: Text, script: Script | None = None) -> list[AlignedLine]:
        """As the command does it."""
        result = Aligning(text.entry, script or text.script, weights=self.weights[text.film_name]).result()
        return [each for each in result.lines if each.line.kind is not Kind.HEADING]

    @cached_property
    def results(self) -> dict[Text, list[AlignedLine]]:
        return {text: self.aligned(text) for text in self.texts}

    @cached_property
    def scores(self) -> list[tuple[float, float]]:
        return [text.score(spans_of(lines)) for text, lines in self.results.items()]

    def by_text(self) -> None:
        rows = [
            [text.film_name, text.name, len(text.lines), *cells([score])]
            for text, score in zip(self.texts, self.scores, strict=True)
        ]
        print_table(["Film", "Text", "Lines", *SCORES], [*rows, ["Mean", "", "", *cells(self.scores)]])

    def parts(self) -> None:
        def learned(weights: dict[str, Weights]) -> list:
            placers = (Placer(text.reading.clues(), weights=weights[text.film_name]) for text in self.texts)
            return [text.score(each.place().spans) for text, each in zip(self.texts, placers, strict=True)]

        sequences = {text: text.reading.sequences for text in self.texts}
        plain = [text.score(spans_of_owners(plain_lattice(each), each)) for text, each in sequences.items()]
        rows, used = [["The plain lattice, with five set constants", *cells(plain)]], ()
        for label, prefixes in PARTS.items():
            used += prefixes
            options = {"uses": lambda name, used=used: name.startswith(used), "start": shipped_weights()}
            rows.append([label, *cells(learned(fit_leaving_each_film_out(self.examples, **options)))])
        rows.append(["+ dialogue from subtitles (one text), and moved scenes", *cells(self.scores)])
        print_table(["Aligner", *SCORES], rows)

    def confidence(self) -> None:
        right = np.concatenate([text.right(spans_of(lines)) for text, lines in self.results.items()])
        sure = np.array([each.confidence for lines in self.results.values() for each in lines])
        bins = np.digitize(sure, [0.4, DOUBTFUL_BELOW, 0.8, 0.95])
        labels = ["under 0.4", "0.4 to 0.6", "0.6 to 0.8", "0.8 to 0.95", "0.95 or more"]
        rows = [
            [label, (bins == i).sum(), f"{sure[bins == i].mean():.2f}", f"{right[bins == i].mean():.0%}"]
            for i, label in enumerate(labels)
        ]
        print_table(["Confidence", "Lines", "Mean confidence", "Right"], rows)
        print(f"AUROC {roc_auc_score(right, sure):.3f} over {len(right)} lines\n")

    def pins(self) -> None:
        """Pin the least confident line to its true place, again and again; and random lines, to compare."""
        curves = {
            name: np.mean([self._pinning(text, by_confidence) for text in self.texts], axis=0)
            for name, by_confidence in (("least confident line", True), ("a random line", False))
        }
        rows = [
            [f"{share:.0%}", *(f"{curve[i][0]:.1f}" for curve in curves.values())]
            for i, share in enumerate(PIN_SHARES)
        ]
        print_table(["Lines pinned", *(f"Shot accuracy, pinning {name}" for name in curves)], rows[::2])
        if self.plot:
            from matplotlib.figure import Figure

            figure = Figure(figsize=(6, 3.4), layout="constrained")
            axes = figure.subplots()
            for name, curve in curves.items():
                axes.plot(100 * PIN_SHARES, curve[:, 0], marker="o", label=f"pinning {name}")
            axes.set(xlabel="Pins for each 100 lines", ylabel="Shot accuracy")
            axes.grid(alpha=0.3)
            axes.legend()
            figure.savefig(self.plot, dpi=110)

    def _pinning(self, text: Text, by_confidence: bool) -> list[tuple[float, float]]:
        anchors = anchors_of(text.lines, dialogue_of(text.entry, script=text.script))
        placer = Placer(text.reading.clues(), anchors=anchors, weights=self.weights[text.film_name])
        pins, curve, luck = {}, [], np.random.default_rng(0).random(len(text.lines))
        for share in PIN_SHARES:
            while len(pins) < round(share * len(text.lines)):
                ranks = placer.place(pins).chances if by_confidence else luck
                line = next(int(line) for line in np.argsort(ranks) if line not in pins)
                pins[line] = Fixed(*text.truth[line])
            curve.append(text.score(placer.place(pins).spans))
        return curve

    def wrong_film(self) -> None:
        entries, flags = {text.film_name: text.entry for text in self.texts}, {True: [], False: []}
        for text in self.texts:
            for name, entry in entries.items():
                result = Aligning(entry, text.script, weights=self.weights[name]).result()
                flags[name == text.film_name].append(result.wrong_film)
        rows = [
            [label, f"{sum(flags[own])} of {len(flags[own])}"]
            for label, own in (("Its own", True), ("Another", False))
        ]
        print_table(["Film", "Texts flagged"], rows)

    def swapped(self) -> None:
        """Two stretches, each 15% of the script, change places; three random draws for each text."""
        rng, scores = np.random.default_rng(0), []
        for text in self.texts * 3:
            order = np.arange(len(text.lines))
            size = max(2, round(0.15 * len(order)))
            a, b = np.sort(rng.choice(len(order) - 2 * size + 1, 2)) + np.array([0, size])
            order[a : a + size], order[b : b + size] = np.add.outer([b, a], np.arange(size))
            # A screenplay's stretches become scenes, as whole scenes would be.
            scenes = np.searchsorted([a, a + size, b, b + size], np.arange(len(order)), side="right")
            lines = [text.lines[line] for line in order]
            lines = [
                each if each.scene is None else replace(each, scene=each.scene * 5 + int(scene))
                for each, scene in zip(lines, scenes, strict=True)
            ]
            scores.append(text.score(spans_of(self.aligned(text, Script(tuple(lines))))[np.argsort(order)]))
        print_table(
            ["Script", *SCORES], [["In order", *cells(self.scores)], ["Two scenes swapped", *cells(scores)]]
        )

    def partial(self) -> None:
        """Each half of each script, alone, against the whole film."""
        alone, together = [], []
        for text, lines in self.results.items():
            halves = np.array_split(np.array(text.lines), 2)
            spans = np.concatenate([spans_of(self.aligned(text, Script(tuple(half)))) for half in halves])
            alone.append(100 * text.right(spans).mean())
            together.append(100 * text.right(spans_of(lines)).mean())
        print_table(
            ["Script", "Lines right"],
            [["Whole", f"{np.mean(together):.0f}%"], ["Each half alone", f"{np.mean(alone):.0f}%"]],
        )

    def slow_and_sparse(self) -> None:
        """Made from the embeddings, for the texts with no dialogue."""

        def thinned(text: Text, step: int) -> tuple[Reading, np.ndarray]:
            return regrouped(text.reading, text.truth, np.arange(0, len(text.lines), step)[:, None])

        def line_iou(text: Text, reading: Reading, truth: np.ndarray) -> float:
            spans = Placer(reading.clues(), weights=self.weights[text.film_name]).place().spans
            return 100 * text.ious(spans, truth).mean()

        rng = np.random.default_rng(0)
        cases = {
            "As they are": lambda text: thinned(text, 1),
            "Every shot held 8 times as long": lambda text: slowed(text, 1, 8, rng),
            "15% of the shots held 8 times as long": lambda text: slowed(text, 0.15, 8, rng),
            "Every second line": lambda text: thinned(text, 2),
            "Every fourth line": lambda text: thinned(text, 4),
        }
        texts = [text for text in self.texts if not any(line.kind is Kind.DIALOGUE for line in text.lines)]
        rows = (
            [name, *cells([[line_iou(text, *case(text))] for text in texts])] for name, case in cases.items()
        )
        print_table([f"{len(texts)} texts", "Line IoU"], rows)

        def as_feature(text: Text) -> tuple[Reading, np.ndarray]:
            reading, truth = slowed(text, 1, 10, rng)
            cuts = reading.sequences.starts_shot | (np.arange(len(reading.credits)) % 2 == 0)
            return replace(reading, sequences=replace(reading.sequences, starts_shot=cuts)), truth

        rows = (
            [
                text.film_name,
                *cells([[line_iou(text, *case) for case in (thinned(text, 1), as_feature(text))]]),
            ]
            for text in texts
            if text.name == "synopsis"
        )
        print_table(["Synopsis", "Line IoU", "With ten times the film, and as many more shots"], rows)


if __name__ == "__main__":
    studies = [
        "by_text",
        "parts",
        "confidence",
        "pins",
        "wrong_film",
        "swapped",
        "partial",
        "slow_and_sparse",
    ]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("films", type=Path)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--only", nargs="+", choices=studies, default=studies)
    options = parser.parse_args()
    study = Study(load_texts(options.films), options.plot)
    for name in options.only:
        getattr(study, name)()
