"""Labels and embeddings in Netflix's formats, with a known rule for what matches."""

import json

import numpy as np

SPLITS = {"train": range(6), "validation": range(6, 8), "test": range(8, 10)}
NUM_SHOTS, WIDTH = 40, 12


def film_name(number):
    return f"tt{number:07}"


def write_planted(folder):
    """Two shots match if they have the same one of four framings.

    `picture` shows the framing through noise, `moving` is several such vectors a shot, and `hum` is noise.
    """
    random = np.random.default_rng(0)
    looks = 1.2 * random.standard_normal((4, WIDTH))
    (folder / "embeddings").mkdir(parents=True)
    pairs, strangers = [], []
    for split, numbers in SPLITS.items():
        (folder / f"{split}.txt").write_text("".join(f"{film_name(number)}\n" for number in numbers))
        for film in map(film_name, numbers):
            framings = random.integers(4, size=NUM_SHOTS)
            vectors = {
                "picture": looks[framings] + 0.4 * random.standard_normal((NUM_SHOTS, WIDTH)),
                "moving": looks[framings, None] + random.standard_normal((NUM_SHOTS, 6, WIDTH)),
                "hum": random.standard_normal((NUM_SHOTS, 5)),
            }
            for encoder, rows in vectors.items():
                by_shot = dict(enumerate(rows.round(4).tolist()))
                (folder / "embeddings" / f"{encoder}-{film}.json").write_text(json.dumps(by_shot))
            chosen = random.permutation(np.transpose(np.triu_indices(NUM_SHOTS, 1)))[:65].tolist()
            for place, (first, second) in enumerate(chosen):
                shots = {"imdb_id": film, "clip1_index": first, "clip2_index": second}
                match = bool(framings[first] == framings[second])
                votes = {"1": match, "2": match, "3": match != (place % 5 == 0)}
                proposal = {"source_name": "heuristic 2", "rank": place, "score": 0.5 + 0.1 * match}
                if place < 60:
                    labels = {"majority_label": match, "annotator_labels": votes, "source_info": [proposal]}
                    pairs.append(shots | labels)
                elif not match:
                    strangers.append(shots)
    (folder / "dataset-frame.json").write_text(json.dumps(pairs))
    (folder / "dataset-random-negatives.json").write_text(json.dumps(strangers))
    return folder
