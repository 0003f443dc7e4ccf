"""Cut real shots into a reel that is rich in dissolves, wipes and flashes, with its true transitions.

Nothing is shared with the detector's training: the shots are real, and FFmpeg draws the transitions.
"""

import json
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

import av
import av.filter
import numpy as np

from reelmatch.arrays import Pixels
from reelmatch.media.encode import write_video
from reelmatch.media.frames import read_frames
from reelmatch.media.probe import open_film

FILMS = ("big_buck_bunny", "tears_of_steel", "sintel_trailer")
SIZE = (256, 144)
RATE = 25
MIN_FRAMES, MAX_FRAMES = 44, 130
KINDS = {
    "cut": (0.3, [""]),
    "dissolve": (0.42, ["fade"]),
    "fade": (0.1, ["fadeblack", "fadewhite"]),
    "wipe": (
        0.18,
        ["wipeleft", "wipeup", "circleopen", "radial", "slideleft", "diagtl", "vertopen", "smoothright"],
    ),
}
"""The chance of each kind, and its names in FFmpeg's xfade filter."""


def real_shots(films: Path) -> list[Pixels]:
    """Stretches that the reference says hold no transition, one from each setup. Some are sped up twice."""
    shots = []
    for name in FILMS:
        film, truth = (
            open_film(films / name / f"{name}.mp4"),
            json.loads((films / name / "shots.json").read_text()),
        )
        breaks = sorted([*([cut, cut] for cut in truth["cuts"]), *truth["gradual"], *truth["ignore"]])
        repeats = [truth["shots"][shot] for setup in truth["setups"] for shot in setup[1:]]
        spans = []
        for (_, start), (end, _) in pairwise([[0, 0], *breaks]):
            middle, step = (start + end) / 2 / truth["fps"], 2 if end - start > 160 else 1
            if end - start - 4 >= MIN_FRAMES and not any(a <= middle < b for a, b in repeats):
                spans.append(range(start + 2, end - 2, step)[:MAX_FRAMES])
        pictures = read_frames(film, [frame for span in spans for frame in span], size=SIZE)
        shots += [np.stack([next(pictures) for _ in span]) for span in spans]
    return shots


def crossed(old: Pixels, new: Pixels, name: str) -> list[Pixels]:
    graph = av.filter.Graph()
    shape = f"video_size={SIZE[0]}x{SIZE[1]}:pix_fmt=gbrp:time_base=1/{RATE}:frame_rate={RATE}:pixel_aspect=1"
    sources = [graph.add("buffer", shape) for _ in range(2)]
    mixer, sink = graph.add("xfade", f"transition={name}:duration={len(old) / RATE}"), graph.add("buffersink")
    for index, source in enumerate(sources):
        source.link_to(mixer, 0, index)
    mixer.link_to(sink)
    graph.configure()
    for source, pictures in zip(sources, (old, new), strict=True):
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24").reformat(format="gbrp", threads=1)
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            source.push(frame)
        source.push(None)
    return [sink.pull().to_ndarray(format="rgb24", threads=1) for _ in old]


def write_reel(path: Path, shots: list[Pixels], seed: int) -> dict[str, Any]:
    """Returns the truth, in the form of the reference films' `shots.json`, with each gradual one's kind."""
    rng = np.random.default_rng(seed)
    truth: dict[str, Any] = {"cuts": [], "gradual": [], "kinds": []}

    def pictures() -> Iterator[Pixels]:
        order = rng.permutation(len(shots))
        rest, frame = shots[order[0]], 0
        for shot in (shots[index] for index in order[1:]):
            kind = str(rng.choice(list(KINDS), p=[chance for chance, _ in KINDS.values()]))
            length = 0 if kind == "cut" else min(int(rng.integers(8, 50)), len(rest) - 10, len(shot) - 20)
            alone = rest[: len(rest) - length].copy()
            if len(alone) > 20 and rng.random() < 0.25:
                flash = slice(start := rng.integers(6, len(alone) - 8), start + rng.integers(1, 4))
                alone[flash] = np.minimum(alone[flash] * rng.uniform(1.3, 3) + rng.uniform(20, 120), 255)
            yield from alone
            frame += len(alone)
            if length:
                yield from crossed(rest[-length:], shot[:length], str(rng.choice(KINDS[kind][1])))
                truth["gradual"].append([frame, frame + length])
                truth["kinds"].append(kind)
            else:
                truth["cuts"].append(frame)
            rest, frame = shot[length:], frame + length
        yield from rest

    write_video(path, pictures(), rate=RATE, preset="medium")
    return truth
