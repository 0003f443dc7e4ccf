"""One kind of match, or several with weights."""

import math
import re
from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Arrays, Floats, unit
from reelmatch.errors import ReelmatchError
from reelmatch.matchcut.heuristics import NAMES as HEURISTICS
from reelmatch.matchcut.kinds.colour import COLOUR
from reelmatch.matchcut.kinds.framing import FRAME, SHAPE
from reelmatch.matchcut.kinds.kind import Kind
from reelmatch.matchcut.kinds.motion import MOTION
from reelmatch.matchcut.kinds.sound import SOUND

KINDS = {kind.name: kind for kind in (FRAME, MOTION, SHAPE, COLOUR, SOUND)} | {"color": COLOUR}
MIX_ALLOWANCE = 0.85
"""Two kinds seldom both peak on one pair, so a mix's floor is this share of its kinds'."""


@dataclass(frozen=True)
class Mix:
    weights: dict[Kind, float]
    """They sum to 1."""

    @classmethod
    def parse(cls, text: str) -> "Mix":
        """From `frame`, `frame+motion` or `frame:2,colour:1`."""
        weights: dict[Kind, float] = {}
        for term in re.split(r"[+,]", text.lower()):
            name, _, number = (word.strip() for word in term.replace("=", ":").partition(":"))
            if name not in KINDS:
                raise ReelmatchError(
                    f"{text!r} is no kind of match cut. Give frame, motion, shape, colour or sound, a mix of "
                    f"them such as frame:2,motion:1, or one of {', '.join(HEURISTICS)}."
                )
            weight = float(number or 1) if re.fullmatch(r"(\d*\.?\d+)?", number) else 0
            if not 0 < weight < math.inf:
                raise ReelmatchError(f"The weight of {name} is {number!r}; give a number above 0.")
            weights[KINDS[name]] = weights.get(KINDS[name], 0) + weight
        return cls({kind: weight / sum(weights.values()) for kind, weight in weights.items()})

    def __reduce__(self) -> tuple[object, ...]:
        """A kind equals no copy of itself, so it goes to a cluster's worker by name."""
        return _mix_of, ({kind.name: weight for kind, weight in self.weights.items()},)

    def __str__(self) -> str:
        terms = (
            kind.name if weight == 1 else f"{kind.name}:{weight:.3g}" for kind, weight in self.weights.items()
        )
        return ",".join(terms)

    @property
    def needs(self) -> set[str]:
        return {kind.needs for kind in self.weights}

    @property
    def floor(self) -> float:
        floor = sum(kind.floor * weight for kind, weight in self.weights.items())
        return floor if len(self.weights) == 1 else MIX_ALLOWANCE * floor

    def blocks(self, cues: Arrays) -> dict[Kind, Floats]:
        """Each kind's description of the moments."""
        return {kind: kind.describe(cues).astype(np.float32) for kind in self.weights}

    def joined(self, blocks: dict[Kind, Floats]) -> Floats:
        """Vectors whose inner product is the weighted score. A moment must serve every kind, or is zero."""
        serves = np.all([block.any(1) for block in blocks.values()], axis=0)
        return (
            np.hstack([math.sqrt(self.weights[kind]) * block for kind, block in blocks.items()])
            * serves[:, None]
        )

    def describe(self, cues: Arrays) -> Floats:
        return self.joined(self.blocks(cues))

    def scrutinise(self, outgoing: Arrays, incoming: Arrays) -> Floats | float:
        """[n, m] factors on the scores, each kind's counted by its weight."""
        return math.prod(
            kind.scrutinise(outgoing, incoming) ** weight
            for kind, weight in self.weights.items()
            if kind.scrutinise
        )

    def explain(self, outgoing: Arrays, incoming: Arrays) -> str:
        """From the cues of one moment on each side. A kind that adds little to the score is not named."""
        first, second = (
            self.blocks({name: np.asarray(cue)[None] for name, cue in side.items()})
            for side in (outgoing, incoming)
        )
        merits = {
            kind: float(unit(first[kind][0]) @ unit(second[kind][0])) / kind.floor for kind in self.weights
        }
        least = min(MIX_ALLOWANCE, max(merits.values()))
        return " ".join(kind.explain(outgoing, incoming) for kind, merit in merits.items() if merit >= least)


def _mix_of(weights: dict[str, float]) -> Mix:
    return Mix({KINDS[name]: weight for name, weight in weights.items()})
