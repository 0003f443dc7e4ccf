"""Run a compiled network: on which device, and on how many threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import onnxruntime

from reelmatch.errors import ReelmatchError

CPU = "CPUExecutionProvider"
GPUS = ("CUDAExecutionProvider", "CoreMLExecutionProvider", "DmlExecutionProvider")

Item = TypeVar("Item")
Result = TypeVar("Result")

onnxruntime.disable_telemetry_events()


def installed_gpus() -> list[str]:
    return [provider for provider in GPUS if provider in onnxruntime.get_available_providers()]


def open_session(path: Path, provider: str = CPU) -> onnxruntime.InferenceSession:
    """One thread a call: whole inputs side by side keep the cores busier than one input split across them."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options, providers=list(dict.fromkeys([provider, CPU])))


def num_threads() -> int:
    chosen = os.environ.get("REELMATCH_THREADS")
    if chosen and not (chosen.isdecimal() and int(chosen) > 0):
        raise ReelmatchError(f"REELMATCH_THREADS is {chosen!r}; give a whole number, 1 or more.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(chosen) if chosen else min(cores, 16)


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item], *, provider: str = CPU
) -> Iterator[Result]:
    """`map` on every core, in order. `items` is drawn only a little ahead, so that it may be a whole film."""
    threads = num_threads() if provider == CPU else 1  # DirectML allows one call at a time.
    waiting: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            waiting.append(pool.submit(work, item))
            while waiting and (waiting[0].done() or len(waiting) > 4 * threads):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
