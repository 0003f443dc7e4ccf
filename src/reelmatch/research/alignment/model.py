"""Section 3.2's alignment network in PyTorch, over every step of a batch of lessons at once."""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.network import Network
from reelmatch.arrays import Ints
from reelmatch.research.alignment.config import ModelSettings
from reelmatch.research.alignment.encoders import Scale
from reelmatch.research.alignment.lessons import Lesson, end_to_end, padded, places

WIDE, GROUP = 128, 8
"""On a CPU, padding costs a wide LSTM more than calls do, so it reads sequences of like lengths in groups."""


class Part(NamedTuple):
    """Some columns of every step's state: `rows[at]`. Many steps share a row, so it is stored once."""

    rows: Tensor
    at: Any


def times(weight: Tensor, parts: Sequence[Part]) -> Tensor:
    """`weight` times the parts side by side. Each row is multiplied once, and then handed to its steps."""
    blocks = weight.split([part.rows.shape[1] for part in parts], dim=1)
    return reduce(Tensor.add, ((rows @ block.T)[at] for (rows, at), block in zip(parts, blocks, strict=True)))


def network_of(module: nn.Module, design: Design) -> Network:
    """The same weights, to run without PyTorch."""
    return Network(design, {name: each.cpu().numpy().copy() for name, each in module.state_dict().items()})


class NeuMatch(nn.Module):
    def __init__(self, design: Design, sizes: ModelSettings, lessons: Sequence[Lesson]) -> None:
        """The training `lessons` give the inputs' widths and scales."""
        super().__init__()
        self.design = design
        self.encoders = nn.ModuleList()
        dims = [elements.shape[1] for elements in lessons[0].elements]
        self.scales = nn.ModuleList(map(Scale, dims))
        for stack, scale in enumerate(self.scales):
            rows = np.concatenate([lesson.elements[stack] for lesson in lessons])
            scale.fit(rows, together=design.inputs == "embeddings")  # type: ignore[operator]
        self.measure_scale = Scale(lessons[0].measures.shape[1])
        self.measure_scale.fit(np.concatenate([lesson.measures for lesson in lessons]), together=False)

        width = len(self.measure_scale.mean)
        if "input-lstms" in design.without:
            width += sum(dims)
        else:
            self.input_stacks = nn.ModuleList(
                nn.LSTM(dim, sizes.stack_size, batch_first=True) for dim in dims
            )
            width += sizes.stack_size * len(dims)
        if "action-stack" not in design.without:
            self.action_stack = nn.LSTM(len(design.inventory.actions), sizes.action_size, batch_first=True)
            width += sizes.action_size
        if "matched-stack" not in design.without:
            self.matched_stack = nn.LSTM(sum(dims), sizes.matched_size)
            width += sizes.matched_size
        widths = [width, sizes.hidden_size, sizes.hidden_size, len(design.outputs[0])]
        self.layers = nn.ModuleList(nn.Linear(*each) for each in pairwise(widths))
        if design.inventory.points:
            self.w_q = nn.Linear(width + sum(dims), sizes.hidden_size, bias=False)
            self.v = nn.Linear(sizes.hidden_size, 1, bias=False)

    def tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.measure_scale.mean.device)

    def forward(self, lessons: Sequence[Lesson], *, encode: bool = False) -> Tensor:
        """Equation 5 as a loss: the mean cross-entropy of a step. With `encode`, elements are raw."""

        def joined(field: str) -> Any:
            return np.concatenate([getattr(lesson, field) for lesson in lessons])

        lesson, _ = places([len(each.taken) for each in lessons])
        version = end_to_end([each.version for each in lessons], [len(each.depth) for each in lessons])
        elements = [self.elements(lessons, stack, encode) for stack in range(len(self.scales))]
        r = self.matched_inputs(lessons, elements)

        psi = [self.input_states(lessons, stack, rows) for stack, rows in enumerate(elements)]
        if "action-stack" not in self.design.without:
            psi.append(Part(self.action_states(lessons), slice(None)))
        if "matched-stack" not in self.design.without:
            psi.append(Part(functional.pad(self.matched_states(lessons, r), (0, 0, 1, 0)), version + 1))
        psi.append(Part(self.measure_scale(self.tensor(joined("measures"))), slice(None)))

        logits = self.action_logits(psi).masked_fill(~self.tensor(joined("legal")), -torch.inf)
        loss = functional.cross_entropy(logits, self.tensor(joined("wanted")), reduction="sum")
        if len(steps := np.flatnonzero(joined("pointed") >= 0)):
            slots, depth = _finals(lessons)[lesson[steps]], joined("depth")[version[steps]]
            slots[np.arange(len(steps)), depth] = version[steps]
            unborn = self.tensor(np.arange(slots.shape[1]) > depth[:, None])
            logits = self.pointer_logits(psi, steps, Part(r, slots)).masked_fill(unborn, -torch.inf)
            pointed = self.tensor(joined("pointed")[steps])
            loss = loss + functional.cross_entropy(logits, pointed, reduction="sum")
        return loss / len(version)

    def elements(self, lessons: Sequence[Lesson], stack: int, encode: bool) -> Tensor:
        """One sequence of every lesson, end to end."""
        rows = np.concatenate([lesson.elements[stack] for lesson in lessons])
        return self.scales[stack](self.encoders[stack](rows) if encode else self.tensor(rows))

    def input_states(self, lessons: Sequence[Lesson], stack: int, elements: Tensor) -> Part:
        """The state of the video or text stack, which is read from its end, at each step."""
        lengths = np.array([len(lesson.elements[stack]) for lesson in lessons])
        lstm: Any = None if "input-lstms" in self.design.without else self.input_stacks[stack]
        groups = [np.arange(len(lessons))]
        if lstm and lstm.hidden_size >= WIDE and elements.is_cpu and np.ptp(lengths):
            groups = np.array_split(lengths.argsort(), math.ceil(len(lessons) / GROUP))

        states: list[Tensor] = []
        firsts = np.zeros_like(lengths)
        for group in groups:
            from_end = np.arange(lengths[group].max())
            rows = (lengths.cumsum()[group, None] - 1 - from_end).clip(min=0)  # Past its start is padding.
            read = functional.embedding(self.tensor(rows), elements)
            firsts[group] = sum(len(each) for each in states) + len(from_end) * np.arange(len(group))
            states.append((lstm(read)[0] if lstm else read).flatten(0, 1))
        left = [lesson.left[:, stack] for lesson in lessons]
        tops = np.concatenate([np.where(n, first + n, 0) for n, first in zip(left, firsts, strict=True)])
        return Part(torch.cat([torch.zeros_like(states[0][:1]), *states]), tops)

    def action_states(self, lessons: Sequence[Lesson]) -> Tensor:
        """[num_steps, dim]: the action stack's state before each step."""
        lengths = [len(lesson.taken) for lesson in lessons]
        taken = self.tensor(padded(np.concatenate([lesson.taken for lesson in lessons]), lengths))
        states, _ = self.action_stack(functional.one_hot(taken, self.action_stack.input_size).float())
        return functional.pad(states, (0, 0, 1, 0))[places(lengths)]

    def matched_inputs(self, lessons: Sequence[Lesson], elements: Sequence[Tensor]) -> Tensor:
        """[num_versions, dim]: the paper's r, the mean of a slot's elements from each sequence."""
        counts = np.concatenate([lesson.counts for lesson in lessons])
        firsts = counts.cumsum(axis=0) - counts
        pooled = []
        for stack, rows in enumerate(elements):
            lengths = [len(lesson.elements[stack]) for lesson in lessons]
            members = end_to_end([lesson.members[stack] for lesson in lessons], lengths)
            pooled.append(functional.embedding_bag(self.tensor(members), rows, self.tensor(firsts[:, stack])))
        return torch.cat(pooled, dim=1)

    def matched_states(self, lessons: Sequence[Lesson], r: Tensor) -> Tensor:
        """[num_versions, dim]: each version is one LSTM step from the finished slots under it.

        That step needs their memory cells, which `nn.LSTM` keeps to itself, so the slots are looped over.
        """
        weights = self.matched_stack.all_weights[0]
        below = [(r.new_zeros(len(lessons), self.matched_stack.hidden_size),) * 2]
        for slots in r[_finals(lessons).T[:-1]]:
            below.append(torch.lstm_cell(slots, below[-1], *weights))  # type: ignore[arg-type]
        lesson, _ = places([len(each.depth) for each in lessons])
        depth = np.concatenate([each.depth for each in lessons])
        h, c = (torch.stack(each)[depth, lesson] for each in zip(*below, strict=True))
        return torch.lstm_cell(r, (h, c), *weights)[0]  # type: ignore[arg-type]

    def action_logits(self, psi: Sequence[Part]) -> Tensor:
        """Equation 4, before the softmax. Match-Retain's bits are separate binary predictions."""
        first: Any = self.layers[0]
        outputs = self.layers[2](self.layers[1]((times(first.weight, psi) + first.bias).relu()).relu())
        kind, ones, zeros = map(self.tensor, self.design.outputs)
        return (
            outputs @ kind + functional.logsigmoid(outputs) @ ones + functional.logsigmoid(-outputs) @ zeros
        )

    def pointer_logits(self, psi: Sequence[Part], steps: Ints, r: Part) -> Tensor:
        """Equation 6b, f(ψ, r), at some steps: [num_steps, num_slots]."""
        on_psi, on_r = self.w_q.weight.tensor_split([-r.rows.shape[1]], dim=1)
        return self.v((times(on_psi, psi)[steps, None] + times(on_r, [r])).tanh())[..., 0]


def _finals(lessons: Sequence[Lesson]) -> Any:
    """[num_lessons, most slots]: each slot's last version."""
    finals = [lesson.finals for lesson in lessons]
    return padded(end_to_end(finals, [len(lesson.depth) for lesson in lessons]), list(map(len, finals)))
