"""The alignment network of section 3.2, in NumPy, one step at a time. Training has a batched twin."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reelmatch.aligners.neumatch.actions import Move, State
from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.evidence import Evidence
from reelmatch.aligners.neumatch.matching import LINES, Slot
from reelmatch.arrays import Arrays, Floats, unit
from reelmatch.errors import DataError


class Hidden(NamedTuple):
    """An LSTM's output and memory cell."""

    h: Floats
    c: Floats


def sigmoid(x: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def log_softmax(logits: Floats) -> Floats:
    return logits - np.logaddexp.reduce(logits)


@dataclass(frozen=True, eq=False)
class Network:
    design: Design
    weights: Arrays
    """Under the names that PyTorch gives them."""

    def linear(self, name: str, x: Floats) -> Floats:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def standardised(self, name: str, x: Floats) -> Floats:
        return (x - self.weights[f"{name}.mean"]) / self.weights[f"{name}.spread"]

    def read_sentence(self, sentence: str) -> Floats:
        """Equation 1: the last hidden state of a two-layer LSTM over the words' embeddings."""
        lstm = f"encoders.{LINES}.lstm"
        first = second = self.empty(lstm)
        for x in self.weights[f"encoders.{LINES}.words.weight"][self.design.rows_of(sentence)]:
            first = self.push(lstm, x, first)
            second = self.push(lstm, first.h, second, layer=1)
        return second.h

    def encode(self, stack: int, elements: NDArray[Any]) -> Floats:
        """Section 3.1's encoders, where the model has them: from features, or sentences, to [length, dim]."""
        if self.design.encoders == "none":
            return elements
        if self.design.encoders == "paper" and stack == LINES:
            elements = np.array(list(map(self.read_sentence, elements)))
        x = self.standardised(f"encoders.{stack}.scale", elements)
        for layer in range(3):
            x = np.maximum(self.linear(f"encoders.{stack}.layers.{layer}", x), 0)
        return unit(x)

    def empty(self, name: str) -> Hidden:
        """The state of an empty stack. One that was ablated has no numbers."""
        size = len(self.weights.get(f"{name}.bias_ih_l0", ())) // 4
        return Hidden(np.zeros(size, np.float32), np.zeros(size, np.float32))

    def push(self, name: str, x: Floats, below: Hidden, *, layer: int = 0) -> Hidden:
        """One step of a stack's LSTM."""
        if not len(below.h):
            return below
        w = self.weights
        gates = w[f"{name}.weight_ih_l{layer}"] @ x + w[f"{name}.weight_hh_l{layer}"] @ below.h
        gates = (gates + w[f"{name}.bias_ih_l{layer}"] + w[f"{name}.bias_hh_l{layer}"]).reshape(4, -1)
        take, keep, _, give = sigmoid(gates)
        c = keep * below.c + take * np.tanh(gates[2])
        return Hidden(give * np.tanh(c), c)

    def input_stack(self, stack: int, elements: Floats) -> Floats:
        """[length + 1, dim]: the stack's state by the number of elements left. It is read from the end."""
        if "input-lstms" in self.design.without:
            return np.pad(elements[::-1], ((1, 0), (0, 0)))
        states = [self.empty(f"input_stacks.{stack}")]
        for element in elements[::-1]:
            states.append(self.push(f"input_stacks.{stack}", element, states[-1]))
        return np.array([state.h for state in states])

    def action_log_probabilities(self, psi: Floats, legal: Sequence[bool]) -> Floats:
        """Equation 4, over the legal actions. Match-Retain's bits are separate binary predictions."""
        hidden = np.maximum(self.linear("layers.1", np.maximum(self.linear("layers.0", psi), 0)), 0)
        outputs = self.linear("layers.2", hidden)
        kind, ones, zeros = self.design.outputs
        logits = outputs @ kind - np.logaddexp(0, -outputs) @ ones - np.logaddexp(0, outputs) @ zeros
        return log_softmax(np.where(legal, logits, -np.inf))

    def pointer_log_probabilities(self, psi: Floats, r: Floats) -> Floats:
        """Equation 6, over the slots of the matched stack, [num_slots, dim]."""
        joined = np.column_stack([np.tile(psi, (len(r), 1)), r])
        return log_softmax(np.tanh(joined @ self.weights["w_q.weight"].T) @ self.weights["v.weight"][0])


def matched_input(slot: Slot, elements: Sequence[Floats]) -> Floats:
    """The paper's r: the mean of the slot's elements from each sequence, side by side."""
    pooled = [
        rows[list(some)].sum(axis=0) / max(len(some), 1) for some, rows in zip(slot, elements, strict=True)
    ]
    return np.concatenate(pooled)


class Memory(NamedTuple):
    actions: Hidden
    matched: Hidden
    below: Hidden
    """The matched stack under its top slot, which is pushed afresh each time that it grows."""
    r: tuple[Floats, ...]


class Workspace:
    """A network at work on some sequences: the policy that decoding follows."""

    def __init__(self, network: Network, evidence: Evidence) -> None:
        self._network, self._evidence, self._inventory = network, evidence, network.design.inventory
        self._elements = [network.standardised(f"scales.{k}", x) for k, x in enumerate(evidence.elements)]
        self._stacks = [network.input_stack(k, x) for k, x in enumerate(self._elements)]
        actions = self._inventory.actions
        self._one_hot = dict(zip(actions, np.eye(len(actions), dtype=np.float32), strict=True))

    def start(self) -> tuple[State, Memory]:
        sizes = [len(elements) for elements in self._elements]
        if not self._inventory.can_empty(sizes):
            raise DataError(
                f"The actions {self._inventory} cannot align {sizes[0]} clips with {sizes[1]} lines."
            )
        nothing = self._network.empty("matched_stack")
        return State.initial(sizes), Memory(self._network.empty("action_stack"), nothing, nothing, ())

    def psi(self, state: State, memory: Memory) -> Floats:
        """The paper's ψ: the hidden states of all the stacks, and then the evidence's measures."""
        tops = [stack[left] for stack, left in zip(self._stacks, state.left, strict=True)]
        measures = self._network.standardised("measure_scale", self._evidence.measures([state])[0])
        return np.concatenate([*tops, memory.actions.h, memory.matched.h, measures])

    def choices(self, state: State, memory: Memory) -> list[tuple[float, Move]]:
        psi, legal = self.psi(state, memory), self._inventory.legal(state)
        chances = self._network.action_log_probabilities(psi, legal).tolist()
        choices = []
        for action, allowed, chance in zip(self._inventory.actions, legal, chances, strict=True):
            if allowed and action.points:
                slots = self._network.pointer_log_probabilities(psi, np.array(memory.r)).tolist()
                choices += [(chance + pointed, Move(action, slot)) for slot, pointed in enumerate(slots)]
            elif allowed:
                choices.append((chance, Move(action)))
        return choices

    def remember(self, memory: Memory, move: Move, after: State) -> Memory:
        actions = self._network.push("action_stack", self._one_hot[move.action], memory.actions)
        if not move.action.matches:
            return memory._replace(actions=actions)
        depth = len(after.matched) - 1
        below = memory.matched if depth == len(memory.r) else memory.below
        r = matched_input(after.matched[-1], self._elements)
        return Memory(actions, self._network.push("matched_stack", r, below), below, (*memory.r[:depth], r))
