"""What a NeuMATCH model is made of, apart from its weights and their sizes."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from reelmatch.aligners.neumatch.actions import MATCH_RETAIN, Inventory
from reelmatch.arrays import Floats

Inputs = Literal["embeddings", "similarities", "lattice"]
Part = Literal["action-stack", "matched-stack", "input-lstms"]
Encoders = Literal["none", "dense", "paper"]


def words_of(sentence: str) -> list[str]:
    """Lower-cased words and marks, with `'s` apart as GloVe has it."""
    return re.findall(r"'s\b|\w+|[^\w\s]", sentence.lower().replace("’", "'"))


@dataclass(frozen=True)
class Design:
    actions: tuple[str, ...] = ("one-to-many",)
    num_sequences: int = 2
    inputs: Inputs = "embeddings"
    """What the stacks read: the embeddings, as in the paper, or measures that carry over to new subjects."""
    without: tuple[Part, ...] = ()
    """The ablations of section 4.5."""
    positional: bool = True
    """Whether the numbers of elements left go to the fully connected layers (supplement B)."""
    encoders: Encoders = "none"
    features: str = "arrays"
    """What made the vectors that the model was trained on."""
    beam: int = 1
    vocabulary: tuple[str, ...] = field(default=(), repr=False)
    """The words that the paper's sentence encoder knows. Row 0 of its table stands for any other."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.vocabulary, 1)}

    def rows_of(self, sentence: str) -> list[int]:
        return [self._rows.get(word, 0) for word in words_of(sentence)] or [0]

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.named(self.actions, num_sequences=self.num_sequences)

    @cached_property
    def outputs(self) -> tuple[Floats, Floats, Floats]:
        """Three [num_outputs, num_actions] tables of 0 and 1: each action's kind, set bits and clear bits.

        The network has an output for each kind of action, then one for each of Match-Retain's bits.
        """
        kinds, actions = self.inventory.kinds, self.inventory.actions
        num_bits = self.num_sequences if MATCH_RETAIN in kinds else 0
        kind, ones, zeros = np.zeros((3, len(kinds) + num_bits, len(actions)), np.float32)
        for column, action in enumerate(actions):
            kind[kinds.index(action.name), column] = 1
            if action.name == MATCH_RETAIN:
                for stack in range(num_bits):
                    (ones if stack in action.matches else zeros)[len(kinds) + stack, column] = 1
        return kind, ones, zeros
