"""Search's R@1 against the same encoder in float32, with float pictures and nothing merged.

    python -m benchmarks.search_accuracy ../shared/data --cache runs/float

The first run encodes every picture and query in float, which takes five minutes; `--cache` keeps them.
Book Dash: a page's alt text, or its story text, should find its picture among all 469. Films: a line should
find, in all four films, a shot that overlaps its reference span by half of the shorter of the two.
"""

import argparse
import hashlib
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors import safe_open

import reelmatch
from benchmarks.films import load_texts
from benchmarks.process import print_table
from reelmatch.arrays import Floats, unit
from reelmatch.jobs.search import Words
from reelmatch.library.clips import clips_of
from reelmatch.library.scan import nearest_shots
from reelmatch.library.shots import detection_of
from reelmatch.library.views import quantised
from reelmatch.media.film import Area
from reelmatch.media.frames import read_frames
from reelmatch.models.cache import load_tower
from reelmatch.models.download import published
from reelmatch.models.graph import Graph
from reelmatch.models.pictures import SIZE, picture_encoder
from reelmatch.models.runtime import open_session
from reelmatch.models.tokens import Tokens
from reelmatch.models.towers import picture_tower, text_tower
from reelmatch.script.lines import Kind
from reelmatch.script.prompts import unpunctuated
from reelmatch.threads import side_by_side


class FloatEncoder:
    """The towers with no quantisation. The tests hold them against `transformers`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._tokens = folder, Tokens(load_tower("text").folder)

    def pictures(self, pictures: Iterable[np.ndarray]) -> Floats:
        return self._embed(picture_tower, "pixels", list(pictures))

    def texts(self, texts: Sequence[str]) -> Floats:
        pieces = [self._tokens.pieces(text) for text in texts]
        vectors = self._embed(
            text_tower, "tokens", [self._tokens.rows(one) for each in pieces for one in each]
        )
        return unit(np.add.reduceat(vectors, np.cumsum([0, *map(len, pieces[:-1])])))

    def _embed(self, tower: Callable, name: str, inputs: list[np.ndarray]) -> Floats:
        files = [self._folder / f"{hashlib.sha256(each.tobytes()).hexdigest()}.npy" for each in inputs]
        if missing := {file: each for file, each in zip(files, inputs, strict=True) if not file.exists()}:
            session = float_session(tower)
            vectors = side_by_side(lambda each: session.run(None, {name: each})[0][0], missing.values())
            for file, vector in zip(missing, vectors, strict=True):
                np.save(file, vector)
        return unit(np.array([np.load(file) for file in files]))


@cache
def float_session(tower: Callable):
    with safe_open(published("model.safetensors"), "np") as weights, tempfile.TemporaryDirectory() as folder:
        graph = Graph(weights.get_tensor, weight_bits=None)
        graph.save(tower(graph), Path(folder) / "tower.onnx")
        return open_session(Path(folder) / "tower.onnx")


def book_dash(folder: Path, exact: FloatEncoder) -> Iterator[list[object]]:
    pages = [
        page
        for line in (folder / "stories.jsonl").read_text().splitlines()
        for page in json.loads(line)["pages"]
    ]
    pictures = [
        np.asarray(
            Image.open(folder / page["picture"]).convert("RGB").resize(SIZE, Image.Resampling.BILINEAR)
        )
        for page in pages
    ]
    floats, table = exact.pictures(pictures), quantised(picture_encoder().embed(pictures))
    table["start"] = np.arange(len(pages))
    for field, name in (("alt", "Book Dash, alt texts"), ("text", "Book Dash, story texts")):
        truth, queries = zip(
            *((row, page[field]) for row, page in enumerate(pages) if unpunctuated(page[field])), strict=True
        )
        reference = (exact.texts(list(map(unpunctuated, queries))) @ floats.T).argmax(axis=1)
        ours = [nearest_shots([table], Words(query).embedding(), top=1)[0].view["start"] for query in queries]
        yield row_of(name, reference == truth, np.equal(ours, truth))


def films(folder: Path, exact: FloatEncoder) -> Iterator[list[object]]:
    texts = load_texts(folder)
    entries = list({text.entry.id: text.entry for text in texts}.values())
    shots, floats = [], []
    for entry in entries:
        clips, found = clips_of(entry), detection_of(entry)
        shots += [
            (entry.film.path, entry.film.clock.span(*found.edges[shot : shot + 2])) for shot in clips.shots
        ]
        floats.append(
            exact.pictures(read_frames(entry.film, clips.frames, size=SIZE, area=Area(*found.area)))
        )
    queries, truths = zip(
        *(
            (line.text, (text.entry.film.path, *truth))
            for text in texts
            for line, truth in zip(text.lines, text.truth, strict=True)
            if line.kind is Kind.ACTION and truth[0] < truth[1]
        ),
        strict=True,
    )

    def right(shot: tuple[Path, reelmatch.Span], truth: tuple[Path, float, float]) -> bool:
        (path, span), (film, start, end) = shot, truth
        return (
            path == film
            and min(span.end, end) - max(span.start, start) >= min(span.duration, end - start) / 2
        )

    best = (exact.texts(list(map(unpunctuated, queries))) @ np.vstack(floats).T).argmax(axis=1)
    hits = [
        reelmatch.search(Words(query), [entry.film.path for entry in entries], top=1).hits[0]
        for query in queries
    ]
    yield row_of(
        "the films' lines",
        [right(shots[clip], truth) for clip, truth in zip(best, truths, strict=True)],
        [right((hit.film.path, hit.span), truth) for hit, truth in zip(hits, truths, strict=True)],
    )


def row_of(name: str, reference: Sequence[bool], ours: Sequence[bool]) -> list[object]:
    gains = 100 * (np.array(ours, float) - np.array(reference, float))
    difference = f"{gains.mean():+.1f} ± {gains.std() / len(gains) ** 0.5:.1f}"
    return [name, len(ours), f"{100 * np.mean(reference):.1f}", f"{100 * np.mean(ours):.1f}", difference]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--only", choices=["bookdash", "films"])
    options = parser.parse_args()
    exact = FloatEncoder(options.cache)
    sets = {"bookdash": book_dash, "films": films}
    rows = (
        row
        for name, rows_of in sets.items()
        if options.only in (None, name)
        for row in rows_of(options.data / name, exact)
    )
    print_table(["queries", "count", "float R@1", "search R@1", "difference ± standard error"], rows)


if __name__ == "__main__":
    main()
