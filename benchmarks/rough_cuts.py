"""`assemble` against the best match for each line, on films' own texts with all the films as footage.

    python -m benchmarks.rough_cuts ../shared/data/films --reel runs/shuffled.mp4

With `--reel` the footage is one film of every reference shot in a random order, made once in three minutes.
Without, it is the films as they are. A clip is right if at least half of it, or half of the line's
reference span, is shared with that span.
"""

import argparse
import logging
import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np

import reelmatch
from benchmarks.films import Text, load_texts
from benchmarks.process import print_table
from reelmatch.files import replacing
from reelmatch.jobs.cutting.smoothness import Smoothness
from reelmatch.library.films import add_film
from reelmatch.library.store import Library
from reelmatch.media.encode import write_video
from reelmatch.media.frames import read_frames
from reelmatch.results.rough_cut import trimmed
from reelmatch.results.search import Hit

RATE, SIZE = 24, (448, 252)
ABSENT = [
    "A submarine glides beneath the polar ice.",
    "A herd of elephants crosses the savannah.",
    "A chef slices onions in a restaurant kitchen.",
    "Footballers celebrate a goal in a packed stadium.",
    "A surgeon operates under bright lights.",
    "A bride walks down the aisle.",
    "Sushi is served on a wooden board.",
    "A tractor ploughs a field of wheat.",
    "Penguins waddle along a beach.",
    "A ballerina spins on stage.",
    "Children sit at their desks in a classroom.",
    "A steam train crosses a viaduct.",
    "Surfers ride a huge wave.",
    "A violinist plays in an orchestra.",
    "Scuba divers swim over a coral reef.",
    "A camel caravan passes the pyramids.",
    "A baby sleeps in a cot.",
    "Formula One cars race around a bend.",
    "A judge bangs her gavel.",
    "Skiers queue for a chairlift.",
]
"""Lines that none of the four films shows."""

Origin = Callable[[Hit], Iterator[tuple[str, float, float]]]
"""The stretches of the films, in seconds, that a clip shows."""


def shuffled_reel(texts: list[Text], path: Path) -> Origin:
    films = {text.film_name: text for text in texts}
    shots = [(name, start, end) for name, text in films.items() for start, end in text.shots["shots"]]
    random.Random(0).shuffle(shots)
    counts = [round((end - start) * RATE) for _, start, end in shots]

    def pictures() -> Iterator[np.ndarray]:
        for (name, start, _), count in zip(shots, counts, strict=True):
            film = films[name].entry.film
            frames = [film.clock.frame_at(Fraction(start + (step + 0.4) / RATE)) for step in range(count)]
            yield from read_frames(film, frames, size=SIZE)

    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            write_video(partial, pictures(), rate=Fraction(RATE), quality=18, preset="ultrafast")
    edges = np.cumsum([0, *counts]) / RATE

    def origin(clip: Hit) -> Iterator[tuple[str, float, float]]:
        for (name, start, _), (first, end) in zip(shots, pairwise(edges), strict=True):
            low, high = max(first, float(clip.span.start)), min(end, float(clip.span.end))
            if low < high:
                yield name, start + low - first, start + high - first

    return origin


def in_place(clip: Hit) -> Iterator[tuple[str, float, float]]:
    yield clip.film.path.stem, float(clip.span.start), float(clip.span.end)


def judge(text: Text, cut: list[Sequence[Hit]], origin: Origin) -> dict[str, list[float]]:
    def right(clip: Hit, start: float, end: float) -> bool:
        shared = sum(
            max(min(b, end) - max(a, start), 0) for name, a, b in origin(clip) if name == text.film_name
        )
        return shared > 0 and shared >= min(clip.span.duration, end - start) / 2

    lines = [(clips, truth) for clips, truth in zip(cut, text.truth, strict=True) if truth[0] < truth[1]]
    played = [clip for clips in cut for clip in clips]
    entries = {path: add_film(Library(), path) for path in {clip.film.path for clip in played}}
    ends = [(clip.span.start, clip.span.end - Fraction(1, 1000)) for clip in played]
    moments = [
        (entries[clip.film.path], time) for clip, both in zip(played, ends, strict=True) for time in both
    ]
    joins = Smoothness(moments).between(range(1, len(moments) - 1, 2), range(2, len(moments), 2)).diagonal()
    return {
        "any": [any(right(clip, *truth) for clip in clips) for clips, truth in lines],
        "longest": [
            bool(clips) and right(max(clips, key=lambda clip: clip.span.duration), *truth)
            for clips, truth in lines
        ],
        "gap": [not clips for clips, _ in lines],
        "clips": [len(clips) for clips, _ in lines],
        "joins": joins.tolist(),
    }


def cuts_of(text: Text, footage: list[Path]) -> Iterator[tuple[str, list[Sequence[Hit]]]]:
    lines = [line.text for line in text.lines]
    cut = reelmatch.assemble(lines, footage)
    bests = [reelmatch.search(line, footage, top=1).hits[0] for line in lines]
    yield (
        "best match for each line",
        [[trimmed(b, c.duration)] for b, c in zip(bests, cut.lines, strict=True)],
    )
    plain = reelmatch.assemble(lines, footage, match_cuts=0)
    yield "`assemble --match-cuts 0`", [line.clips for line in plain.lines]
    yield "`assemble`", [line.clips for line in cut.lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", type=Path)
    parser.add_argument("--reel", type=Path)
    parser.add_argument("--text", default="description", help="description, shotlist or synopsis")
    options = parser.parse_args()
    logging.getLogger("reelmatch").setLevel(logging.ERROR)
    texts = load_texts(options.films)
    origin = shuffled_reel(texts, options.reel) if options.reel else in_place
    footage = [options.reel] if options.reel else sorted({text.entry.film.path for text in texts})
    marks: dict[str, dict[str, dict[str, list[float]]]] = {}
    for text in (text for text in texts if text.name == options.text):
        for method, cut in cuts_of(text, footage):
            marks.setdefault(method, {})[text.film_name] = judge(text, cut, origin)

    def row(method: str, films: dict[str, dict[str, list[float]]]) -> list[object]:
        every = {
            name: np.concatenate([each[name] for each in films.values()])
            for name in next(iter(films.values()))
        }
        by_film = ", ".join(str(sum(each["any"])) for each in films.values())
        return [
            method,
            f"{every['any'].sum()} of {len(every['any'])} ({by_film})",
            every["longest"].sum(),
            every["gap"].sum(),
            f"{every['clips'].mean():.1f}",
            f"{every['joins'].clip(0).mean():.2f}",
            f"{(every['joins'] < 0).mean():.0%}",
        ]

    header = ["method", "lines with a right clip (by film)", "longest clip right", "gaps", "clips a line"]
    print_table([*header, "mean join", "jump cuts"], [row(*each) for each in marks.items()])
    gaps = sum(line.is_gap for line in reelmatch.assemble(ABSENT, footage).lines)
    print(f"{gaps} of {len(ABSENT)} lines that no film shows got a gap.")


if __name__ == "__main__":
    main()
