"""From text to what the text tower takes."""

from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from reelmatch.arrays import Floats, Ints

VOCABULARY_FILE = "tokenizer.model"
TABLE_FILE = "tokens.float16"
NUM_TOKENS = 64
END, PADDING = 1, 0


class Tokens:
    def __init__(self, folder: Path) -> None:
        self._vocabulary = SentencePieceProcessor(model_proto=(folder / VOCABULARY_FILE).read_bytes())
        self._table = np.memmap(folder / TABLE_FILE, "<f2", "r").reshape(len(self._vocabulary), -1)

    def pieces(self, text: str) -> list[Ints]:
        """The text's tokens, in as many even pieces as the tower needs to read all of them."""
        ids = np.array(self._vocabulary.encode(text.lower()), np.int64)
        return np.array_split(ids, max(1, -(-len(ids) // (NUM_TOKENS - 1))))

    def rows(self, piece: Ints) -> Floats:
        """[64, 768]: the piece, ended and padded, as rows of the token table."""
        ids = np.full(NUM_TOKENS, PADDING)
        ids[: len(piece) + 1] = [*piece, END]
        return self._table[ids].astype(np.float32)
