"""Every recipe and command, by command line and Python, cold and warm, with accuracy and peak memory.

python benchmarks/everything.py [PART ...] [--shapes NAME ...] [--recipes NAME ...] [--trees N] [--seed N]

PART is start, recipes, commands, workers, loop, trees or peers; all of them take some hours.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapes
from measuring import GRNKIT, best_of, measure, report, smaller
from sklearn.ensemble import RandomForestRegressor

import grnkit
from grnkit.core import Registry

HERE = Path(__file__).parent
SHAPES: dict[str, Callable[[Path, int], list[object]]] = {
    "10-genes": lambda folder, seed: shapes.simulated(folder, seed, genes=10, series=5),
    "dream4": lambda folder, seed: shapes.simulated(folder, seed, genes=100, series=10),
    "805x334": lambda folder, seed: shapes.simulated(
        folder, seed, listed=True, genes=400, regulators=334, series=24, knockouts=150, knockdowns=150
    ),
    "15x1500": lambda folder, seed: shapes.short_course(folder, seed, 2_000),
    "5000-cells": lambda folder, seed: shapes.cells(folder, seed, 5_000, 20),
    "40000-cells": lambda folder, seed: shapes.cells(folder, seed, 40_000, 4),
    "genome": shapes.short_course,  # only if asked for
}


@cache
def data_of(shape: str) -> list[object]:
    return SHAPES[shape](SCRATCH / shape, ARGUMENTS.seed)


def run_command(recipe: str, shape: str, workers: int = 1) -> list[object]:
    settings = [f"--set={key}={value}" for key, value in smaller(recipe, ARGUMENTS.trees).items()]
    return [*GRNKIT, "run", recipe, *data_of(shape), *settings, f"--workers={workers}", "-o", SCRATCH / "out"]


def start() -> None:
    imports = best_of(5, sys.executable, "-c", "import pandas, numba")
    report("import pandas, numba", imports)
    cost = best_of(5, *GRNKIT, "--help")
    report("grnkit --help", f"{cost}  {cost.cpu / imports.cpu:.2f}x")
    for recipe in ARGUMENTS.recipes:
        command = run_command(recipe, "10-genes")
        cold = measure(*command, env={"NUMBA_CACHE_DIR": str(SCRATCH / "empty")})
        shutil.rmtree(SCRATCH / "empty", ignore_errors=True)
        warm = best_of(3, *command)
        report(
            f"{recipe}, 10 genes, warm", f"{warm}  {warm.cpu / imports.cpu:.2f}x; cold {cold.cpu:.1f} CPU s"
        )


def recipes() -> None:
    for shape in ARGUMENTS.shapes:
        flags = data_of(shape)
        options = {str(flag)[2:]: path for flag, path in zip(flags[::2], flags[1::2], strict=True)}
        data = grnkit.read(options.pop("data"), **options)
        for recipe in ARGUMENTS.recipes:
            cost = measure(*run_command(recipe, shape), may_refuse=True)
            if cost.status:
                report(f"{recipe}, {shape}", cost)
                continue
            started = time.process_time()
            network = grnkit.infer(data, recipe, settings=smaller(recipe, ARGUMENTS.trees), workers=1)
            seconds = time.process_time() - started
            scores = grnkit.evaluate(
                network, SCRATCH / shape / "gold.tsv", evaluators={"use": "ranking", "among": "all"}
            )
            report(
                f"{recipe}, {shape}",
                f"{cost}  API {seconds:7.2f} CPU s  AP {scores['average_precision']:.3f}",
            )


def commands() -> None:
    out, knockouts = SCRATCH / "out", SCRATCH / "knockouts.txt"
    for shape in ARGUMENTS.shapes:
        measure(*run_command("default", shape))
        knockouts.write_text("\t".join(grnkit.load(out).regulators[:2]))
        for name, *arguments in [
            ["check", *data_of(shape)],
            ["evaluate", out, "--gold", SCRATCH / shape / "gold.tsv"],
            ["export", out, "--format", "arboreto", "-o", SCRATCH / "adjacencies.tsv"],
            ["report", out],
            ["predict", out, "--knockouts", knockouts, "-o", SCRATCH / "predicted.tsv"],
            ["compare", out, out],
        ]:
            report(f"grnkit {name}, {shape}", measure(*GRNKIT, name, *arguments, may_refuse=True))
    for arguments in (["list"], ["show", "default"], ["simulate", "-o", SCRATCH / "simulated"]):
        report(f"grnkit {arguments[0]}", measure(*GRNKIT, *arguments))


def workers() -> None:
    """By the clock, so this needs two idle cores."""
    for shape in ARGUMENTS.shapes:
        for recipe in ARGUMENTS.recipes:
            one = measure(*run_command(recipe, shape), may_refuse=True)
            if one.clock > ARGUMENTS.longer_than:
                two = measure(*run_command(recipe, shape, 2))
                report(
                    f"{recipe}, {shape}: 2 workers against 1",
                    f"{one.clock / two.clock:.2f}x of {one.clock:.0f} s",
                )


def loop() -> None:
    """`grnkit run genie3` as a whole process against the usual loop over scikit-learn's forests."""
    command = run_command("genie3", "dream4")
    ours, two = best_of(2, *command), best_of(2, *run_command("genie3", "dream4", 2))
    values, sample, started = grnkit.read(SCRATCH / "dream4").values, range(0, 100, 20), time.process_time()
    for target in sample:
        forest = RandomForestRegressor(ARGUMENTS.trees or 1000, max_features="sqrt")
        forest.fit(np.delete(values, target, axis=1), values[:, target])
    peer = (time.process_time() - started) / len(sample) * values.shape[1]
    report("genie3, dream4", f"{ours}  {peer / ours.cpu:.0f}x scikit-learn")
    report("genie3, dream4: 2 workers against 1", f"{ours.clock / two.clock:.2f}x")


def trees() -> None:
    for options in ([], ["--avx2"]):
        subprocess.run([sys.executable, HERE / "trees.py", *options], check=True)


def peers() -> None:
    if not ARGUMENTS.peers:
        report("peers", "skipped: give --peers PYTHON DATA, as peers.py explains")
        return
    subprocess.run([sys.executable, HERE / "peers.py", *ARGUMENTS.peers], check=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, recipes, commands, workers, loop, trees, peers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES)[:-1])
    parser.add_argument("--recipes", nargs="+", default=sorted(set(Registry.load().recipes) - {"demo"}))
    parser.add_argument("--trees", type=int, help="cap trees and repeats at this, for a quick pass")
    parser.add_argument(
        "--longer-than", type=float, default=20, help="seconds that a run takes to count in `workers`"
    )
    parser.add_argument("--peers", nargs=2, metavar=("PYTHON", "DATA"), help="as for peers.py")
    parser.add_argument("--seed", type=int, default=int(time.time()) % 10_000)
    ARGUMENTS = parser.parse_args()
    report("seed", ARGUMENTS.seed)
    with TemporaryDirectory() as name:
        SCRATCH = Path(name)
        for part in ARGUMENTS.parts:
            parts[part]()
