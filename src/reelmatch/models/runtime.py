"""Run a compiled network: on which device, and on how many threads."""

from pathlib import Path

import onnxruntime

from reelmatch.threads import num_threads

CPU = "CPUExecutionProvider"
GPUS = ("CUDAExecutionProvider", "CoreMLExecutionProvider", "DmlExecutionProvider")

onnxruntime.disable_telemetry_events()


def installed_gpus() -> list[str]:
    return [provider for provider in GPUS if provider in onnxruntime.get_available_providers()]


def open_session(path: Path, provider: str = CPU) -> onnxruntime.InferenceSession:
    """One thread a call: whole inputs side by side keep the cores busier than one input split across them."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options, providers=list(dict.fromkeys([provider, CPU])))


def threads_for(provider: str) -> int:
    return num_threads() if provider == CPU else 1  # DirectML allows one call at a time.
