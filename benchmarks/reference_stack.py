"""What a capable engineer would write in an afternoon, and what reelmatch's speed is measured against.

PySceneDetect's adaptive detector, three frames a shot read with OpenCV, SigLIP 2 through `transformers` in
float32 on all cores, and dynamic time warping. Needs `pip install --no-deps scenedetect`.

    python -m benchmarks.reference_stack FILM SCRIPT RESULT.json
"""

import json
import re
import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from scenedetect import AdaptiveDetector, detect
from transformers import AutoModel, AutoTokenizer

MODEL = "google/siglip2-base-patch16-224"
BATCH = 16


def main(film: str, script: str, result: str) -> None:
    shots = detect(film, AdaptiveDetector(), start_in_scene=True)
    capture, pictures = cv2.VideoCapture(film), []
    for start, end in shots:
        for frame in np.linspace(start.frame_num, end.frame_num, 7)[1::2]:
            capture.set(cv2.CAP_PROP_POS_FRAMES, int(frame))
            pictures.append(
                cv2.resize(capture.read()[1], (224, 224), interpolation=cv2.INTER_AREA)[..., ::-1]
            )
    lines = re.split(r"(?<=[.!?])\s+|\n+", Path(script).read_text().strip())

    model = AutoModel.from_pretrained(MODEL, local_files_only=True).eval()
    tokenizer = AutoTokenizer.from_pretrained(MODEL, local_files_only=True)
    ids = tokenizer([line.lower() for line in lines], padding="max_length", max_length=64, truncation=True)
    pixels = torch.from_numpy(np.array(pictures)).permute(0, 3, 1, 2)
    with torch.inference_mode():
        frames = torch.cat(
            [model.vision_model(each / 127.5 - 1).pooler_output for each in pixels.split(BATCH)]
        )
        texts = torch.cat(
            [model.text_model(each).pooler_output for each in torch.tensor(ids.input_ids).split(BATCH)]
        )
    unit = torch.nn.functional.normalize
    distances = (1 - unit(texts) @ unit(unit(frames).reshape(len(shots), 3, -1).mean(1)).T).numpy()

    spans = [[] for _ in lines]
    for line, shot in warping_path(distances):
        spans[line].append({"start": shots[shot][0].seconds, "end": shots[shot][1].seconds})
    Path(result).write_text(
        json.dumps({"lines": [{"text": a, "spans": b} for a, b in zip(lines, spans, strict=True)]})
    )


def warping_path(distances: np.ndarray) -> list[tuple[int, int]]:
    totals = np.full(np.add(distances.shape, 1), np.inf)
    totals[0, 0] = 0
    for i, j in np.ndindex(distances.shape):
        totals[i + 1, j + 1] = distances[i, j] + min(totals[i, j], totals[i, j + 1], totals[i + 1, j])
    path, (i, j) = [], distances.shape
    while i and j:
        path.append((i - 1, j - 1))
        i, j = min([(i - 1, j - 1), (i - 1, j), (i, j - 1)], key=totals.__getitem__)
    return path[::-1]


if __name__ == "__main__":
    main(*sys.argv[1:])
