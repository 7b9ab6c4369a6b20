"""Whole genomes: time and peak memory of every recipe.

python benchmarks/genomes.py [course] [recipes] [cells] [--table FILE] [--seed N]
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapes
from measuring import GRNKIT, Cost, measure, report, smaller
from sklearn.ensemble import RandomForestRegressor

import grnkit
from grnkit.core import Registry, Run


def run(recipe: str, data: list[object], folder: Path, *options: object) -> Cost:
    return measure(*GRNKIT, "run", recipe, *data, "-o", folder / "out", *options, may_refuse=True)


def course(folder: Path, seed: int) -> None:
    data = shapes.short_course(folder / "course", seed)
    forest, default = run("dyngenie3", data, folder), run("default", data, folder)
    report("dyngenie3, 20,000 x 1,500 x 15", forest)
    report("default, the same", f"{default}  {default.cpu / forest.cpu:.2f}x dyngenie3")
    problems = grnkit.recipe("dyngenie3").method.model.problems(grnkit.read(folder / "course"), Run())
    started, sample = time.process_time(), range(0, len(problems), len(problems) // 8)
    for target in sample:
        peer = RandomForestRegressor(1000, max_features="sqrt")
        peer.fit(problems.inputs.values, problems[target].response)
        np.mean([tree.tree_.compute_feature_importances(normalize=False) for tree in peer], axis=0)
    loop = (time.process_time() - started) / len(sample) * len(problems)
    report(
        f"scikit-learn loop, from {len(sample)} targets",
        f"{loop:7.0f} CPU s  {loop / forest.cpu:.0f}x dyngenie3",
    )


def recipes(folder: Path, seed: int) -> None:
    """Every other recipe at that size. Forests get few trees, which saves time but no memory."""
    data = shapes.short_course(folder / "every", seed)
    for name in sorted(set(Registry.load().recipes) - {"default", "demo", "dyngenie3"}):
        report(name, run(name, data, folder, *(f"--set={key}={n}" for key, n in smaller(name, 5).items())))


def cells(folder: Path, seed: int) -> None:
    data = shapes.cells(folder / "cells", seed, 40_000, timed=True)
    report("default, 40,000 cells on a pseudotime", run("default", data, folder))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (course, recipes, cells)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--table", type=Path, help="also run `default` on this table, with no regulator list")
    parser.add_argument("--samples", type=Path, help="its sample sheet")
    parser.add_argument("--seed", type=int, default=int(time.time()) % 10_000)
    arguments = parser.parse_args()
    report("seed", arguments.seed)
    with TemporaryDirectory() as scratch:
        for name in arguments.parts:
            parts[name](Path(scratch), arguments.seed)
        if arguments.table:
            sheet = ["--samples", arguments.samples] if arguments.samples else []
            report(
                f"default, {arguments.table.name}",
                run("default", ["--data", arguments.table, *sheet], Path(scratch)),
            )
