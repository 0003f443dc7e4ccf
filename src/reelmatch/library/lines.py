"""Embeddings of the lines aligned to a film, kept so that an edited script encodes only its edits."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np

from reelmatch.arrays import Floats, unit
from reelmatch.library.films import Entry
from reelmatch.models import ENCODER

NAME = f"lines-{ENCODER}"
MOST_SPARE = 5000
"""How many texts of other scripts, and of earlier drafts, are kept beside the current script's."""


def _encode(texts: list[str]) -> Floats:
    from reelmatch.models.texts import encode_texts

    return encode_texts(texts)


def embeddings_of(
    entry: Entry, texts: Sequence[str], *, encode: Callable[[list[str]], Floats] = _encode
) -> Floats:
    """[num_texts, 768], unit vectors."""
    keys = [hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24].encode() for text in texts]
    stored = entry.library.load(entry.id, NAME)
    known = dict(zip(stored["keys"].tolist(), stored["embeddings"], strict=True)) if stored else {}
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        known.update(zip(missing, encode(list(missing.values())).astype(np.float16), strict=True))
        kept = list(dict.fromkeys([*keys, *known]))[: len(set(keys)) + MOST_SPARE]
        arrays = {"keys": np.array(kept), "embeddings": np.array([known[key] for key in kept])}
        entry.library.save(entry.id, NAME, arrays)
    return unit(np.array([known[key] for key in keys]))
