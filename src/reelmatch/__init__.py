"""Align a script to a film's shots, and find match cuts. Each command is a call of the same name here."""

import importlib
import os
from typing import Any

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.1.0"

# Resolved on first use: a command pays only for the libraries that it needs.
_HOMES = {
    "Library": "library.store",
    "ReelmatchError": "errors",
    "Span": "time",
    "align": "jobs.align",
    "assemble": "jobs.assemble",
    "demo": "demo_reel.run",
    "evaluate": "research.evaluate",
    "export_decisions": "jobs.upkeep",
    "forget": "jobs.upkeep",
    "import_decisions": "jobs.upkeep",
    "index": "jobs.index",
    "library_size": "jobs.upkeep",
    "list_films": "jobs.upkeep",
    "match_cuts": "jobs.match_cuts",
    "pin": "jobs.pins",
    "read_script": "script.read",
    "relink": "jobs.upkeep",
    "review": "page.serve",
    "search": "jobs.search",
    "shots": "jobs.shots",
    "train": "research.train",
    "unpin": "jobs.pins",
    "verify": "jobs.upkeep",
    "write": "export.write",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reelmatch' has no attribute {name!r}")
    return getattr(importlib.import_module(f"reelmatch.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
