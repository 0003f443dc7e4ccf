"""Made-up features with a known alignment, for timing at sizes that no film at hand has."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from reelmatch.aligners.sequences import Sequences
from reelmatch.arrays import unit
from reelmatch.features.encode import encode_frames
from reelmatch.jobs.readings import CREDITS
from reelmatch.library.clips import plan_clips
from reelmatch.library.films import Entry, add_film
from reelmatch.library.lines import embeddings_of
from reelmatch.library.store import Library
from reelmatch.media.encode import write_video
from reelmatch.media.film import Area
from reelmatch.script.prompts import prompts_of
from reelmatch.script.read import read_script
from reelmatch.transitions.detection import VERSION, Detection


def sequences(
    num_lines: int, num_clips: int, *, clips_a_shot: float = 1.3, seed: int = 0
) -> tuple[Sequences, np.ndarray]:
    """And each line's true clip. A line's cosine is about 0.1 to any clip, and 0.2 to its own."""
    rng = np.random.default_rng(seed)
    common = unit(rng.standard_normal(768))
    starts_shot = np.append(True, rng.random(num_clips - 1) < 1 / clips_a_shot)
    subjects = unit(rng.standard_normal((starts_shot.sum(), 768), np.float32))[np.cumsum(starts_shot) - 1]
    clips = unit(0.45 * common + subjects + 0.4 * unit(rng.standard_normal((num_clips, 768), np.float32)))
    truth = np.sort(rng.choice(num_clips, num_lines, replace=False))
    lines = unit(
        0.25 * common + 0.12 * clips[truth] + unit(rng.standard_normal((num_lines, 768), np.float32))
    )
    return Sequences(
        lines, clips, rng.uniform(30, 70, num_lines), np.full(num_clips, 1.5), starts_shot
    ), truth


def indexed_film(folder: Path, num_shots: int, num_lines: int, *, seed: int = 0) -> tuple[Entry, Path]:
    """A small real video of 1.5 s shots and a script, with made-up features in `folder/library`."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, frames_a_shot = np.random.default_rng(seed), 3
    colours = rng.integers(30, 226, (num_shots, 9, 16, 3), np.uint8)
    pictures = (picture.repeat(8, 0).repeat(8, 1) for picture in colours.repeat(frames_a_shot, axis=0))
    write_video(folder / f"film-{seed}.mp4", pictures, rate=Fraction(2))
    entry = add_film(Library(folder / "library"), folder / f"film-{seed}.mp4")

    edges = np.arange(num_shots + 1) * frames_a_shot
    found = Detection(edges, np.zeros((0, 2), int), np.array(Area()), edges[:-1] + 1, colours)
    entry.library.save(entry.id, f"shots-{VERSION}", vars(found))
    made, _ = sequences(num_lines, num_shots, clips_a_shot=1, seed=seed)
    sample = encode_frames(entry.film, Area(), edges[:1])
    for part in plan_clips(entry)[1]:
        arrays = {name: rows.repeat(len(part.frames), axis=0) for name, rows in sample.items()}
        arrays["embeddings"] = made.clips[part.frames // frames_a_shot].astype(np.float16)
        entry.library.save(entry.id, part.name, arrays)

    script = folder / f"script-{seed}.txt"
    script.write_text(
        "".join(f"Something happens in line {line} of this long script.\n" for line in range(num_lines))
    )
    prompts = [prompts_of(line).whole for line in read_script(script).lines]
    vectors = dict(zip(prompts, made.lines, strict=True)) | {CREDITS: -made.clips.mean(axis=0)}
    embeddings_of(entry, list(vectors), encode=lambda texts: np.array([vectors[text] for text in texts]))
    return entry, script
