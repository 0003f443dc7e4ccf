"""Sequences with their true alignment, checked so that bad data is named before any training."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from reelmatch.aligners.neumatch.matching import CLIPS, LINES, Matching, grid_of
from reelmatch.aligners.sequences import UNMATCHED, Sequences
from reelmatch.arrays import Bools, Floats, Ints, unit
from reelmatch.errors import DataError

Elements = NDArray[Any]
"""A sequence: vectors [length, dim], or objects [length] that are yet to be encoded (clips or texts)."""


def sequence_name(stack: int) -> str:
    return {CLIPS: "clips", LINES: "lines"}.get(stack, f"sequence {stack + 1}")


def objects(items: Iterable[object]) -> Elements:
    return np.fromiter(items, object)


@dataclass(frozen=True, eq=False)
class Example:
    name: str
    group: str
    """Examples of one group stay on one side of a split."""
    elements: tuple[Elements, ...]
    """The clips, the lines, and any further sequences."""
    matching: Matching
    line_lengths: Floats
    clip_seconds: Floats
    starts_shot: Bools
    split: str | None = None
    """"train", "validation" or "test", where the data say."""

    @classmethod
    def of(
        cls,
        name: str,
        elements: Sequence[Elements],
        matching: Matching,
        *,
        group: str | None = None,
        clip_seconds: Sequence[float] | Floats | None = None,
        split: str | None = None,
    ) -> "Example":
        """By default each clip is a shot of one second, and a line is as long as its text."""
        num_clips, lines = len(elements[CLIPS]), elements[LINES]
        lengths = np.array([len(line) for line in lines], float)
        seconds = np.ones(num_clips) if clip_seconds is None else np.array(clip_seconds, float)
        return cls(
            name, group or name, tuple(elements), matching, lengths, seconds, np.ones(num_clips, bool), split
        )

    def __post_init__(self) -> None:
        for stack, elements in enumerate(self.elements):
            what = sequence_name(stack)
            if not len(elements):
                self.refuse(f"it has no {what}")
            if elements.dtype != object and not (finite := np.isfinite(elements).all(axis=1)).all():
                self.refuse(f"row {finite.argmin()} of its {what} holds NaN or infinity")
            last = max((e for slot in self.matching for e in slot[stack]), default=0)
            if last >= len(elements):
                self.refuse(
                    f"a match names element {last} of its {what}, which run from 0 to {len(elements) - 1}"
                )
        if len(self.clip_seconds) != self.sizes[CLIPS]:
            self.refuse(f"it has {self.sizes[CLIPS]} clips but {len(self.clip_seconds)} durations")
        if not self.line_lengths.all():
            self.refuse(f"line {self.line_lengths.argmin()} is empty")
        if self.clip_seconds.min() <= 0:
            self.refuse(f"clip {self.clip_seconds.argmin()} does not end after it starts")

    def refuse(self, problem: str) -> NoReturn:
        raise DataError(f"Example {self.name!r}: {problem}.")

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self.elements))

    @property
    def truth(self) -> Bools:
        """[num_lines, num_clips]."""
        return grid_of(self.matching, self.sizes[CLIPS], self.sizes[LINES])

    def sequences(self, *, comparable: bool) -> Sequences:
        """The first two sequences. Those that are to be compared must be of one width, and are made unit."""
        clips, lines = self.elements[:2]
        if comparable:
            if clips.shape[1:] != lines.shape[1:]:
                self.refuse(
                    f"its clips have {clips.shape[1]} numbers and its lines {lines.shape[1]}, so they cannot "
                    'be compared. Set encoders.kind = "dense" to learn a joint space'
                )
            clips, lines = unit(clips), unit(lines)
        return Sequences(lines, clips, self.line_lengths, self.clip_seconds, self.starts_shot)


def check_alike(examples: Sequence[Example]) -> None:
    """Every example must have the same sequences, of the same widths, as the first."""
    first = examples[0]
    for example in examples:
        if len(example.elements) != len(first.elements):
            example.refuse(
                f"it has {len(example.elements)} sequences, but {first.name!r} has {len(first.elements)}"
            )
        for stack, (own, usual) in enumerate(zip(example.elements, first.elements, strict=True)):
            if own.shape[1:] != usual.shape[1:]:
                what = sequence_name(stack)
                example.refuse(f"its {what} are {_form(own)}, but those of {first.name!r} are {_form(usual)}")


def check_names(examples: Sequence[Example], source: object) -> None:
    if not examples:
        raise DataError(f"{source} holds no examples.")
    [(name, count)] = Counter(example.name for example in examples).most_common(1)
    if count > 1:
        raise DataError(f"{source} has {count} examples named {name!r}.")


def _form(elements: Elements) -> str:
    return "texts or files" if elements.dtype == object else f"vectors of {elements.shape[1]} numbers"


def owners_by_overlap(clips: Floats, spans: Sequence[Sequence[tuple[float, float]]]) -> Ints:
    """From clips [num_clips, 2] and each line's spans, the line that covers most of each clip.

    A clip that lines cover less than half of is unmatched.
    """
    cover = np.zeros((len(spans), len(clips)))
    for line, own in enumerate(spans):
        for start, end in own:
            cover[line] += (np.minimum(clips[:, 1], end) - np.maximum(clips[:, 0], start)).clip(min=0)
    best = cover.argmax(axis=0) if spans else UNMATCHED
    return np.where(2 * cover.sum(axis=0) >= clips[:, 1] - clips[:, 0], best, UNMATCHED)
