"""`grnboost2` on 40,000 sparse cells and 500 regulators, against a scikit-learn loop like arboreto's.

python benchmarks/sparse_boosting.py [TARGETS]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapes
from measuring import GRNKIT, measure, report
from peers import LIKE_ARBORETO
from sklearn.ensemble import GradientBoostingRegressor

import grnkit
from grnkit.core import Run

SAMPLE = 5  # targets that scikit-learn is timed on


def stops(tree: int, model: GradientBoostingRegressor, _: object) -> bool:
    return tree >= 24 and model.oob_improvement_[tree - 24 : tree + 1].mean() < 0


def main(folder: Path, targets: int) -> None:
    options = shapes.cells(folder, int(time.time()), 40_000, targets)
    for name, settings in (("grnboost2", ()), ("with arboreto's settings", LIKE_ARBORETO)):
        ours = measure(*GRNKIT, "run", "grnboost2", *options, *settings, "--workers", 1, "-o", folder / "out")
        aupr = grnkit.evaluate(folder / "out", folder / "gold.tsv")["aupr"]
        report(f"{name}, {targets:,} targets", f"{ours}  AUPR {aupr:.3f}")
    problems = grnkit.recipe("grnboost2").method.model.problems(grnkit.Result(folder / "out").data, Run())
    inputs, started = problems.inputs.values.astype(np.float32), time.process_time()
    for target in range(SAMPLE):
        peer = GradientBoostingRegressor(
            n_estimators=5000, learning_rate=0.01, subsample=0.9, max_features=0.1
        )
        peer.fit(inputs, problems[target].response, monitor=stops)
    loop = (time.process_time() - started) / SAMPLE * targets
    report(f"scikit-learn loop, from {SAMPLE} targets", f"{loop:7.0f} CPU s  {loop / ours.cpu:.0f}x")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch, "cells"), int(sys.argv[1]) if sys.argv[1:] else 2_000)
