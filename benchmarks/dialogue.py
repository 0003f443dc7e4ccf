"""How well a screenplay's speeches are found.

    python -m benchmarks.dialogue film ../shared/data/films/agent_327 [--transcribe]
    python -m benchmarks.dialogue edited ../shared/data/formats/not-permissive/Big-Fish.fountain
    python -m benchmarks.dialogue wordless ../shared/data/films/big_buck_bunny/big_buck_bunny.mp4

`film` scores against a film's reference times. `edited` makes subtitles from a feature screenplay by cutting,
rewording, moving and adding speeches at random, and scores against where it put them. `wordless`
counts what Whisper reports in a film where nobody speaks.
"""

import argparse
import json
import random
import time
from fractions import Fraction
from itertools import groupby
from pathlib import Path

from benchmarks.process import print_table
from reelmatch.aligners.dialogue import Anchor, anchor_speeches
from reelmatch.library.dialogue import dialogue_of, transcript_of
from reelmatch.library.films import add_film
from reelmatch.library.store import Library
from reelmatch.script.lines import Kind, Line, Script
from reelmatch.script.read import read_script
from reelmatch.time import Span

HEADER = ["Case", "Speeches", "Said: found (IoU ≥ 0.5)", "Cut: left out", "Mean IoU", "CPU seconds"]


def iou(found: Anchor | None, true: Span) -> float:
    if found is None:
        return 0.0
    shared = max(0, min(found.span.end, true.end) - max(found.span.start, true.start))
    return float(shared / (found.span.duration + true.duration - shared))


def scored(case: str, speeches: list[str], said: list[Line], truth: list[Span | None]) -> list[str]:
    started = time.process_time()
    anchors = anchor_speeches(speeches, said)
    seconds = time.process_time() - started
    ious = [iou(found, true) for found, true in zip(anchors, truth, strict=True) if true]
    cut = [found is None for found, true in zip(anchors, truth, strict=True) if not true]
    return [
        case,
        str(len(speeches)),
        f"{sum(each >= 0.5 for each in ious)} of {len(ious)}",
        f"{sum(cut)} of {len(cut)}",
        f"{sum(ious) / len(ious):.2f}" if ious else "",
        f"{seconds:.2f}",
    ]


def on_film(folder: Path, *, transcribe: bool) -> list[list[str]]:
    script = read_script(folder / "screenplay.fountain")
    reference = json.loads((folder / "screenplay.truth.json").read_text("utf-8"))["lines"]
    spans = {line["text"]: line["spans"] for line in reference}
    speeches = [line.text for line in script.lines if line.kind is Kind.DIALOGUE]
    truth = [
        Span(Fraction(spans[text][0]["start"]), Fraction(spans[text][-1]["end"])) if spans[text] else None
        for text in speeches
    ]
    entry = add_film(Library(), folder / f"{folder.name}.mp4")
    rows = [scored("subtitles", speeches, list(dialogue_of(entry, script=script)), truth)]
    if transcribe:
        rows.append(scored("Whisper", speeches, list(transcript_of(entry)), truth))
    return rows


def edited(script: Script, reworded: float, seed: int) -> tuple[list[str], list[Line], list[Span | None]]:
    """A tenth of scenes and of speeches are cut, five scenes move, and one speech in twenty is new."""
    chance = random.Random(seed)
    speeches = [line for line in script.lines if line.kind is Kind.DIALOGUE]
    vocabulary = [word for line in speeches for word in line.text.split()]
    scenes = [list(scene) for _, scene in groupby(range(len(speeches)), lambda index: speeches[index].scene)]
    scenes = [scene for scene in scenes if chance.random() > 0.1]
    for _ in range(5):
        scenes.insert(chance.randrange(len(scenes)), scenes.pop(chance.randrange(len(scenes))))
    said: list[Line] = []
    truth: list[Span | None] = [None] * len(speeches)
    now = Fraction(0)

    def say(words: list[str]) -> Span:
        nonlocal now
        start = now = now + Fraction(chance.randrange(1, 40), 10)
        for first in range(0, len(words), 10):
            cue = Span(now, now + Fraction(len(words[first : first + 10]) + 1, 3))
            said.append(Line(" ".join(words[first : first + 10]), cue=cue))
            now = cue.end
        return Span(start, now)

    for index in (index for scene in scenes for index in scene if chance.random() > 0.1):
        words = speeches[index].text.split()
        # A reworded word is dropped, replaced or given a neighbour.
        changes = (
            chance.choice([[], [other], [word, other]]) if chance.random() < reworded else [word]
            for word, other in zip(words, chance.choices(vocabulary, k=len(words)), strict=True)
        )
        truth[index] = say([word for change in changes for word in change] or words)
        if chance.random() < 0.05:
            say(chance.choices(vocabulary, k=chance.randrange(1, 12)))
    return [line.text for line in speeches], said, truth


def on_edits(path: Path) -> list[list[str]]:
    script = read_script(path)
    rows = [scored(f"{share:.0%} of words changed", *edited(script, share, 1)) for share in (0.0, 0.2, 0.5)]
    speeches = [line.text for line in script.lines if line.kind is Kind.DIALOGUE]
    half = len(speeches) // 2
    _, later, _ = edited(
        Script(tuple(line for line in script.lines if line.kind is Kind.DIALOGUE)[half:]), 0, 1
    )
    rows.append(
        scored("first half against the second half's subtitles", speeches[:half], later, [None] * half)
    )
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=["film", "edited", "wordless"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--transcribe", action="store_true")
    options = parser.parse_args()
    if options.kind == "film":
        print_table(HEADER, on_film(options.path, transcribe=options.transcribe))
    elif options.kind == "edited":
        print_table(HEADER, on_edits(options.path))
    else:
        heard = transcript_of(add_film(Library(), options.path))
        print_table(["Film", "Lines heard"], [[options.path.name, str(len(heard))]])
