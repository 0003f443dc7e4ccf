"""Films with reference alignments: `FOLDER/NAME/{NAME.mp4, shots.json, TEXT.*, TEXT.truth.json}`."""

import importlib.util
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType

import numpy as np

from reelmatch.aligners.sequences import Sequences
from reelmatch.jobs.readings import Reading, reading_of
from reelmatch.library.films import Entry, add_film
from reelmatch.library.store import Library
from reelmatch.script.lines import Kind, Line, Script
from reelmatch.script.read import read_script


@dataclass(frozen=True, eq=False)
class Text:
    film_name: str
    name: str
    entry: Entry
    script: Script
    truth: np.ndarray
    """[num_lines, 2], in seconds, for the lines that are not headings; 0, 0 where one is not shown."""
    shots: dict
    scorer: ModuleType

    @cached_property
    def lines(self) -> list[Line]:
        return [line for line in self.script.lines if line.kind is not Kind.HEADING]

    @cached_property
    def reading(self) -> Reading:
        return reading_of(self.entry, self.lines)

    def score(self, spans: Sequence[Sequence[float]]) -> tuple[float, float]:
        """Shot accuracy and line IoU of [num_lines, 2] seconds, by the data's own scorer."""
        scores = self.scorer.score_alignment(self._record(spans), self.shots, self._record(self.truth))
        return scores["shot_accuracy"], scores["line_iou"]

    def right(self, spans: Sequence[Sequence[float]]) -> np.ndarray:
        """[num_lines]: whether each line's IoU is at least 0.5."""
        return self.ious(spans, self.truth) >= 0.5

    def ious(self, spans: Sequence[Sequence[float]], truth: Sequence[Sequence[float]]) -> np.ndarray:
        """By the data's own scorer, for this text or a variant of it."""
        return np.array([self.scorer.iou(_shown(a), _shown(b)) for a, b in zip(spans, truth, strict=True)])

    def _record(self, spans: Sequence[Sequence[float]]) -> dict:
        return {
            "lines": [
                {"text": line.text, "spans": [{"start": start, "end": end} for start, end in _shown(span)]}
                for line, span in zip(self.lines, spans, strict=True)
            ]
        }


def _shown(span: Sequence[float]) -> list[tuple[float, float]]:
    start, end = span
    return [(start, end)] if start < end else []


def held(sequences: Sequences, times: int | np.ndarray) -> Sequences:
    """Each clip repeated within its shot, `times` for all or for each."""
    rows = np.repeat(np.arange(len(sequences.clips)), times)
    starts = sequences.starts_shot[rows] & (np.diff(rows, prepend=-1) > 0)
    return replace(
        sequences, clips=sequences.clips[rows], clip_seconds=sequences.clip_seconds[rows], starts_shot=starts
    )


def load_texts(folder: Path) -> list[Text]:
    """Films are indexed in the usual library. The scorer is `FOLDER/../../tools/score.py`."""
    spec = importlib.util.spec_from_file_location("score", folder.resolve().parents[1] / "tools" / "score.py")
    scorer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scorer)
    texts = []
    for file in sorted(folder.glob("*/*.truth.json")):
        home, name = file.parent, file.name.split(".")[0]
        script = read_script(next(each for each in home.glob(f"{name}.*") if each != file))
        spans = [line["spans"] for line in json.loads(file.read_text())["lines"]]
        truth = np.array([(each[0]["start"], each[-1]["end"]) if each else (0, 0) for each in spans], float)
        entry, shots = (
            add_film(Library(), home / f"{home.name}.mp4"),
            json.loads((home / "shots.json").read_text()),
        )
        texts.append(Text(home.name, name, entry, script, truth, shots, scorer))
    return texts
