"""Predictions, suggestions and comparisons from `default`.

python benchmarks/next_experiment.py DREAM4_FOLDER [predict] [suggest] [compare]
"""

import sys
from pathlib import Path
from unittest import mock

import attrs
import numpy as np
import pandas as pd

import grnkit
from grnkit.analysis.prediction import WILD_TYPE, StoredModel
from grnkit.evaluation.simulators.hill_kinetics import HillKinetics

DREAM4 = Path(sys.argv[1])
NETWORKS = [f"size100_{number}" for number in range(1, 6)]
PLOT = Path(__file__).parents[1] / "docs" / "images" / "next-experiment.svg"
SUGGESTED, SEEDS, RANDOM_TRIES, PAIRS = 10, 4, 2, 20


def show(table: pd.DataFrame) -> None:
    print(table.assign(mean=table.mean(axis=1)).round(4).to_string(), flush=True)


def error(predicted: object, truth: np.ndarray, deleted: np.ndarray) -> float:
    """Return the mean squared error without the deleted genes, which are given as knockouts x positions."""
    others = np.ones(truth.shape, bool)
    np.put_along_axis(others, deleted, False, axis=1)
    return float(((np.asarray(predicted) - truth)[others] ** 2).mean())


def coverage(
    network: grnkit.Network, data: grnkit.Dataset, knockouts: np.ndarray, truth: np.ndarray
) -> float:
    """Return how often the range holds the truth, among other genes predicted to move by a fifth or more."""
    model = StoredModel.of(network, data, check=False)
    wanted = model.perturbations(knockout=[knockouts])
    wild_type = model.steady_states([WILD_TYPE]).to_numpy()[0]
    true = pd.DataFrame(model.log2_ratios(truth, wild_type), [model.label(one) for one in wanted], data.genes)
    table = model.fold_changes(wanted)
    table["true"] = true.stack()[list(zip(table["perturbation"], table["gene"], strict=True))].to_numpy()
    moved = table[(table["log2_fold_change"].abs() > np.log2(1.2)) & (table["low"] < table["high"])]
    return moved["true"].between(moved["low"], moved["high"]).mean()


def predictions(name: str) -> dict[str, float]:
    data, series = grnkit.read(DREAM4 / name), grnkit.read(DREAM4 / name, only="series")
    genes = np.array(data.genes)
    pairs = pd.read_csv(DREAM4 / name / "dualknockouts.tsv", sep="\t").to_numpy() - 1
    doubles = pd.read_csv(DREAM4 / "gold" / f"{name}_dualknockouts.tsv", sep="\t", header=None)
    doubles = doubles.tail(len(pairs)).to_numpy(float)
    each = np.arange(len(genes))[:, None]
    singles, halved = (
        data.values[[data.samples.perturbed(kind)[gene][0] for gene in genes]]
        for kind in ("knockout", "knockdown")
    )
    wild = pd.read_csv(DREAM4 / name / "wildtype.tsv", sep="\t").to_numpy()
    network, early = grnkit.infer(data, workers=1), grnkit.infer(series, workers=1)
    return {
        "double: predict": error(grnkit.predict(network, genes[pairs], data=data), doubles, pairs),
        "double: model only": error(
            grnkit.predict(network, genes[pairs], data=data, measured=False), doubles, pairs
        ),
        "double: wild type": error(wild, doubles, pairs),
        "double: in range": coverage(network, data, genes[pairs], doubles),
        "single from series: predict": error(grnkit.predict(early, genes[each], data=series), singles, each),
        "single: median of the knockouts": error(np.median(singles, axis=0), singles, each),
        "single: in range": coverage(early, series, genes[each], singles),
        "knockdown from series: predict": error(
            grnkit.predict(early, knockdowns=genes[each], data=series), halved, each
        ),
        "knockdown: median of the knockdowns": error(np.median(halved, axis=0), halved, each),
    }


def predict() -> None:
    show(pd.DataFrame({name: predictions(name) for name in NETWORKS}))


def gains(name: str, seed: int) -> dict[str, float]:
    """Add ten knockouts to the time series, and infer again."""
    data, series = grnkit.read(DREAM4 / name), grnkit.read(DREAM4 / name, only="series")
    rows, early = data.samples.perturbed("knockout"), grnkit.infer(series, seed=seed, workers=1)

    def precision(network: grnkit.Network) -> float:
        return grnkit.evaluate(network, DREAM4 / "gold" / f"{name}.tsv")["average_precision"]

    def gain(knocked_out: object) -> float:
        kept = np.union1d(np.flatnonzero(~data.samples.steady), [rows[gene][0] for gene in knocked_out])
        return precision(grnkit.infer(data.take(kept), seed=seed, workers=1)) - precision(early)

    random = np.random.default_rng([seed, *name.encode()])
    return {
        "precision from series": precision(early),
        "suggested": gain(grnkit.suggest(early, SUGGESTED, data=series)["regulator"]),
        "random": np.mean(
            [gain(random.choice(data.genes, SUGGESTED, replace=False)) for _ in range(RANDOM_TRIES)]
        ),
    }


def suggest() -> None:
    import matplotlib.pyplot as plt

    # One seed alone moves a network's precision by as much as ten knockouts do.
    by_seed = {name: pd.DataFrame([gains(name, seed) for seed in range(SEEDS)]) for name in NETWORKS}
    table = pd.DataFrame({name: runs.mean() for name, runs in by_seed.items()})
    show(table)
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "grnkit"})
    axes = table.T[["suggested", "random"]].plot.bar(figsize=(6.5, 2.4), color=["#2166ac", "#999999"], rot=0)
    axes.set(ylabel="Gain in average precision")
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.savefig(PLOT, bbox_inches="tight", metadata={"Date": None})


def rewired(model: HillKinetics, random: np.random.Generator) -> tuple[HillKinetics, int]:
    """Give one regulator of three targets or more as many other targets instead."""
    genes = len(model.used)
    degrees = np.bincount(model.regulators[model.used], minlength=genes)
    regulator = random.choice(np.flatnonzero(degrees >= 3))
    its_edges = model.used & (model.regulators == regulator)
    others = np.flatnonzero(~its_edges.any(axis=1) & (np.arange(genes) != regulator))
    used = np.c_[
        model.used & ~its_edges, np.isin(range(genes), random.permutation(others)[: degrees[regulator]])
    ]
    slots = {
        name: np.c_[getattr(model, name), getattr(model, name)[:, 0]]
        for name in ("signs", "threshold", "steepness")
    }
    slots |= {"regulators": np.c_[model.regulators, np.full(genes, regulator)], "used": used}
    used_first = np.argsort(~used, axis=1, kind="stable")
    return attrs.evolve(
        model, **{name: np.take_along_axis(s, used_first, 1) for name, s in slots.items()}
    ), regulator


def comparisons(seed: int) -> dict[str, float]:
    """Odd seeds have knockouts and six series; even ones have ten series alone."""
    random = np.random.default_rng(seed)
    model = HillKinetics.draw(20, 10, 1.8, random)
    other, regulator = rewired(model, random)
    design, data = {} if seed % 2 else {"series": 10, "knockouts": 0, "knockdowns": 0}, []
    for number, kinetics in enumerate((model, model, other)):
        with mock.patch.object(HillKinetics, "draw", return_value=kinetics):
            data.append(grnkit.simulate(seed=3 * seed + number, **design).data)
    networks = [grnkit.infer(one, workers=1).take(one.genes, one.genes) for one in data]
    same, different = (grnkit.compare(networks[0], networks[at], data=(data[0], data[at])) for at in (1, 2))
    first = different.regulators.iloc[0]
    return {
        "one network: gained or lost": same.counts["gained"] + same.counts["lost"],
        "one network: changed": same.counts["changed"],
        "one network: drivers": (same.regulators["activity"] != "").sum(),
        "rewired: changed": different.counts["changed"],
        "rewired: regulator first": first["regulator"] == f"G{regulator + 1}",
    }


def compare() -> None:
    table = pd.DataFrame([comparisons(seed) for seed in range(100, 100 + PAIRS)], dtype=float)
    print(table.agg(["mean", "min", "max"]).T.to_string())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (predict, suggest, compare)}
    for name in sys.argv[2:] or parts:
        parts[name]()
