"""The best pairs of a self-join: exact against faiss's flat index, and approximate at a million shots.

python -m benchmarks.top_pairs exact|approximate [--shots N] [--width D] [--top K] [--unclustered]
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.process import print_table, run

SHOTS_IN_FILM = 745
FAISS_NEIGHBOURS = 64
"""faiss finds neighbours, not pairs: it misses pairs of any shot that is in more of the best than this."""
RECALL_ROWS = 12_000


def film_like(num_shots, width, *, clustered=True):
    """Unit vectors with the traits of picture embeddings, made a film at a time.

    All share one direction and a falling spectrum. A shot adds its film's look and two of 5,000 subjects, of
    which a few are common, so clusters overlap and differ in size. Over half of what varies is its own.
    """
    random = np.random.default_rng(0)
    spectrum = (np.arange(width, dtype=np.float32) + 8) ** -0.5
    spectrum /= np.linalg.norm(spectrum)

    def draw(count):
        return random.standard_normal((count, width), np.float32) * (spectrum if clustered else 1)

    common, subjects = 1.5 * draw(1), 0.55 * draw(5000)
    odds = 1 / (np.arange(len(subjects)) + 50)
    vectors = np.empty((num_shots, width), np.float32)
    for start in range(0, num_shots, SHOTS_IN_FILM):
        film = draw(min(SHOTS_IN_FILM, num_shots - start))
        if clustered:
            shown = random.choice(len(subjects), (2, len(film)), p=odds / odds.sum())
            film += common + 0.4 * draw(1) + subjects[shown].sum(axis=0)
        vectors[start : start + len(film)] = film / np.linalg.norm(film, axis=1, keepdims=True)
    return vectors


def same_film(first, second):
    return first // SHOTS_IN_FILM == second // SHOTS_IN_FILM


def with_reelmatch(vectors, top):
    from reelmatch.matchcut.neighbours import top_pairs

    found = top_pairs(vectors, top=top, approximate=False)
    return found.first * len(vectors) + found.second


def with_faiss(vectors, top):
    import faiss

    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    scores, partners = index.search(vectors, FAISS_NEIGHBOURS)
    rows = np.broadcast_to(np.arange(len(vectors))[:, None], partners.shape)
    once = rows < partners
    return (rows * len(vectors) + partners)[once][np.argsort(-scores[once])[:top]]


def exact(options):
    """Each side is a whole process that loads the same file."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "vectors.npy"
        np.save(
            file, film_like(options.shots or 74_493, options.width or 512, clustered=not options.unclustered)
        )
        sides = ("reelmatch", "faiss")
        command = [sys.executable, "-m", "benchmarks.top_pairs", "--top", options.top, "--file", file]
        usages = [run([*command, side]) for side in sides]
        found = [np.load(file.with_stem(side)) for side in sides]
    same = f"{len(np.intersect1d(*found)):,} of {options.top:,}"
    rows = [
        [side, *(f"{value:.1f}" for value in usage), same] for side, usage in zip(sides, usages, strict=True)
    ]
    print_table(["search", "seconds", "CPU seconds", "peak MB", "pairs that both found"], rows)


def approximate(options):
    """Recall is taken on the exact pairs of rows drawn at random: the whole exact join is too slow."""
    from reelmatch.matchcut.neighbours import top_pairs

    vectors = film_like(options.shots or 1_000_000, options.width or 256, clustered=not options.unclustered)
    wall, cpu = time.perf_counter(), time.process_time()
    found = top_pairs(vectors, top=options.top, exclude=same_film, approximate=True)
    times = f"{time.perf_counter() - wall:.1f}", f"{time.process_time() - cpu:.1f}"

    # The last score found is at most the true last score, so these include every true pair of the rows.
    rows = np.random.default_rng(1).permutation(len(vectors))[:RECALL_ROWS]
    true = top_pairs(
        vectors[rows],
        vectors,
        top=options.top,
        floor=float(found.scores[-1]),
        exclude=lambda first, second: same_film(rows[first], second),
        approximate=False,
    )
    low, high = np.sort([rows[true.first], true.second], axis=0)
    hits = np.isin(low * len(vectors) + high, found.first * len(vectors) + found.second)
    row = [f"{len(vectors):,}", vectors.shape[1], f"{options.top:,}", *times, f"{hits.mean():.3f}", len(hits)]
    print_table(["shots", "width", "top", "seconds", "CPU seconds", "recall", "true pairs checked"], [row])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["exact", "approximate", "reelmatch", "faiss"])
    parser.add_argument("--shots", type=int)
    parser.add_argument("--width", type=int)
    parser.add_argument("--top", type=int, help="Default: the paper's 5,000 if exact, else 50,000.")
    parser.add_argument("--unclustered", action="store_true", help="Plain Gaussian vectors.")
    parser.add_argument("--file", type=Path, help="For one side of `exact`: its vectors.")
    options = parser.parse_args()
    options.top = options.top or (50_000 if options.what == "approximate" else 5000)
    if options.file:
        side = with_faiss if options.what == "faiss" else with_reelmatch
        np.save(options.file.with_stem(options.what), side(np.load(options.file), options.top))
    else:
        {"exact": exact, "approximate": approximate}[options.what](options)


if __name__ == "__main__":
    main()
