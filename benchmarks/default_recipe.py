"""Accuracy, calibration and speed of `default`, and what each of its parts contributes.

python benchmarks/default_recipe.py DATA [PART ...]

DATA holds dream3, dream4, gnw, real and beeline. PART is simulated, real, parts, nulls, priors or speed.
"""

import sys
import time
from pathlib import Path

import attrs
import numpy as np
from measuring import report, smaller
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

import grnkit
from grnkit.core import Dataset, EdgeList, Method, Network, Registry, Run, Samples, from_table
from grnkit.evaluation.candidates import find_candidates
from grnkit.io.edges.reading import read_gold
from grnkit.plugins.methods.prior_knowledge.known_edges import KnownEdges
from grnkit.plugins.methods.prior_knowledge.regulons import Regulons

DATA = Path(sys.argv[1])
DREAM4 = [f"dream4/size100_{n}" for n in range(1, 6)]
DREAM3 = [f"dream3/{name}" for name in ("Ecoli1", "Yeast1", "Ecoli2", "Yeast2", "Yeast3")]
GNW = [f"gnw/0{n}" for n in range(1, 5)]
REAL = {
    **{f"real/{name}": "gold.tsv" for name in ("bsubtilis", "sos", "ecoli", "irma", "thp1")},
    "beeline/GSD": "GroundTruthNetwork.csv",
    "beeline/mCAD": "refNetwork.csv",
}
BINS = [0, 0.01, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1]


def case(name, only=None):
    data, folder = grnkit.read(DATA / name, only=only), DATA / name
    signed = folder.parent / "gold" / f"{folder.name}_signed.tsv"
    plain = folder / REAL[name] if name in REAL else signed.with_name(f"{folder.name}.tsv")
    return data, read_gold(signed if signed.exists() else plain, data.genes)


def precision(network, gold, among="all"):
    return grnkit.evaluate(network, gold, evaluators=[{"use": "ranking", "among": among}])[
        "average_precision"
    ]


def judged(network, gold, among="all"):
    """Return score, truth, selected, and agreement with the gold's sign (0 if unknown), of each candidate."""
    found = find_candidates(network, gold, among)
    columns = network.scores, found.truth, network.selected, network.signs * found.signs
    return np.array([values[found.mask] for values in columns])


def selection(table):
    _, true, selected, agrees = table
    signs = agrees[(selected * true > 0) & (agrees != 0)]
    false = f"{1 - true[selected > 0].mean():.2f}" if selected.any() else "-"
    right = f", signs {(signs > 0).mean():.3f}" if len(signs) else ""
    return f"{selected.sum():.0f} selected, false {false}, recall {selected[true > 0].mean():.2f}{right}"


def calibration(title, tables):
    scores, true = np.hstack(tables)[:2]
    place = np.digitize(scores, BINS[1:-1])
    for number in np.unique(place):
        inside = place == number
        figures = (
            f"{inside.sum():>9,} edges, mean {scores[inside].mean():.3f}, true {true[inside].mean():.3f}"
        )
        report(f"  {title}, {BINS[number]} to {BINS[number + 1]}", figures)


def simulated():
    for title, names, only in [
        ("DREAM4 size 100", DREAM4, None),
        ("DREAM4 size 100, series", DREAM4, "series"),
        ("DREAM4 size 10", [f"dream4/size10_{n}" for n in range(1, 6)], None),
        ("DREAM4 multifactorial", [f"dream4/multifactorial_{n}" for n in range(1, 6)], None),
        ("DREAM3", DREAM3, None),
        ("gnw 100", GNW, None),
        ("gnw 100, series", GNW, "series"),
        ("gnw 500", ["gnw/size500"], None),
    ]:
        fits = [(grnkit.infer(data, workers=1), gold) for data, gold in (case(name, only) for name in names)]
        figures, tables = [precision(*fit) for fit in fits], [judged(*fit) for fit in fits]
        trust = min(network.target_facts["trust"][0] for network, _ in fits)
        each = f"{np.mean(figures):.3f} {np.round(figures, 3)}"
        report(title, f"{each} {selection(np.hstack(tables))}, least trust {trust:.2f}")
        if names is DREAM4:
            calibration(title, tables)


def real():
    tables = []
    for name in REAL:
        data, gold = case(name)
        network = grnkit.infer(data, workers=1)
        figures, table = (
            {"default": precision(network, gold, "gold-targets")},
            judged(network, gold, "gold-targets"),
        )
        # A forest fits each target on its own, so those that are not scored can be left out.
        scored = {gold.genes[index] for index in gold.targets}
        fewer = attrs.evolve(data, targets=tuple(gene for gene in data.targets if gene in scored))
        for rival in ("genie3", "dyngenie3"):
            settings = smaller(rival, 200 if len(data.genes) > 10 else None)
            figures[rival] = precision(
                grnkit.infer(fewer, rival, settings=settings, workers=1), gold, "gold-targets"
            )
        shown = " ".join(
            f"{recipe} {value:.3f}" for recipe, value in {**figures, "chance": table[1].mean()}.items()
        )
        report(name, f"{shown}, trust {network.target_facts['trust'][0]:.2f}, {selection(table)}")
        tables.append(table)
    calibration("B. subtilis", tables[:1])
    calibration("E. coli", tables[2:3])
    calibration("small sets", [tables[1], *tables[3:]])


def parts():
    hubs, perturbations, registry = {"use": "hubs"}, {"use": "perturbations"}, Registry.load()
    kinetic, straight = {"use": "sparse-effects"}, {"use": "regress", "model": {"use": "integrated-ode"}}
    cases = [[case(name, only) for name in [*DREAM4[:2], *GNW[:2]]] for only in (None, "series")]
    for title, table in {
        "all parts": kinetic,
        "without perturbations": {**kinetic, "priors": [hubs]},
        "without partners": {**kinetic, "priors": [{**hubs, "partners": 0}, perturbations]},
        "without hubs": {**kinetic, "priors": [perturbations]},
        "straight lines, no priors, nothing learned": {**straight, "regressor": {"use": "single-effects"}},
        "coexpression alone": {"use": "coexpression"},
    }.items():
        method = from_table(Method, table, registry)
        means = [
            np.mean([precision(Run().network(method, data), gold) for data, gold in group]) for group in cases
        ]
        report(title, f"all data {means[0]:.3f}, series {means[1]:.3f}")


def unrelated(random, conditions, times, replicates, smooth=False, stimulus="none", declared=True):
    """Return 100 genes that share nothing, except that half may answer a stimulus at their own rates."""
    noise = random.normal(size=(conditions, len(times) + 60, 100))
    wander = gaussian_filter1d(noise, 2.5, axis=1) if smooth else lfilter([1], [1, -0.85], noise, axis=1)
    values = wander[:, 30:-30] / wander.std()
    if stimulus != "none":
        heights = random.choice([-1, 0, 0, 1], 100) * random.uniform(2, 5, 100)
        values[1:] -= heights * np.expm1(-np.outer(times, random.lognormal(-1, 0.7, 100)))
    values = np.repeat(values, replicates, axis=0).reshape(-1, 100)
    series = np.arange(len(values)) // len(times)
    samples = Samples.build(
        map(str, range(len(values))),
        time=np.resize(times, len(values)),
        series=series,
        condition=series // replicates if declared else None,
        stimuli={"drug": series >= replicates} if stimulus == "known" else None,
    )
    return Dataset.build(
        12 + values + random.normal(0, 0.3, values.shape), [f"G{n}" for n in range(100)], samples
    )


def nulls():
    long, short = (10, np.arange(21), 1), (2, np.array([0, 1, 2, 4, 8, 12]), 3)
    for title, design, options in [
        ("10 series x 21 times", long, {}),
        ("the same, smooth", long, {"smooth": True}),
        ("2 conditions x 6 times x 3 replicates", short, {}),
        ("the same, known stimulus", short, {"stimulus": "known"}),
        ("the same, unknown stimulus", short, {"stimulus": "unknown"}),
        (
            "the same, unknown stimulus, replicates not declared",
            short,
            {"stimulus": "unknown", "declared": False},
        ),
    ]:
        sets = (unrelated(np.random.default_rng(seed), *design, **options) for seed in range(4))
        report(title, [int(grnkit.infer(data, workers=1).selected[:100].sum()) for data in sets])


def priors():
    random = np.random.default_rng(0)
    for title, names, only, among in [
        ("DREAM4 size 100", DREAM4, None, "all"),
        ("DREAM4 size 100, series", DREAM4, "series", "all"),
        ("B. subtilis", ["real/bsubtilis"], None, "gold-targets"),
    ]:
        figures = []
        for data, gold in (case(name, only) for name in names):
            alone, genes = grnkit.infer(data, workers=1), np.array(gold.genes)
            true = random.permutation(np.c_[genes[gold.regulators], genes[gold.targets]][gold.weights > 0])
            false = np.c_[random.choice(data.regulators, len(true)), random.choice(data.targets, len(true))]
            lists = np.r_[true[: len(true) // 2], false[: len(true) // 2]], false
            given = (attrs.evolve(data, priors=(EdgeList.build(*pairs.T.tolist()),)) for pairs in lists)
            method = KnownEdges(method=Regulons(method=Finished(alone)))
            networks = [alone, *(Run().network(method, with_prior) for with_prior in given)]
            figures.append([precision(network, gold, among) for network in networks])
        report(title, "no prior {:.3f}, half true {:.3f}, shuffled {:.3f}".format(*np.mean(figures, axis=0)))


@attrs.frozen
class Finished(Method):
    """Priors act after the sampler, so its result can be used again."""

    network: Network

    def infer(self, data, run):
        return self.network


def speed():
    def seconds(data, recipe):
        started = time.process_time()
        grnkit.infer(data, recipe, workers=1)
        return time.process_time() - started

    for recipe in ("default", "dyngenie3"):
        seconds(case("dream4/size10_1")[0], recipe)  # loads the kernels
    for name, step in [(DREAM4[2], 1), ("gnw/size500", 10)]:
        data = case(name)[0]
        ours, theirs = (
            seconds(data, "default"),
            step * seconds(attrs.evolve(data, targets=data.targets[::step]), "dyngenie3"),
        )
        report(name, f"default {ours:.1f} CPU s, dyngenie3 {theirs:.1f}: {ours / theirs:.2f}x")


if __name__ == "__main__":
    for part in (simulated, real, parts, nulls, priors, speed):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part()
