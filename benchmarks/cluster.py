"""Index the same films here and on a Dask cluster on this machine, and compare the libraries.

    python -m benchmarks.cluster ../shared/data/films/agent_327 ../shared/data/films/sintel_trailer

Each worker is a process that is held to one core, as is the local run.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import psutil
from distributed import Client, Security

import reelmatch
from benchmarks.process import REELMATCH, print_table, run

LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
ONE_THREAD = {"REELMATCH_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@contextmanager
def local_cluster(num_workers: int, *, certificate: Path | None = None) -> Iterator[Client]:
    """A scheduler and workers, each a process, on loopback. `certificate` holds its key and signs itself."""
    tls, security = [], None
    if certificate:
        tls = ["--protocol", "tls", "--tls-ca-file", certificate, "--tls-cert", certificate]
        security = Security(tls_ca_file=str(certificate), tls_client_cert=str(certificate))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        file = folder / "scheduler.json"

        def start(*arguments: object) -> None:
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                "--scheduler-file",
                file,
                *LOOPBACK_ONLY,
                *tls,
            ]
            process = subprocess.Popen(
                list(map(str, command)), env=os.environ | ONE_THREAD, stderr=subprocess.DEVNULL
            )
            stack.callback(process.wait)
            stack.callback(process.kill)

        start("scheduler", "--port", 0)
        for _ in range(num_workers):
            start("worker", "--nthreads", 1, "--no-nanny", "--local-directory", folder)
        deadline = time.monotonic() + 120
        while not (file.exists() and file.read_text().endswith("}")) and time.monotonic() < deadline:
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        with Client(address, security=security, set_as_default=False) as client:
            if num_workers:
                client.wait_for_workers(num_workers, timeout=120)
            yield client


@contextmanager
def killing_one(client: Client) -> Iterator[list[str]]:
    """Kill the first worker that is seen to encode pictures. The list then holds the steps that it had."""
    pids, lost, over = client.run(os.getpid), [], threading.Event()

    def watch() -> None:
        while not over.wait(0.02):
            for worker, keys in client.processing().items():
                if any(key.startswith("encode_frames") for key in keys):
                    os.kill(pids[worker], signal.SIGKILL)
                    lost.extend(keys)
                    return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield lost
    finally:
        over.set()
        watcher.join()


def contents(library: Path) -> dict[str, object]:
    """Every row and every array, byte for byte."""
    found: dict[str, object] = {"files": sorted(reelmatch.Library(library).query("SELECT * FROM files"))}
    for file in library.glob("features/*/[!.]*"):
        stored = np.load(file)
        arrays = {"": stored} if file.suffix == ".npy" else dict(stored)
        found[str(file.relative_to(library))] = {
            n: (a.dtype, a.shape, a.tobytes()) for n, a in arrays.items()
        }
    return found


def rows(footage: Sequence[Path], folder: Path) -> Iterator[list[object]]:
    cores = sorted(os.sched_getaffinity(0))
    index = [*REELMATCH, "index", *footage, "--library"]
    local = run(["taskset", "-c", cores[0], *index, folder / "local"], ONE_THREAD)
    expected = contents(folder / "local")
    films = reelmatch.list_films(library=folder / "local")
    hours = float(sum(film.entry().film.clock.duration for film in films)) / 3600
    megabytes = sum(reelmatch.library_size(library=folder / "local").values()) / 1e6
    yield ["local", f"{local.seconds:.1f}", f"{local.cpu_seconds:.1f}", "", ""]
    for name, num_workers, kill in (
        ("1 worker", 1, False),
        ("2 workers", 2, False),
        ("2, one killed", 2, True),
    ):
        with local_cluster(num_workers) as client, ExitStack() as stack:
            workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
            for place, worker in enumerate(workers):
                for thread in worker.threads():
                    os.sched_setaffinity(thread.id, [cores[place % len(cores)]])
            before = sum(sum(worker.cpu_times()[:2]) for worker in workers)
            lost = stack.enter_context(killing_one(client)) if kill else ["nothing"]
            usage = run([*index, folder / name, "--cluster", client.scheduler.address])
            spent = sum(sum(worker.cpu_times()[:2]) for worker in workers) - before
            if num_workers == 2 and not kill:
                idle = run([*index, folder / name, "--cluster", client.scheduler.address])
                costs = (spent / hours, (usage.cpu_seconds - idle.cpu_seconds) / hours, megabytes / hours)
        if not lost:
            raise SystemExit("No worker was killed; give more footage.")
        same = "yes" if contents(folder / name) == expected else "NO"
        yield [name, f"{usage.seconds:.1f}", f"{usage.cpu_seconds:.1f}", f"{spent:.1f}", same]
    worker, client_cost, stored = costs
    print(
        f"\n{hours * 60:.1f} minutes of footage. An hour of it costs the workers {worker:.0f} CPU-s and "
        f"the client, once started, {client_cost:.1f}, and is stored in {stored:.0f} MB. So 1,000 films "
        f"of two hours take 100 one-core workers {worker * 20 / 3600:.1f} h, and the client "
        f"{client_cost * 2000 / 3600:.1f} CPU-h and {stored * 2:.0f} GB."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, nargs="+")
    with tempfile.TemporaryDirectory() as folder:
        header = ["run", "seconds", "client's CPU-s", "workers' CPU-s", "same library"]
        print_table(header, rows(parser.parse_args().footage, Path(folder)))


if __name__ == "__main__":
    main()
