"""Align a script to a film's shots, and find match cuts. Each command is a call of the same name here."""

import os

import lazy_loader

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.1.0"

# The names in __init__.pyi are imported on first use: a command pays only for the libraries that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
