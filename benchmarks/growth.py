"""Grow each dimension tenfold in turn, and see how the time and memory of `default` follow.

python benchmarks/growth.py [DIMENSION ...] [--seed N]
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import shapes
from measuring import GRNKIT, measure

SERIES_ONLY = {"listed": True, "knockouts": 0, "knockdowns": 0, "controls": 0}


def courses(folder, seed, genes=400, regulators=40, series=5, points=10):
    design = {"genes": genes, "regulators": regulators, "series": series, "points": points}
    return shapes.simulated(folder, seed, **design, **SERIES_ONLY)


def with_prior(folder, seed, edges):
    data = shapes.steady_states(folder, seed, samples=60, genes=5_000, regulators=500)
    pairs = np.random.default_rng(seed).choice(500 * 5_000, edges, replace=False)
    prior = pd.DataFrame({"regulator": pairs // 5_000, "target": pairs % 5_000}).map("G{}".format)
    prior.to_csv(folder / "known.tsv", sep="\t", index=False)
    return [*data, "--prior", folder / "known.tsv"]


# Each dimension's smaller size, and what makes data of a size.
DIMENSIONS: dict[str, tuple[int, Callable[[Path, int, int], list[object]]]] = {
    "genes": (400, lambda folder, seed, size: courses(folder, seed, genes=size)),
    "regulators": (100, lambda folder, seed, size: courses(folder, seed, genes=1_000, regulators=size)),
    "samples": (200, lambda folder, seed, size: shapes.steady_states(folder, seed, samples=size)),
    "series": (50, lambda folder, seed, size: courses(folder, seed, series=size, points=4)),
    "times": (15, lambda folder, seed, size: courses(folder, seed, points=size)),
    "cells": (10_000, lambda folder, seed, size: shapes.cells(folder, seed, size, 1_500)),
    "prior-edges": (20_000, with_prior),
}


def cost(data, folder):
    return measure(*GRNKIT, "run", *data, "--workers=1", "-o", folder / "out")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dimensions", nargs="*", default=list(DIMENSIONS))
    parser.add_argument("--seed", type=int, default=int(time.time()) % 10_000)
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}\n\n| Dimension | Sizes | CPU seconds | Growth | Peak MB | Growth |")
    print("| --- " * 6 + "|")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        for dimension in arguments.dimensions:
            size, make = DIMENSIONS[dimension]
            few, many = (make(scratch / f"{dimension}{n}", arguments.seed, n) for n in (size, 10 * size))
            cost(few, scratch)  # so that its kernels are compiled
            small, large = cost(few, scratch), cost(many, scratch)
            print(
                f"| {dimension} | {size:,}, {10 * size:,}"
                f" | {small.cpu:.1f}, {large.cpu:.1f} | {large.cpu / small.cpu:.1f}x"
                f" | {small.megabytes:,.0f}, {large.megabytes:,.0f}"
                f" | {large.megabytes / small.megabytes:.1f}x |",
                flush=True,
            )
