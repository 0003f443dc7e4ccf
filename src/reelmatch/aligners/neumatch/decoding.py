"""Equation 5: find the most probable sequence of actions, greedily or by beam search."""

import heapq
from typing import Any, NamedTuple, Protocol

from reelmatch.aligners.neumatch.actions import Move, State


class Policy(Protocol):
    """A network, bound to the sequences that it aligns. Its memory is what it keeps of past moves."""

    def start(self) -> tuple[State, Any]: ...

    def choices(self, state: State, memory: Any) -> list[tuple[float, Move]]:
        """Every legal move, with its log probability."""

    def remember(self, memory: Any, move: Move, after: State) -> Any: ...


class Path(NamedTuple):
    log_probability: float
    moves: tuple[Move, ...]
    state: State
    memory: Any

    def then(self, policy: Policy, log_probability: float, move: Move) -> "Path":
        state = self.state.after(move)
        memory = policy.remember(self.memory, move, state)
        return Path(self.log_probability + log_probability, (*self.moves, move), state, memory)


def greedy(policy: Policy) -> Path:
    path = Path(0.0, (), *policy.start())
    while not path.state.done:
        path = path.then(policy, *max(policy.choices(path.state, path.memory), key=lambda choice: choice[0]))
    return path


def beam_search(policy: Policy, *, width: int) -> Path:
    """Keep the `width` most probable paths. One that has finished keeps its place until it is beaten."""
    beam = [Path(0.0, (), *policy.start())]
    while not beam[0].state.done:
        candidates: list[tuple[Path, float, Move | None]] = []
        for path in beam:
            if path.state.done:
                candidates.append((path, 0.0, None))
            else:
                candidates += [(path, gain, move) for gain, move in policy.choices(path.state, path.memory)]
        best = heapq.nlargest(width, candidates, key=lambda each: each[0].log_probability + each[1])
        beam = [path.then(policy, gain, move) if move else path for path, gain, move in best]
    return beam[0]


def decode(policy: Policy, *, beam: int = 1) -> Path:
    return greedy(policy) if beam == 1 else beam_search(policy, width=beam)
