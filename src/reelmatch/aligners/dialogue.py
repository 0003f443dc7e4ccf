"""Find where each speech of a screenplay is said, among subtitles or a transcript."""

import math
import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from reelmatch.aligners.word_matching import match_words, word_weights
from reelmatch.script.lines import Line
from reelmatch.script.sentences import UNSPACED
from reelmatch.time import Span

STEM_LETTERS = 5
"""Words that begin alike count as equal, which forgives endings and some mishearing."""
MIN_AGREEMENT = 0.3
MAX_PAUSE_SECONDS = 15
MAX_STRAY_WORDS = 12
"""Matches further apart than these, within a speech, are not one delivery of it."""
MAX_BREATH_SECONDS = 1.0
NEIGHBOUR_REACH = 3
NEIGHBOUR_EVIDENCE = 5.0
EVIDENCE_SCALE = 8.0
REWORDED_STRENGTH = 0.3

_WORD = re.compile(rf"(?=\w)[{UNSPACED}]|(?:(?![{UNSPACED}])\w)+")
_PHRASE = re.compile(r".+?(?:[.!?]+(?=\s)|[。！？]+|\s(?=[-–]\s?\w)|$)", re.DOTALL)
_IGNORED = re.compile("['’\u0300-\u036f]")


class Anchor(NamedTuple):
    span: Span
    strength: float
    """From 0 to 1: how well the words agree, and how unlikely that is to be chance."""


class _Heard(NamedTuple):
    stem: str
    start: float
    end: float
    phrase: int
    """Which sentence of which cue, counted through the film."""


def anchor_speeches(speeches: Sequence[str], said: Sequence[Line]) -> list[Anchor | None]:
    """Where each speech is said, or None where it is not.

    `said` are lines with a `cue`. Anchors follow the film, so those of a scene that was moved are out of
    order. They overlap only where cues do. Speeches that share a cue divide it by their letters.
    """
    heard = _heard_words(said)
    words = [_stems(speech) for speech in speeches]
    stems = [word.stem for word in heard]
    weights = word_weights(stems)
    matches = match_words([stem for speech in words for stem in speech], stems)

    found: dict[int, list[tuple[int, int]]] = {}
    offset = 0
    for number, speech in enumerate(words):
        if pairs := [(i, matches[offset + i]) for i in range(len(speech)) if offset + i in matches]:
            found[number] = max(
                _deliveries(pairs, heard), key=lambda each: sum(weights[stems[j]] for _, j in each)
            )
        offset += len(speech)

    strengths = _strengths(found, words, heard, weights)
    found = {number: found[number] for number in strengths}
    extents = _extents(found, heard)
    owned = {j for extent in extents.values() for j in extent}
    for number, extent in _wholly_reworded(words, extents, owned).items():
        extents[number], strengths[number] = extent, REWORDED_STRENGTH
        owned.update(extent)
    for number, pairs in found.items():
        spare = pairs[0][0], len(words[number]) - 1 - pairs[-1][0]
        extents[number] = _with_reworded_ends(extents[number], pairs, spare, heard, owned)
    return [
        Anchor(_span(extents[number], heard), strengths[number]) if number in extents else None
        for number in range(len(speeches))
    ]


def _stems(text: str) -> list[str]:
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return [word[:STEM_LETTERS] for word in _WORD.findall(unicodedata.normalize("NFC", plain))]


def _heard_words(said: Sequence[Line]) -> list[_Heard]:
    heard: list[_Heard] = []
    phrases = 0
    for cue, text in sorted(
        ((line.cue, line.text) for line in said if line.cue), key=lambda each: each[0].start
    ):
        parts = [_stems(phrase) for phrase in _PHRASE.findall(text)]
        size = sum(len(stem) + 1 for part in parts for stem in part)
        start, length, done = float(cue.start), float(cue.duration), 0
        for part in parts:
            for stem in part:
                before, done = done, done + len(stem) + 1
                heard.append(
                    _Heard(stem, start + length * before / size, start + length * done / size, phrases)
                )
            phrases += 1
    return heard


def _deliveries(pairs: list[tuple[int, int]], heard: list[_Heard]) -> list[list[tuple[int, int]]]:
    groups = [pairs[:1]]
    for (i, j), (next_i, next_j) in pairwise(pairs):
        pause = heard[next_j].start - heard[j].end - (next_j - j) / 2
        if not 0 < next_j - j <= next_i - i + MAX_STRAY_WORDS or pause > MAX_PAUSE_SECONDS:
            groups.append([])
        groups[-1].append((next_i, next_j))
    return groups


def _extents(found: dict[int, list[tuple[int, int]]], heard: list[_Heard]) -> dict[int, range]:
    """Each speech's heard words: its matches, what lies between, and the rest of the phrases at its ends."""
    extents = {}
    order = sorted(found, key=lambda number: found[number][0][1])
    free_from = 0
    for number, following in zip(order, [*order[1:], None], strict=False):
        limit = len(heard) if following is None else found[following][0][1]
        start, end = found[number][0][1], min(found[number][-1][1] + 1, limit)
        while start > free_from and heard[start - 1].phrase == heard[start].phrase:
            start -= 1
        while end < limit and heard[end].phrase == heard[end - 1].phrase:
            end += 1
        extents[number], free_from = range(start, end), end
    return extents


def _strengths(
    found: dict[int, list[tuple[int, int]]],
    words: list[list[str]],
    heard: list[_Heard],
    weights: dict[str, float],
) -> dict[int, float]:
    """The strength of each match that is worth keeping."""
    extents = _extents(found, heard)
    evidence = {number: sum(weights[heard[j].stem] for _, j in pairs) for number, pairs in found.items()}
    agreement = {}
    for number, extent in extents.items():
        of_written = evidence[number] / sum(weights[stem] for stem in words[number])
        of_heard = min(1, evidence[number] / sum(weights[heard[j].stem] for j in extent))
        # A long speech that was trimmed to a sentence is still said there.
        trimmed = 0.8 * of_heard * min(1, len(found[number]) / 8)
        agreement[number] = max(2 * of_written * of_heard / (of_written + of_heard), trimmed)
    extents = {number: extent for number, extent in extents.items() if agreement[number] >= MIN_AGREEMENT}

    # On its own, a match must beat the odds of there being one somewhere by chance.
    chance = math.log1p(sum(map(len, words)) * len(heard))
    strengths = {}
    for number in extents:
        neighbours = _neighbours_in_order(number, extents)
        if neighbours or agreement[number] * evidence[number] >= chance:
            support = evidence[number] + NEIGHBOUR_EVIDENCE * neighbours
            strengths[number] = math.sqrt(agreement[number]) * -math.expm1(-support / EVIDENCE_SCALE)
    return strengths


def _neighbours_in_order(number: int, extents: dict[int, range]) -> int:
    """On how many sides a speech close by in the script is also heard close by."""

    def adjoin(first: int, second: int) -> bool:
        both = first in extents and second in extents
        return both and 0 <= extents[second].start - extents[first].stop <= MAX_STRAY_WORDS

    steps = range(1, NEIGHBOUR_REACH + 1)
    return any(adjoin(number - step, number) for step in steps) + any(
        adjoin(number, number + step) for step in steps
    )


def _wholly_reworded(words: list[list[str]], extents: dict[int, range], owned: set[int]) -> dict[int, range]:
    """A lone missing speech, where about as many unclaimed words are heard between its neighbours."""
    guesses = {}
    for number, speech in enumerate(words):
        if speech and number not in extents and number - 1 in extents and number + 1 in extents:
            between = range(extents[number - 1].stop, extents[number + 1].start)
            if len(speech) / 2 <= len(between) <= 2 * len(speech) and owned.isdisjoint(between):
                guesses[number] = between
    return guesses


def _with_reworded_ends(
    extent: range, pairs: list[tuple[int, int]], spare: tuple[int, int], heard: list[_Heard], owned: set[int]
) -> range:
    """Take in the unclaimed phrase before or after, if the speech has that many unmatched words there."""
    edges = [extent.start, extent.stop - 1]
    used = pairs[0][1] - extent.start, max(0, extent.stop - 1 - pairs[-1][1])
    for side, step in enumerate((-1, 1)):
        room = spare[side] - used[side]
        outward = range(
            edges[side] + step, max(-1, min(len(heard), edges[side] + step * (2 * room + 2))), step
        )
        for _, group in groupby(outward, lambda j: heard[j].phrase):
            phrase = list(group)
            first, second = sorted((edges[side], phrase[0]))
            breath = heard[second].start - heard[first].end
            if len(phrase) > 2 * room or breath > MAX_BREATH_SECONDS or not owned.isdisjoint(phrase):
                break
            edges[side], room = phrase[-1], room - len(phrase)
            owned.update(phrase)
    return range(edges[0], edges[1] + 1)


def _span(extent: range, heard: list[_Heard]) -> Span:
    start, end = min(heard[j].start for j in extent), max(heard[j].end for j in extent)
    return Span(Fraction(round(start * 1000), 1000), Fraction(round(end * 1000), 1000))
