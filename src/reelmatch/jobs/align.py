"""Align a script to a film."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from reelmatch.aligners.belonging import belonging
from reelmatch.aligners.clues import Clues, gather_clues
from reelmatch.aligners.decide import Placements, spans_of_owners
from reelmatch.aligners.fixed import Fixed, out_of_order
from reelmatch.aligners.learned import Weights
from reelmatch.aligners.order import refined_order
from reelmatch.aligners.placer import Placer
from reelmatch.arrays import Floats, Ints
from reelmatch.errors import ReelmatchError, ScriptError
from reelmatch.files import PathLike
from reelmatch.jobs.pins import line_index, pins_of, span_in
from reelmatch.jobs.readings import reading_of
from reelmatch.jobs.screenplay import anchors_of, dropped_scenes, scenes_in_film_order, with_headings
from reelmatch.library.films import Entry, add_film
from reelmatch.library.pins import Pin
from reelmatch.library.scripts import ScriptFile, remember_script
from reelmatch.library.store import Library
from reelmatch.results.alignment import AlignedLine, Alignment, Evidence
from reelmatch.script.lines import Kind, Line, Script
from reelmatch.script.read import script_of
from reelmatch.script.speaking import WORDS_PER_MINUTE
from reelmatch.time import Span

log = logging.getLogger("reelmatch")

MOST_EVIDENCE_CELLS = 8_000_000
WRONG_FILM_CONFIDENCE = 0.1
"""Confidences assume that the script is of this film. Where it seems not to be, they shrink by this."""


def align(
    film: PathLike,
    script: PathLike | Script | Sequence[str],
    *,
    method: PathLike = "lattice",
    column: str | None = None,
    subtitles: PathLike | None = None,
    transcribe: bool = False,
    cues: bool = False,
    words_per_minute: float = WORDS_PER_MINUTE,
    library: Library | PathLike | None = None,
) -> Alignment:
    """Find where each line of `script` (a file, or a list of lines) is in `film`, keeping any pins.

    `method` is "lattice", "neumatch", a baseline or a checkpoint's path. The film's dialogue places a
    screenplay's speeches; it comes from `subtitles`, from subtitles beside or inside the film or, with
    `transcribe`, from Whisper. With `cues`, each line also gets a time to be spoken in, clear of dialogue.
    """
    script = script_of(script, column=column)
    if not 30 <= words_per_minute <= 1000:
        raise ReelmatchError(f"{words_per_minute:g} words a minute is no speaking rate; give 30 to 1,000.")
    entry = add_film(Library.of(library), film)
    aligning = Aligning(entry, script, method=method, subtitles=subtitles, transcribe=transcribe)
    alignment = aligning.result()
    if script.path:
        said_in = Path(subtitles).absolute() if subtitles else None
        remember_script(entry.library, entry.id, ScriptFile(script.path.absolute(), column, said_in))
    if alignment.wrong_film:
        log.warning(f"This script does not seem to describe {entry.film.path.name}: trust none of its times.")
    return aligning.with_cues(alignment, words_per_minute=words_per_minute) if cues else alignment


def _pieces(owners: Ints, clip_edges: Ints) -> dict[int, list[list[int]]]:
    """Each line's unbroken runs, in frames. Methods other than the lattice may give a line several."""
    pieces: dict[int, list[list[int]]] = {}
    borders = np.flatnonzero(np.diff(owners, prepend=np.nan, append=np.nan))
    for first, end in pairwise(borders):
        pieces.setdefault(int(owners[first]), []).append(clip_edges[[first, end]].tolist())
    return pieces


class Aligning:
    """An alignment that stays open, so that a change of pins is answered at once. Use it from one thread."""

    def __init__(
        self,
        entry: Entry,
        script: Script,
        *,
        method: PathLike = "lattice",
        subtitles: PathLike | None = None,
        transcribe: bool = False,
        weights: Weights | None = None,
    ) -> None:
        self.entry, self.script, self.pins = entry, script, pins_of(entry, script)
        self._method = str(method)
        self._indices = [index for index, line in enumerate(script.lines) if line.kind is not Kind.HEADING]
        self._lines = [script.lines[index] for index in self._indices]
        if not self._lines:
            raise ScriptError("The script has only headings: there is no line to align.")
        aligner = None
        if self._method != "lattice":
            from reelmatch.aligners.methods import aligner_named

            aligner = aligner_named(method)

        @cache
        def said() -> tuple[Line, ...]:
            from reelmatch.library.dialogue import dialogue_of

            return dialogue_of(entry, script=script, subtitles=subtitles, transcribe=transcribe)

        self._said = said
        needs_dialogue = subtitles is not None or any(line.kind is Kind.DIALOGUE for line in self._lines)
        anchors = anchors_of(self._lines, said(), complete=not transcribe) if needs_dialogue else {}

        reading = reading_of(entry, self._lines)
        heard = [anchor for anchor in anchors.values() if anchor.start < anchor.end]

        def placer_on(clues: Clues) -> Placer:
            order = refined_order(clues, scenes_in_film_order(self._lines, anchors), anchors, weights)
            return Placer(clues, order=order, anchors=anchors, weights=weights)

        clues = reading.clues()
        self._placer = placer_on(clues)
        self._uncropped = cache(lambda: placer_on(reading.clues(crop=False)))
        self._part = clues.clips.starts[0], clues.clips.ends[-1]
        self._heard = heard
        unfocused = len(clues.clips) == len(reading.sequences.clips)
        self._wrong_film = (
            not heard and belonging(clues if unfocused else gather_clues(reading.sequences)) < 0
        )
        self._proposed: Floats | None = None
        self._pieces: dict[int, list[list[int]]] = {}
        if aligner:
            owners = aligner(reading.sequences)
            self._proposed = spans_of_owners(owners, reading.sequences)
            self._pieces = _pieces(owners, reading.clip_edges)
        self._evidence = self._evidence_in(clues)
        self._made: dict[int, tuple[object, AlignedLine]] = {}

    def _evidence_in(self, clues: Clues) -> Evidence | None:
        if len(self.script.lines) * len(clues.clips) > MOST_EVIDENCE_CELLS:
            return None
        similarity = np.zeros((len(self.script.lines), len(clues.clips)), np.float32)
        similarity[self._indices] = clues.lines.whole @ clues.clips.distinct.T
        return Evidence(
            similarity, np.array(self._frames(np.append(clues.clips.starts, clues.clips.ends[-1])))
        )

    def change_pins(self, changes: Mapping[int, Pin | None]) -> None:
        """Lines count from 0. A span is moved to frame edges; `()` is "not shown"; None takes a pin back."""
        self.pins.change(
            {
                line_index(self.script, line + 1): spans
                and (span_in(self.entry, spans[0].start, spans[0].end),)
                for line, spans in changes.items()
            }
        )

    def result(self) -> Alignment:
        """With the pins that the library holds now. An unchanged line is the same object as before."""
        stored = self.pins.read()
        pins = {
            row: Fixed(float(spans[0].start), float(spans[0].end))
            if (spans := stored[index])
            else Fixed(0, 0)
            for row, index in enumerate(self._indices)
            if index in stored
        }
        # A line fixed outside the part that the script seemed to tell shows that guess to be wrong.
        first, last = self._part
        fixed = [each for each in (*pins.values(), *self._heard) if each.start < each.end]
        outside = self._proposed is not None or any(each.end <= first or last <= each.start for each in fixed)
        placer = self._uncropped() if outside else self._placer
        placed = placer.place(pins) if self._proposed is None else placer.judge(self._proposed, pins)
        lines = with_headings(self.script.lines, self._aligned(placed, set(pins)))
        dropped = dropped_scenes(lines)
        return Alignment(
            self.entry.film,
            self.script,
            tuple(lines),
            self._method,
            self._wrong_film,
            dropped,
            self._evidence,
        )

    def _aligned(self, placed: Placements, pinned: set[int]) -> list[AlignedLine]:
        chances = (placed.chances * (WRONG_FILM_CONFIDENCE if self._wrong_film else 1)).round(3).tolist()
        moved = out_of_order({row: Fixed(a, b, 0.5) for row, (a, b) in enumerate(placed.spans.tolist())})
        facts = zip(self._frames(placed.spans), chances, self._frames(placed.next_best), strict=True)
        for row, (frames, chance, other) in enumerate(facts):
            key = frames, chance, other, row in pinned, row in moved
            if row not in self._made or self._made[row][0] != key:
                pieces = self._pieces.get(row, [])
                as_proposed = pieces and [pieces[0][0], pieces[-1][1]] == frames and row not in pinned
                line = AlignedLine(
                    self._lines[row],
                    sum(map(self._spans, pieces if as_proposed else [frames]), ()),
                    confidence=1.0 if row in pinned else chance,
                    next_best=self._spans(other) if other[0] >= 0 else None,
                    pinned=row in pinned,
                    moved=row in moved,
                )
                self._made[row] = key, line
        return [line for _, line in self._made.values()]

    def _frames(self, seconds: Floats) -> list[Any]:
        """The nearest frame edges; -1 for NaN."""
        clock = self.entry.film.clock
        ticks = np.nan_to_num(seconds) / float(clock.time_base)
        after = np.clip(
            np.searchsorted(clock.ticks, ticks.astype(np.int64), side="right"), 1, clock.num_frames
        )
        nearest = after - (ticks - clock.ticks[after - 1] <= clock.ticks[after] - ticks)
        return np.where(np.isnan(seconds), -1, nearest).tolist()

    def _spans(self, frames: list[int]) -> tuple[Span, ...]:
        return (self.entry.film.clock.span(*frames),) if frames[0] < frames[1] else ()

    def with_cues(self, alignment: Alignment, *, words_per_minute: float = WORDS_PER_MINUTE) -> Alignment:
        """Give each line of action a time to be spoken in, clear of the film's dialogue."""
        from reelmatch.aligners.cues import describer_cues

        speech = [line.cue for line in self._said() if line.cue]
        if not speech and self.entry.film.sound_channels:
            log.warning("No dialogue is known, so cues may fall on speech. Give subtitles, or transcribe.")
        spans = [each.spans if each.line.kind is Kind.ACTION else () for each in alignment.lines]
        texts, duration = [each.text for each in alignment.lines], self.entry.film.clock.duration
        cues = describer_cues(texts, spans, speech, duration, words_per_minute=words_per_minute)
        lines = (
            dataclasses.replace(each, cue=cue and cue.span, too_long=cue.too_long if cue else bool(shown))
            for each, cue, shown in zip(alignment.lines, cues, spans, strict=True)
        )
        return dataclasses.replace(alignment, lines=tuple(lines))
