"""Simulate data with a known network."""

import filecmp
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from grnkit.core import InputError, Registry, from_table, some
from grnkit.core.errors import checked_seed
from grnkit.evaluation.simulators.simulator import Simulation, Simulator
from grnkit.io.dataset_files import write_dataset, write_gold
from grnkit.io.writing import atomic_write

type KeyValue = bool | float | str | Path | Sequence[float | str] | None


def simulate(
    model: str | Mapping[str, Any] | Simulator = "kinetic",
    *,
    genes: int | None = None,
    regulators: int | None = None,
    series: int | None = None,
    points: int | Sequence[int] | None = None,
    replicates: int | None = None,
    knockouts: int | None = None,
    knockdowns: int | None = None,
    noise: float | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    **keys: KeyValue,
) -> Simulation:
    """Simulate expression data from a known network.

    Whatever is left out keeps the Simulator's default. The defaults given here are those of "kinetic".

    Parameters
    ----------
    model
        A Simulator's name, table or object. "kinetic" has mRNA and protein with Hill regulation; "ternary",
        "hill" and "bnet" move in whole steps.
    genes
        The number of genes; 20 by default.
    regulators
        How many of the genes may regulate others; by default, half of them.
    series
        The number of time courses, each with its own stimulus; 6 by default.
    points
        The number of time points in a course; 21 by default.
    replicates
        How often each course is measured; once by default.
    knockouts, knockdowns
        How many genes are deleted, or halved, each in a steady state of its own; by default, all.
    noise
        The size of the molecular and the measurement noise; 0.05 by default.
    seed
        The random seed, which sets both the network and the noise.
    out
        A folder for expression.tsv, samples.tsv, regulators.txt and gold.tsv. Other data is never replaced.
    **keys
        Any other key that ``grnkit show MODEL`` lists, such as ``reads=500`` for sequencing counts.

    Returns
    -------
    Simulation
        ``data`` is the Dataset, and ``gold`` the EdgeList of its true edges.

    Examples
    --------
    >>> simulation = grnkit.simulate(genes=5, series=2, points=10, knockdowns=0)
    >>> simulation.data
    Dataset(26 samples x 5 genes, 5 regulators, 2 time courses, 6 steady states)
    """
    design = {"series": series, "points": points, "replicates": replicates, "noise": noise}
    counts = {"genes": genes, "regulators": regulators, "knockouts": knockouts, "knockdowns": knockdowns}
    given = {key: value for key, value in {**design, **counts, **keys}.items() if value is not None}
    simulator = _simulator(model, given)
    random = np.random.default_rng(checked_seed(seed))
    with simulator.attributing_errors():
        simulation = simulator.simulate(random)
    if out is not None:
        _write(simulation, Path(out).expanduser())
    return simulation


def _simulator(model: Any, keys: Mapping[str, Any]) -> Simulator:
    if isinstance(model, Simulator):
        if keys:
            raise InputError(f"Give {some(keys)} to the Simulator object itself.")
        return model
    if not isinstance(model, str | Mapping):
        raise InputError(f"Expected a Simulator or its name, but got {model!r}. For the size, use `genes=`.")
    table = {"use": model} if isinstance(model, str) else model
    return from_table(Simulator, {**table, **keys}, Registry.load())


def _write(simulation: Simulation, out: Path) -> None:
    """Real data has the same file names, and a sheet written beside it would change how it is read."""
    if out.is_file():
        raise InputError(f"{out} is a file, but a simulation is written to a folder.")
    with TemporaryDirectory() as scratch:
        write_dataset(simulation.data, scratch)
        write_gold(simulation.gold, Path(scratch, "gold.tsv"))
        files = {path.stem: path for path in sorted(Path(scratch).iterdir())}
        for present in sorted(out.iterdir()) if out.is_dir() else ():
            ours = files.get(present.name.lower().partition(".")[0])
            if ours and present.is_file() and not filecmp.cmp(present, ours, shallow=False):
                raise InputError(f"{present} holds other data, which must stay. Choose another folder.")
        for file in files.values():
            if not (out / file.name).is_file():
                with atomic_write(out / file.name) as temporary:
                    shutil.move(file, temporary)
