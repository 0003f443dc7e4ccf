"""Compile a tower from the published weights, and keep the fastest form that agrees with float here."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors import safe_open

from reelmatch.arrays import Arrays, Floats, unit
from reelmatch.errors import ModelError
from reelmatch.models.download import published
from reelmatch.models.graph import Graph, Weights
from reelmatch.models.runtime import CPU, installed_gpus, open_session
from reelmatch.models.smoothing import READERS, smoothed
from reelmatch.models.tokens import TABLE_FILE, VOCABULARY_FILE, Tokens
from reelmatch.models.towers import picture_tower, text_tower
from reelmatch.progress import task

LEAST_COSINE = 0.98
"""The mean cosine to float that a faster form must reach on the samples."""

WEIGHT_BITS = (8, 7)
"""On x86 processors without VNNI, sums of 8-bit products saturate and sums of 7-bit ones do not."""

SAMPLE_TEXTS = (
    "A man in a grey coat crosses a bridge at dusk.",
    "CLOSE ON a hand.",
    "Le lapin s'étire, cueille une fleur et regarde passer un papillon.",
    "二人の子どもが海辺を走っている。",
)


@dataclass(frozen=True)
class Trial:
    graph: Path
    provider: str
    embeddings: Floats
    seconds: float


def compile_tower(name: str, folder: Path) -> None:
    """Make `folder`, whole or not at all. A second process waits for the first."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if folder.is_dir():
                return
            work = folder.with_name(f"{folder.name}.partial")
            shutil.rmtree(work, ignore_errors=True)
            work.mkdir()
            try:
                _compile(name, work).rename(folder)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise ModelError(
            f"Cannot compile the encoder into {folder.parent}: {error.strerror or error}. "
            "REELMATCH_MODELS names another folder."
        ) from error


def _compile(name: str, work: Path) -> Path:
    weights = published("model.safetensors")
    with task(f"Compiling the {name} encoder, once", 4) as advance:
        samples = _text_samples(weights, work) if name == "text" else _picture_samples()
        tensors: Weights = partial(_read, weights)
        for_int8 = tensors if name == "text" else smoothed(tensors, _norm_outputs(tensors, samples, work))
        advance(1)

        def build(bits: int | None) -> Path:
            graph = Graph(for_int8 if bits else tensors, weight_bits=bits)
            path = work / str(bits) / "tower.onnx"
            path.parent.mkdir()
            graph.save((text_tower if name == "text" else picture_tower)(graph), path)
            advance(1)
            return path

        best = fastest_agreeing(build, samples)
    for file in work.iterdir():
        if file.is_file():
            file.rename(best.graph.with_name(file.name))
    choice = {"provider": best.provider, "weight_bits": best.graph.parent.name}
    best.graph.with_name("tower.json").write_text(json.dumps(choice))
    return best.graph.parent


def _norm_outputs(weights: Weights, samples: list[Arrays], work: Path) -> dict[str, Floats]:
    graph, path = Graph(weights, weight_bits=None), work / "norms" / "tower.onnx"
    picture_tower(graph)
    norms = {name: value for name, value in graph.norms.items() if name.endswith(tuple(READERS))}
    path.parent.mkdir()
    graph.save(list(norms.values()), path)
    session = open_session(path)
    outputs = zip(*(session.run(None, sample) for sample in samples), strict=True)
    return dict(zip(norms, map(np.vstack, outputs), strict=True))


def fastest_agreeing(build: Callable[[int | None], Path], samples: list[Arrays]) -> Trial:
    """`build` writes the graph with weights of so many bits, or in float for None."""
    exact = _try(build(None), CPU, samples)

    def agrees(trial: Trial) -> bool:
        return bool((trial.embeddings * exact.embeddings).sum(axis=1).mean() >= LEAST_COSINE)

    quantised = (_try(build(bits), CPU, samples) for bits in WEIGHT_BITS)
    on_cpu = next(filter(agrees, quantised), exact)
    return min([on_cpu, *filter(agrees, _on_gpus(exact.graph, samples))], key=lambda trial: trial.seconds)


def _on_gpus(graph: Path, samples: list[Arrays]) -> Iterator[Trial]:
    for provider in installed_gpus():
        try:
            yield _try(graph, provider, samples)
        except Exception:  # A provider may be installed and lack its device, its driver or an operator.
            continue


def _try(graph: Path, provider: str, samples: list[Arrays]) -> Trial:
    session = open_session(graph, provider)
    embeddings, seconds = [], []
    for sample in samples:
        started = time.perf_counter()
        embeddings.append(session.run(None, sample)[0][0])
        seconds.append(time.perf_counter() - started)
    return Trial(graph, provider, unit(np.array(embeddings)), min(seconds))


def _read(weights: Path, tensor: str, rows: slice = slice(None)) -> Floats:
    # Opened for each read, so that the pages of the 1.5 GB file do not pile up in memory.
    with safe_open(weights, "np") as file:
        return file.get_slice(tensor)[rows]


def _picture_samples() -> list[Arrays]:
    from PIL import Image
    from skimage import data

    photographs = (data.astronaut(), data.coffee(), data.chelsea(), data.rocket())
    return [{"pixels": np.array(Image.fromarray(each).resize((224, 224)))} for each in photographs]


def _text_samples(weights: Path, work: Path) -> list[Arrays]:
    """Also writes the vocabulary and the token table, in half precision."""
    shutil.copyfile(published("tokenizer.model"), work / VOCABULARY_FILE)
    with (work / TABLE_FILE).open("wb") as table:
        for start in range(0, 256_000, 16_000):
            rows = _read(
                weights, "text_model.embeddings.token_embedding.weight", slice(start, start + 16_000)
            )
            table.write(rows.astype("<f2").tobytes())
    tokens = Tokens(work)
    return [{"tokens": tokens.rows(tokens.pieces(text)[0])} for text in SAMPLE_TEXTS]
