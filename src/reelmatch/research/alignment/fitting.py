"""The training loop: Adam, clipped gradients and early stopping, which can be interrupted and resumed."""

import dataclasses
import json
import logging
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from reelmatch.errors import DataError, ModelError
from reelmatch.files import replacing
from reelmatch.progress import task
from reelmatch.research.alignment.config import TrainingSettings

SAVE_EVERY_SECONDS = 10.0


@dataclasses.dataclass(frozen=True)
class Phase:
    name: str
    parameters: list[nn.Parameter]
    loss: Callable[[Sequence[Any]], Tensor]
    train: Sequence[Any]
    validation: Sequence[Any]
    epochs: int
    learning_rate: float
    batch_size: int
    weight_decay: float


@dataclasses.dataclass
class Progress:
    phase: int = 0
    epoch: int = 0
    best_epoch: int = 0
    best_loss: float = math.inf


def device_named(name: str) -> torch.device:
    available = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if name == "auto":
        name = "cuda" if available["cuda"] else "cpu"
    if not available[name]:
        raise DataError(f"training.device is {name!r}, but PyTorch finds no such device.")
    return torch.device(name)


def fit(
    model: nn.Module, phases: Sequence[Phase], settings: TrainingSettings, *, seed: int, saved: Path
) -> None:
    """Leave in `model` each phase's best weights by validation loss. Go on from the file `saved`, if any."""
    model.to(device_named(settings.device))
    progress, stored = _load(saved) if saved.exists() else (Progress(), {})
    last_save = time.monotonic()
    for number, phase in list(enumerate(phases))[progress.phase :]:
        optimizer = torch.optim.Adam(
            phase.parameters, phase.learning_rate, weight_decay=phase.weight_decay, fused=True
        )
        if stored:
            best, stored = _restore(model, optimizer, stored), {}
        else:
            progress, best = Progress(number, best_loss=_validation_loss(phase)), _weights(model)

        with task(phase.name, phase.epochs * len(phase.train)) as advance:
            advance(progress.epoch * len(phase.train))
            while progress.epoch < min(phase.epochs, progress.best_epoch + settings.patience):
                order = np.random.default_rng([seed, number, progress.epoch]).permutation(len(phase.train))
                for batch in _batches(phase.train, order, phase.batch_size):
                    model.zero_grad()
                    phase.loss(batch).backward()
                    nn.utils.clip_grad_norm_(phase.parameters, settings.gradient_clip, foreach=True)
                    optimizer.step()
                    advance(len(batch))
                progress.epoch += 1
                if (loss := _validation_loss(phase)) < progress.best_loss:
                    progress.best_epoch, progress.best_loss, best = progress.epoch, loss, _weights(model)
                if time.monotonic() - last_save >= SAVE_EVERY_SECONDS:
                    _save(saved, progress, model, optimizer, best)
                    last_save = time.monotonic()
        model.load_state_dict(best)
        if number == 0 and progress.epoch and not progress.best_epoch:
            logging.getLogger("reelmatch").warning(
                "%s: no epoch beat the untrained weights, so those are kept. "
                "Give it more data, a lower learning rate or a weight decay.",
                phase.name,
            )
        logging.getLogger("reelmatch").info(
            "%s: validation loss %.4f at epoch %d of %d.",
            phase.name,
            progress.best_loss,
            progress.best_epoch,
            progress.epoch,
        )


def _batches(items: Sequence[Any], order: Any, size: int) -> list[list[Any]]:
    """Of nearly equal sizes, so that the last is never too small to rank within."""
    return [[items[i] for i in part] for part in np.array_split(order, max(round(len(items) / size), 1))]


@torch.no_grad()
def _validation_loss(phase: Phase) -> float:
    order = np.random.default_rng(0).permutation(len(phase.validation))
    loss = float(
        np.mean([phase.loss(batch).item() for batch in _batches(phase.validation, order, phase.batch_size)])
    )
    if not math.isfinite(loss):
        raise DataError(f"{phase.name}: the loss is no longer a number. Lower the learning rate.")
    return loss


def _weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: each.detach().cpu().clone() for name, each in model.state_dict().items()}


def _save(
    path: Path, progress: Progress, model: nn.Module, optimizer: torch.optim.Adam, best: dict[str, Tensor]
) -> None:
    parts = {"now": _weights(model), "best": best} | optimizer.state_dict()["state"]
    tensors = {f"{part}/{name}": each.cpu() for part, named in parts.items() for name, each in named.items()}
    with replacing(path) as partial:
        save_file(tensors, partial, {"progress": json.dumps(dataclasses.asdict(progress))})


def _load(path: Path) -> tuple[Progress, dict[str, dict[str, Tensor]]]:
    parts: dict[str, dict[str, Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            for key, tensor in file.get_tensors().items():
                part, name = key.split("/")
                parts.setdefault(part, {})[name] = tensor.clone()
            return Progress(**json.loads(file.metadata()["progress"])), parts
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"Cannot resume from {path}. Delete it to start afresh.") from error


def _restore(
    model: nn.Module, optimizer: torch.optim.Adam, parts: dict[str, dict[str, Tensor]]
) -> dict[str, Tensor]:
    """Gives the best weights so far."""
    model.load_state_dict(parts["now"])
    moments = {int(part): named for part, named in parts.items() if part.isdecimal()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return parts["best"]
