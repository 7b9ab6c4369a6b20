"""Simulate data with a known network."""

import filecmp
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from grnkit.core import InputError, Registry, from_table, some
from grnkit.core.errors import checked_seed
from grnkit.evaluation.simulators.simulator import Simulation, Simulator
from grnkit.io.writing import atomic_write, write_dataset, write_gold


def simulate(
    model: str | Simulator = "kinetic", *, seed: int = 0, out: str | Path | None = None, **settings: Any
) -> Simulation:
    """Return simulated ``data`` and its ``gold`` standard; with ``out``, write them to that folder too."""
    random = np.random.default_rng(checked_seed(seed))
    simulator = from_table(
        Simulator, {"use": model, **settings} if isinstance(model, str) else model, Registry.load()
    )
    with simulator.attributing_errors():
        simulation = simulator.simulate(random)
    if out is not None:
        _write(simulation, Path(out))
    return simulation


def _write(simulation: Simulation, out: Path) -> None:
    """Real data has the same file names, so a file that differs is never replaced."""
    with TemporaryDirectory() as scratch:
        write_dataset(simulation.data, scratch)
        write_gold(simulation.gold, Path(scratch, "gold.tsv"))
        files = {out / path.name: path for path in sorted(Path(scratch).iterdir())}
        if taken := [
            p.name for p, new in files.items() if p.exists() and not filecmp.cmp(p, new, shallow=False)
        ]:
            raise InputError(f"{out} already holds other data: {some(taken)}. Choose another folder.")
        for path, new in files.items():
            with atomic_write(path) as temporary:
                shutil.move(new, temporary)
