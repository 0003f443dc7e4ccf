"""What a screenplay adds to an alignment: speeches that the dialogue places, and scenes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from reelmatch.aligners.fixed import Fixed
from reelmatch.arrays import Ints
from reelmatch.results.alignment import AlignedLine
from reelmatch.script.lines import Kind, Line
from reelmatch.time import Span

LEAST_FOUND = 0.3
"""If a smaller share of the speeches is found, the subtitles are of another language or another film."""
CUT_SPEECH_CHANCE = 0.8


def anchors_of(lines: Sequence[Line], said: Sequence[Line], *, complete: bool = True) -> dict[int, Fixed]:
    """Where each speech is said. One that a `complete` dialogue lacks was cut; Whisper misses too many."""
    speeches = [index for index, line in enumerate(lines) if line.kind is Kind.DIALOGUE]
    if not speeches or not said:
        return {}
    from reelmatch.aligners.dialogue import anchor_speeches

    found = anchor_speeches([lines[index].text for index in speeches], said)
    trusted = sum(anchor is not None for anchor in found) >= LEAST_FOUND * len(speeches)
    anchors = dict.fromkeys(speeches, Fixed(0, 0, CUT_SPEECH_CHANCE)) if trusted and complete else {}
    for index, anchor in zip(speeches, found, strict=True):
        if anchor and (trusted or anchor.strength > 0.7):
            chance = min(0.5 + 0.6 * anchor.strength, 0.98)
            anchors[index] = Fixed(float(anchor.span.start), float(anchor.span.end), chance)
    return anchors


def scenes_in_film_order(lines: Sequence[Line], anchors: dict[int, Fixed]) -> Ints:
    """The lines, with scenes sorted by when their speeches are said. A silent one follows the last."""
    scenes = np.cumsum([a.scene != b.scene for a, b in pairwise([lines[0], *lines])])
    said: dict[int, list[float]] = {}
    for index, anchor in anchors.items():
        if anchor.start < anchor.end and anchor.chance > 0.7:
            said.setdefault(scenes[index], []).append(anchor.start)
    times, time = [], 0.0
    for scene in range(scenes[-1] + 1):
        time = float(np.median(said[scene])) if scene in said else time
        times.append(time)
    return np.argsort(np.array(times)[scenes], kind="stable")


def with_headings(lines: Sequence[Line], aligned: Sequence[AlignedLine]) -> list[AlignedLine]:
    """Put the headings back among the `aligned` lines. Each spans the lines up to the next heading."""
    remaining, result, scene = list(aligned), [], []
    for line in reversed(lines):
        if line.kind is not Kind.HEADING:
            scene.append(remaining.pop())
            result.append(scene[-1])
            continue
        result.append(_heading(line, scene))
        scene = []
    return result[::-1]


def _heading(line: Line, scene: list[AlignedLine]) -> AlignedLine:
    shown = [each for each in scene if each.spans]
    confidence = float(np.mean([each.confidence for each in shown or scene])) if scene else 1.0
    heading = AlignedLine(line, (), confidence)
    if not shown:
        return heading
    moved = all(each.moved for each in shown)
    spans = [span for each in shown if each.moved == moved for span in each.spans]
    return replace(heading, spans=(Span(min(spans).start, max(span.end for span in spans)),), moved=moved)


def dropped_scenes(aligned: Sequence[AlignedLine]) -> tuple[str, ...]:
    """The headings that have lines under them, none of which the film shows."""
    return tuple(
        each.text
        for each, following in pairwise(aligned)
        if each.line.kind is Kind.HEADING and following.line.kind is not Kind.HEADING and not each.spans
    )
