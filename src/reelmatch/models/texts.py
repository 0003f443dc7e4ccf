"""Embed text with SigLIP 2."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from reelmatch.arrays import Floats, unit
from reelmatch.models.cache import Tower, load_tower
from reelmatch.models.runtime import threads_for
from reelmatch.models.tokens import Tokens
from reelmatch.progress import task
from reelmatch.threads import side_by_side


@cache
def _encoder() -> tuple[Tower, Tokens]:
    tower = load_tower("text")
    return tower, Tokens(tower.folder)


def encode_texts(texts: Sequence[str]) -> Floats:
    """[num_texts, 768], unit vectors. A text over the tower's 64 tokens is the mean of its pieces."""
    embeddings = np.zeros((len(texts), 768), np.float32)
    if not texts:
        return embeddings
    tower, tokens = _encoder()

    def encode(text: str) -> Floats:
        pieces = [
            tower.session.run(None, {"tokens": tokens.rows(each)})[0][0] for each in tokens.pieces(text)
        ]
        return unit(unit(np.array(pieces)).sum(axis=0))

    with task("Reading the text", len(texts)) as advance:
        for row, embedding in enumerate(side_by_side(encode, texts, threads=threads_for(tower.provider))):
            embeddings[row] = embedding
            advance(1)
    return embeddings
