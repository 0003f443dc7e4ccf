"""NeuMATCH as the paper tells it: real stacks, and one LSTM step for each push. Slow, and plainly right."""

import numpy as np
import torch

from reelmatch.aligners.neumatch.actions import MATCH_RETAIN, Move, State, replay
from reelmatch.aligners.neumatch.evidence import Embeddings
from reelmatch.research.alignment.config import ModelSettings
from reelmatch.research.alignment.lessons import lesson_of
from reelmatch.research.alignment.model import NeuMatch


class Stack:
    def __init__(self, lstm):
        self.lstm = lstm
        self.states = [(torch.zeros(1, lstm.hidden_size),) * 2]

    def push(self, x):
        self.states.append(torch.lstm_cell(x[None], self.states[-1], *self.lstm.all_weights[0]))

    def pop(self):
        self.states.pop()

    def top(self):
        return self.states[-1][0][0]


class PlainStack(list):
    """For the ablation without input LSTMs."""

    push = list.append

    def top(self):
        return self[-1]


def step_by_step_loss(model, evidence, moves):
    """The summed cross-entropy of one example's moves."""
    inventory = model.design.inventory
    elements = [scale(torch.as_tensor(x)) for scale, x in zip(model.scales, evidence.elements, strict=True)]
    if hasattr(model, "input_stacks"):
        inputs = list(map(Stack, model.input_stacks))
    else:
        inputs = [PlainStack([torch.zeros(x.shape[1])]) for x in elements]
    for stack, rows in zip(inputs, elements, strict=True):
        for row in rows.flip(0):
            stack.push(row)
    history = {
        name: Stack(getattr(model, name))
        for name in ("action_stack", "matched_stack")
        if hasattr(model, name)
    }

    states = replay([len(x) for x in elements], moves)
    slots, loss = [], 0
    for state, move, after in zip(states, moves, states[1:], strict=False):
        measures = model.measure_scale(torch.as_tensor(evidence.measures([state])[0]))
        psi = torch.cat([*(stack.top() for stack in [*inputs, *history.values()]), measures])
        number = inventory.actions.index(move.action)
        loss -= action_log_probabilities(model, psi, inventory.legal(state))[number]
        if move.action.points:
            scores = torch.cat([model.v(torch.tanh(model.w_q(torch.cat([psi, r])))) for r in slots])
            loss -= scores.log_softmax(0)[move.slot]

        for stack in move.action.pops:
            inputs[stack].pop()
        if "action_stack" in history:
            history["action_stack"].push(torch.eye(len(inventory.actions))[number])
        if move.action.matches:
            grew = len(after.matched) == len(slots)
            pooled = zip(after.matched[-1], elements, strict=True)
            r = torch.cat([x[list(own)].mean(0) if own else torch.zeros(x.shape[1]) for own, x in pooled])
            slots = [*(slots[:-1] if grew else slots), r]
            if "matched_stack" in history:
                if grew:
                    history["matched_stack"].pop()
                history["matched_stack"].push(r)
    return loss


def action_log_probabilities(model, psi, legal):
    first, second, last = model.layers
    outputs = last(second(first(psi).relu()).relu())
    inventory = model.design.inventory
    if MATCH_RETAIN in inventory.kinds:
        kinds, bits = outputs[: len(inventory.kinds)].softmax(0), outputs[len(inventory.kinds) :].sigmoid()
        chances = []
        for action in inventory.actions:
            chance = kinds[inventory.kinds.index(action.name)]
            for stack, bit in enumerate(bits if action.name == MATCH_RETAIN else []):
                chance = chance * (bit if stack in action.matches else 1 - bit)
            chances.append(chance)
        outputs = torch.stack(chances).log()
    return outputs.masked_fill(~torch.tensor(legal), -torch.inf).log_softmax(0)


def random_moves(inventory, sizes, rng):
    state, moves = State.initial(sizes), []
    while not state.done:
        action = inventory.actions[rng.choice(np.flatnonzero(inventory.legal(state)))]
        moves.append(Move(action, int(rng.integers(len(state.matched)))) if action.points else Move(action))
        state = state.after(moves[-1])
    return moves


def random_embeddings(design, sizes, rng):
    return Embeddings([rng.normal(size=(n, 3 + k)).astype(np.float32) for k, n in enumerate(sizes)], design)


def untrained(design, evidences, walks, seed=0):
    """A small model with weights large enough for every input to matter, and its lessons."""
    lessons = [lesson_of(*each, design.inventory) for each in zip(evidences, walks, strict=True)]
    torch.manual_seed(seed)
    model = NeuMatch(
        design, ModelSettings(stack_size=5, matched_size=4, action_size=3, hidden_size=8), lessons
    )
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return model, lessons
