"""Join a script and an indexed film into the arrays that aligners take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reelmatch.aligners.clues import Clauses, Clues
from reelmatch.aligners.focus import focused_clues
from reelmatch.aligners.sequences import Sequences
from reelmatch.arrays import Floats, Ints
from reelmatch.library.clips import clips_of
from reelmatch.library.films import Entry
from reelmatch.library.lines import embeddings_of
from reelmatch.script.lines import Line
from reelmatch.script.prompts import prompts_of

CREDITS = "end credits, a list of names scrolling"


@dataclass(frozen=True, eq=False)
class Reading:
    sequences: Sequences
    clauses: Clauses
    credits: Floats
    clip_edges: Ints
    """[num_clips + 1], in frames."""

    def clues(self, *, crop: bool = True) -> Clues:
        return focused_clues(self.sequences, self.clauses, self.credits, crop=crop)


def reading_of(entry: Entry, lines: Sequence[Line]) -> Reading:
    """Index the film and encode the lines, where that has not been done."""
    clips = clips_of(entry)
    wholes, openings, closings, counts = zip(*map(prompts_of, lines), strict=True)
    texts = embeddings_of(entry, [*wholes, *openings, *closings, CREDITS])
    whole, opening, closing = np.split(texts[:-1], 3)
    sequences = Sequences(
        lines=whole,
        clips=clips.embeddings,
        line_lengths=np.array([len(line.text.encode(errors="replace")) for line in lines], np.float32),
        clip_seconds=np.diff(entry.film.clock.seconds(clips.edges)),
        starts_shot=np.diff(clips.shots, prepend=-1) > 0,
    )
    clauses = Clauses(opening, closing, np.array(counts))
    return Reading(sequences, clauses, clips.embeddings @ texts[-1], clips.edges)
