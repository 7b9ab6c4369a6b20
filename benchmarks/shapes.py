"""Inputs of the sizes that users bring, drawn afresh from a seed. Each function writes a folder.

It returns the command-line options that read it.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import grnkit
from grnkit.core import EdgeList
from grnkit.io.dataset_files import write_gold


def simulated(folder: Path, seed: int, **design: object) -> list[object]:
    grnkit.simulate(seed=seed, out=folder, **design)
    return ["--data", folder]


def short_course(folder: Path, seed: int, genes: int = 20_000) -> list[object]:
    """One series of 15 points, and 1,500 regulators."""
    design = {"series": 1, "points": 15, "controls": 0, "knockouts": 0, "knockdowns": 0}
    return simulated(folder, seed, listed=True, genes=genes, regulators=1_500, **design)


def steady_states(
    folder: Path, seed: int, samples: int, genes: int = 1_000, regulators: int = 100
) -> list[object]:
    """Log values of unrelated samples, in which each target follows two regulators."""
    random, names = np.random.default_rng(seed), [f"G{n}" for n in range(genes)]
    values = random.normal(size=(genes, samples))
    values[regulators:] += values[random.integers(regulators, size=(2, genes - regulators))].sum(axis=0)
    folder.mkdir(parents=True)
    table = pd.DataFrame(8 + values / 2, pd.Index(names, name="gene"), [f"GSM{n}" for n in range(samples)])
    table.round(4).to_csv(folder / "expression.tsv", sep="\t")
    (folder / "regulators.txt").write_text("\n".join(names[:regulators]))
    return ["--data", folder]


def cells(folder: Path, seed: int, count: int, targets: int = 2_000, *, timed: bool = False) -> list[object]:
    """Sparse counts of 500 regulators, and of targets that each follow two of them along a pseudotime."""
    import anndata

    random, regulators = np.random.default_rng(seed), 500
    genes = np.array([f"TF{n}" for n in range(regulators)] + [f"G{n}" for n in range(targets)])
    sources, effects = (
        random.integers(regulators, size=(2, targets)),
        random.choice([-1.0, 1.0], (2, targets)),
    )
    level, phase = random.normal(-2.8, 0.8, len(genes)), random.uniform(0, 6.3, regulators)
    pseudotime, pieces = random.random(count), []
    for part in np.array_split(pseudotime, count // 2_000 + 1):
        activity = 0.7 * np.sin(4 * part[:, None] + phase) + random.normal(size=(len(part), regulators))
        driven = (activity[:, sources] * effects).sum(axis=1) / 1.4
        pieces.append(
            sparse.csr_matrix(random.poisson(np.exp(level + np.c_[activity, driven])), dtype=np.float32)
        )
    obs = pd.DataFrame({"pseudotime": pseudotime} if timed else {}, [f"cell{n}" for n in range(count)])
    folder.mkdir(parents=True)
    anndata.AnnData(sparse.vstack(pieces), obs, pd.DataFrame(index=genes)).write_h5ad(folder / "cells.h5ad")
    (folder / "regulators.txt").write_text("\n".join(genes[:regulators]))
    (folder / "targets.txt").write_text("\n".join(genes[regulators:]))
    gold = EdgeList.build(genes[sources.ravel()].tolist(), np.tile(genes[regulators:], 2).tolist())
    write_gold(gold, folder / "gold.tsv")
    lists = ["--regulators", folder / "regulators.txt", "--targets", folder / "targets.txt"]
    return ["--data", folder / "cells.h5ad", *lists]
