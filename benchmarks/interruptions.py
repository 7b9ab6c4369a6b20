"""Killed runs, the cost of checkpoints, and Dask against threads. Needs two idle cores.

python benchmarks/interruptions.py [kills] [checkpoints] [dask] [--trees N]
"""

import argparse
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import shapes
from measuring import GRNKIT, measure, report

import grnkit
from grnkit.core.execution.checkpoints import Checkpoints

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def same_edges(first: Path, second: Path) -> str:
    same = (first / "edges.tsv").read_bytes() == (second / "edges.tsv").read_bytes()
    return "identical edges.tsv" if same else "DIFFERENT edges.tsv"


def kills(command: list[str], folder: Path, seconds: float) -> None:
    answers, stopped = [], 0
    for attempt in range(20):
        process = subprocess.Popen([*command, "-o", folder / "killed"], **QUIET)
        time.sleep(random.uniform(0.2, 2.5 + seconds / 25))
        stop = (signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)[attempt % 4]
        stopped += process.poll() is None
        sent = time.perf_counter()
        process.send_signal(stop)
        process.wait()
        answers.append(time.perf_counter() - sent)
    measure(*command, "-o", folder / "killed")
    report(
        f"stopped at {stopped} random moments, then resumed", same_edges(folder / "killed", folder / "local")
    )
    report("slowest answer to a signal", f"{max(answers):.2f} s")


def checkpoints(command: list[str], folder: Path, seconds: float) -> None:
    """Time the saves themselves: the difference of two whole runs is smaller than their noise.

    The main thread makes them while the workers go on, so they cost the CPU time that they take from those.
    """
    save, spent = Checkpoints.save, []

    def timed_save(*arguments: Any) -> None:
        started = time.thread_time()
        save(*arguments)
        spent.append(time.thread_time() - started)

    data = grnkit.read(folder / "data")
    for recipe in ("dyngenie3", "default"):
        grnkit.infer(grnkit.simulate().data, recipe)  # compiling would flatter the share
        spent.clear()
        started = time.process_time()
        with patch.object(Checkpoints, "save", timed_save):
            grnkit.infer(data, recipe, out=folder / "saved", workers=2)
        whole = time.process_time() - started
        report(f"checkpoints, share of {recipe}", f"{sum(spent) / whole:.1%} of {whole:.0f} CPU s")


@contextmanager
def cluster(folder: Path) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    from distributed import Client

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", folder]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *local, "--no-dashboard"], **QUIET)
        for role in (["scheduler", "--port", port], worker, worker)
    ]
    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2)
        yield address, processes[-1]
    finally:
        for process in processes:
            process.kill()


def dask(command: list[str], folder: Path, seconds: float) -> None:
    with cluster(folder) as (address, worker):
        spread = measure(*command, "--scheduler", address, "-o", folder / "dask")
        report("two Dask workers against two threads", f"{spread.clock / seconds:.2f}x the time")
        process = subprocess.Popen([*command, "--scheduler", address, "-o", folder / "lost"], **QUIET)
        time.sleep(spread.clock * 0.7)
        worker.kill()
        process.wait()
    report("a Dask worker killed midway", same_edges(folder / "lost", folder / "local"))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (kills, checkpoints, dask)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--trees", type=int, default=300, help="more make the run longer")
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        scratch = Path(name)
        data = shapes.short_course(scratch / "data", random.randrange(10_000), 6_000)
        options = [*map(str, data), "--workers=2", f"--set=method.regressor.trees={arguments.trees}"]
        run = [*GRNKIT, "run", "kimura2019", *options]
        undisturbed = measure(*run, "-o", scratch / "local")
        report("kimura2019, 6,000 x 1,500 x 15, two threads", undisturbed)
        for part in arguments.parts:
            parts[part](run, scratch, undisturbed.clock)
