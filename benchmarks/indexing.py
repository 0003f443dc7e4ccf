"""Film to alignment from an empty library, beside the reference stack, as whole processes.

python -m benchmarks.indexing ../shared/data/films WORK_FOLDER
"""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from huggingface_hub import snapshot_download
from PIL import Image
from skimage import data

from benchmarks.process import REELMATCH, print_table, run
from benchmarks.reference_stack import MODEL
from reelmatch.library.clips import plan_clips
from reelmatch.library.films import add_film
from reelmatch.library.store import Library
from reelmatch.media.encode import write_video
from reelmatch.models.pictures import picture_encoder
from reelmatch.models.texts import encode_texts
from reelmatch.script.prompts import prompts_of
from reelmatch.script.read import read_script

OPERATIONS_A_TOKEN = 2 * 12 * 12 * 768**2
"""Twelve layers, each with 12 matrices of 768 by 768, at a multiplication and an addition for each weight."""

LONG_TAKES = {
    "astronaut": "An astronaut in an orange suit smiles beside a flag.",
    "coffee": "A cup of coffee stands on a saucer.",
    "rocket": "A rocket waits on its pad at dusk.",
    "chelsea": "A cat watches.",
}


def long_takes(folder: Path) -> tuple[Path, Path]:
    """Four slow, slightly shaky moves of 45 s each, at 1280 by 720, with grain."""

    def pictures() -> Iterator[np.ndarray]:
        rng = np.random.default_rng(0)
        grain = rng.integers(0, 6, (8, 720, 1280, 1), np.uint8)
        for name in LONG_TAKES:
            photograph = np.array(Image.fromarray(getattr(data, name)()).resize((1700, 1300))) // 16 * 15
            for frame, share in enumerate(np.linspace(0, 1, 45 * 24)):
                x, y = (
                    (10 + 400 * share + 4 * np.sin(frame / 9)),
                    (100 + 200 * share + 3 * np.sin(frame / 13)),
                )
                yield photograph[round(y) :, round(x) :][:720, :1280] + grain[frame % 8]

    film, script = folder / "long_takes.mp4", folder / "long_takes.txt"
    if not script.exists():
        write_video(film, pictures(), rate=24)
        script.write_text("\n".join(LONG_TAKES.values()))
    return film, script


def limit_seconds(film: Path, script: Path, library: Path, operations_a_second: float) -> float:
    """A bare decode of every frame on all cores, plus the encoder's arithmetic at the processor's peak."""
    started = time.perf_counter()
    with av.open(film) as container:
        container.streams.video[0].codec_context.thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass
    decoding = time.perf_counter() - started
    pictures = sum(len(part.frames) for part in plan_clips(add_film(Library(library), film))[1])
    prompts = {prompt for line in read_script(script).lines for prompt in prompts_of(line)[:3]}
    return decoding + OPERATIONS_A_TOKEN * (196 * pictures + 64 * len(prompts)) / operations_a_second


def compare(name: str, film: Path, script: Path, repeats: int, peak: float) -> list[str]:
    ours, theirs = [], []
    for _ in range(repeats):
        with TemporaryDirectory() as scratch:
            library, result = Path(scratch, "library"), Path(scratch, "result.json")
            theirs.append(run([sys.executable, "-m", "benchmarks.reference_stack", film, script, result]))
            ours.append(run([*REELMATCH, "align", film, script, "-o", result, "--library", library]))
            limit = limit_seconds(film, script, library, peak)
    our, their = (sorted(each)[repeats // 2] for each in (ours, theirs))
    cells = [f"{each.seconds:.1f} s, {each.peak_mb:,.0f} MB" for each in (their, our)]
    return [name, *cells, f"{their.seconds / our.seconds:.1f}x", f"{limit:.1f} s"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("films", type=Path)
    parser.add_argument("work", type=Path, help="keeps the generated film")
    parser.add_argument("--repeats", type=int, default=3, help="the median is shown")
    parser.add_argument("--peak", type=float, default=2e12, help="int8 operations a second, on all cores")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    # Neither side's time includes downloading or compiling the encoder.
    snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors", "*.model"])
    picture_encoder()
    encode_texts(["a door"])
    cases = {
        name: (options.films / folder / f"{folder}.mp4", options.films / folder / "description.txt")
        for name, folder in (("Tears of Steel, 100 s", "tears_of_steel"), ("Agent 327, 231 s", "agent_327"))
    } | {"Long takes, 180 s of 720p": long_takes(options.work)}
    rows = (compare(name, *files, options.repeats, options.peak) for name, files in cases.items())
    print_table(["Film", "Reference stack", "reelmatch", "Faster by", "Limit"], rows)
