"""Small data sets in the plain format."""

import json

import numpy as np

SMALL = {"stack_size": 8, "matched_size": 4, "hidden_size": 16}


def records(count=30, *, dim=8, seed=0):
    """Each clip is a noisy copy of its line, and one in five shows something else."""
    rng = np.random.default_rng(seed)
    for number in range(count):
        lines = rng.normal(size=(rng.integers(3, 6), dim))
        owners = np.repeat(np.arange(len(lines)), rng.integers(1, 4, len(lines)))
        shown = rng.random(len(owners)) > 0.2
        clips = np.where(shown[:, None], lines[owners], 0) + rng.normal(scale=0.3, size=(len(owners), dim))
        matches = [[clip, int(line)] for clip, line in enumerate(owners) if shown[clip]]
        yield {"id": f"story-{number}", "clips": clips.tolist(), "lines": lines.tolist(), "matches": matches}


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def config_for(folder, rows=None, **tables):
    return {
        "task": "alignment",
        "data": write_rows(folder / "data.jsonl", records() if rows is None else rows),
        "out": folder / "out",
        "model": SMALL,
        "training": {"epochs": 2, "device": "cpu"},
    } | tables
