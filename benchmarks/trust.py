"""False and true findings of `null` around `dyngenie3`.

python benchmarks/trust.py [TREES]
"""

import sys
from pathlib import Path

import numpy as np
from measuring import report

import grnkit
from grnkit.core import Dataset, Samples

RECIPES, SEEDS = Path(__file__).parents[1] / "examples" / "recipes", range(3)


def unrelated(seed: int, conditions: int, times: int, replicates: int = 1, stimulus: float = 0) -> Dataset:
    """100 genes with lag-one autocorrelation 0.9, half of which answer a stimulus in every course."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(conditions, times, 100))
    for time in range(1, times):
        values[:, time] = 0.9 * values[:, time - 1] + np.sqrt(1 - 0.9**2) * values[:, time]
    rise = 1 - np.exp(-np.arange(times)[:, None] / random.uniform(0.5, 5, 100))
    values += stimulus * rise * random.normal(size=100) * (random.random(100) < 0.5)
    values = np.repeat(values, replicates, axis=0).reshape(-1, 100)
    row = np.arange(len(values))
    samples = Samples.build(
        map(str, row), time=row % times, series=row // times, condition=row // times // replicates
    )
    return Dataset.build(
        20 + values + random.normal(0, 0.1, values.shape), [f"G{n}" for n in range(100)], samples
    )


if __name__ == "__main__":
    settings = {"method.method.regressor.trees": int((*sys.argv, 1000)[1])}

    def null(data: Dataset) -> grnkit.Network:
        return grnkit.infer(data, RECIPES / "null.toml", settings=settings, workers=1)

    for what, design in {
        "10 series x 21 times": (10, 21),
        "1 series x 21 times": (1, 21),
        "2 conditions x 6 times x 3 replicates": (2, 6, 3),
        "the same, with a shared stimulus": (2, 6, 3, 3),
    }.items():
        report(
            f"null, edges selected: {what}", [int(null(unrelated(s, *design)).selected.sum()) for s in SEEDS]
        )
    for seed in SEEDS:
        simulation = grnkit.simulate(seed=seed, series=10, knockouts=0, knockdowns=0, controls=0)
        network = null(simulation.data)
        true = simulation.gold.matrix(network.regulators, network.targets).toarray() != 0
        found = f"{network.selected.sum()} selected, {(network.selected & true).sum()} of them direct"
        report(f"null, simulated network {seed} with {true.sum()} edges", found)
