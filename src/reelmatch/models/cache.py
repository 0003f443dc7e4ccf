"""Where compiled towers are kept. A tower is compiled on first use, and needs no network after that."""

import json
import os
import platform
from dataclasses import dataclass
from pathlib import Path

import onnxruntime
from platformdirs import user_cache_path

from reelmatch.errors import ModelError
from reelmatch.models import ENCODER
from reelmatch.models.runtime import installed_gpus, open_session


@dataclass(frozen=True)
class Tower:
    session: onnxruntime.InferenceSession
    provider: str
    folder: Path


def models_folder() -> Path:
    chosen = os.environ.get("REELMATCH_MODELS") or user_cache_path("reelmatch") / "models"
    return Path(chosen).expanduser().absolute()


def load_tower(name: str) -> Tower:
    """`name` is "picture" or "text". Machines that share a home folder each check a tower of their own."""
    machine = "-".join([platform.machine(), *_instructions(), *installed_gpus()])
    folder = models_folder() / f"{ENCODER}-{name}-{machine}"
    if not folder.is_dir():
        from reelmatch.models.compile import compile_tower

        compile_tower(name, folder)
    try:
        provider = json.loads((folder / "tower.json").read_text())["provider"]
        return Tower(open_session(folder / "tower.onnx", provider), provider, folder)
    except Exception as error:  # The runtime's errors share no narrower base.
        raise ModelError(f"Cannot load the encoder. Delete {folder}, and it will be made again.") from error


def _instructions() -> list[str]:
    """The processor's features that decide whether int8 sums can saturate."""
    from numpy._core._multiarray_umath import __cpu_features__ as features

    return [name.lower() for name in ("AVX2", "AVX512VNNI") if features.get(name)]
