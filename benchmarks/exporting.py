"""Time `grnkit.export` of a million edges beside pandas' `to_csv` of the same columns.

python benchmarks/exporting.py
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import grnkit

REGULATORS, GENES = 200, 5000


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    generator, shape = np.random.default_rng(0), (REGULATORS, GENES)
    genes = [f"ENSG{number:011d}" for number in range(GENES)]
    network = grnkit.Network(
        regulators=genes[:REGULATORS],
        targets=genes,
        scores=generator.random(shape),
        signs=generator.integers(-1, 2, shape, np.int8),
        selected=np.ones(shape, bool),
    )
    edges = network.edges()
    scored = edges[["regulator", "target", "score"]]
    tables = {
        **dict.fromkeys(["dream", "beeline", "arboreto", "decoupler"], scored),
        "sif": edges[["regulator", "sign", "target"]],
        "gmt": edges[["regulator", "target"]],
        "graphml": edges,
        "matrix": pd.DataFrame(network.scores.T),
    }
    print("| Format | grnkit (s) | pandas (s) | Times as fast |\n| --- | --- | --- | --- |")
    with TemporaryDirectory() as folder:
        path = Path(folder, "edges.tsv")
        grnkit.export(network, path, "dream", top=1)  # imports
        for name, table in tables.items():
            ours = cpu_seconds(partial(grnkit.export, network, path, name))
            peer = cpu_seconds(partial(table.to_csv, path, sep="\t", index=False))
            print(f"| `{name}` | {ours:.2f} | {peer:.2f} | {peer / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
