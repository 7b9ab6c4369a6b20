"""Accuracy and calibration of `default`, and what each of its parts contributes.

python benchmarks/default_recipe.py DATA [PART ...]

DATA holds dream3, dream4, gnw, simulators, real and beeline. PART is simulated, cells, real, confounded,
modules or parts. With simulated, cells and real together, it also draws docs/images/calibration.svg.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from measuring import report
from scipy.ndimage import gaussian_filter1d
from sklearn.metrics import average_precision_score

import grnkit
from grnkit.core import Dataset
from grnkit.evaluation.builtin import Confounded
from grnkit.evaluation.candidates import find_candidates
from grnkit.io.edges.reading import read_gold

DATA = Path(sys.argv[1])
DREAM4 = [f"dream4/size100_{n}" for n in range(1, 6)]
GNW = [f"gnw/0{n}" for n in range(1, 5)]
GENOMES = (
    "bsubtilis bsubtilis_germination ecoli_precise yeast_deletions yeast_stress ecoli arabidopsis th17 mesc"
)
GOLD_FILES = ("gold_signed.tsv", "gold.tsv", "GroundTruthNetwork.csv", "refNetwork.csv")
BINS = [0, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 1]
CURVES = {}


def gold_of(name, data, signed=False):
    folder = DATA / name
    beside = [folder.parent / "gold" / f"{folder.name}{end}.tsv" for end in ("_signed", "")]
    inside = [folder / file for file in GOLD_FILES[0 if signed else 1 :]]
    return read_gold(next(path for path in beside + inside if path.exists()), data.genes)


def judged(network, gold, among="all"):
    """Return score, truth, selected, and agreement with the gold's sign (0 if unknown), of each candidate."""
    found = find_candidates(network, gold, among)
    columns = network.scores, found.truth, network.selected, network.signs * found.signs
    return np.array([values[found.mask] for values in columns])


def tables(names, only=None, seeds=1, among="all", settings=None):
    for name in names:
        data = grnkit.read(DATA / name, only=only)
        for seed in range(seeds):
            yield judged(
                grnkit.infer(data, seed=seed, settings=settings, workers=1), gold_of(name, data), among
            )


def precision(table):
    return average_precision_score(table[1], table[0])


def selection(table):
    _, true, selected, agrees = table
    hits = selected * true > 0
    signs = agrees[hits & (agrees != 0)]
    text = f"{hits.sum()} true of {selected.sum():.0f} selected, recall {hits.sum() / true.sum():.2f}"
    return text + (f", {(signs > 0).sum()} of {len(signs)} signs right" if len(signs) else "")


def summary(title, found):
    found = list(found)
    figures = [precision(table) for table in found]
    report(title, f"{np.mean(figures):.3f} {np.round(figures, 3)}; {selection(np.hstack(found))}")
    return found


def calibration(title, found):
    scores, true = np.hstack(found)[:2]
    place = np.digitize(scores, BINS[1:-1])
    CURVES[title] = []
    for number in np.unique(place):
        inside = place == number
        stated, observed = scores[inside].mean(), true[inside].mean()
        CURVES[title].append((stated, observed))
        report(f"  {BINS[number]} to {BINS[number + 1]}", f"{stated:.3f} {observed:.3f} ({inside.sum():,})")


def simulated():
    calibration("DREAM4 size 100", summary("DREAM4 size 100", tables(DREAM4)))
    calibration("DREAM4, series only", summary("DREAM4, series only", tables(DREAM4, "series")))
    summary("DREAM4 size 10", tables(f"dream4/size10_{n}" for n in range(1, 6)))
    summary("DREAM4 multifactorial", tables(f"dream4/multifactorial_{n}" for n in range(1, 6)))
    summary("DREAM3", tables(f"dream3/{n}" for n in ("Ecoli1", "Ecoli2", "Yeast1", "Yeast2", "Yeast3")))
    summary("GeneNetWeaver 500", tables(["gnw/size500"]))


def cells():
    names = [f"boolode_{model}" for model in ("hsc", "li", "bf", "cy")] + ["harissa20"]
    found = [summary(name, tables([f"simulators/{name}"], seeds=5)) for name in names]
    calibration("Simulated cells", [seeds[0] for seeds in found])
    for name in ("sergio", "syntren"):
        summary(name, tables([f"simulators/{name}"]))


def real():
    found = {}
    for name in [*(f"real/{n}" for n in f"{GENOMES} irma sos thp1".split()), "beeline/GSD", "beeline/mCAD"]:
        data = grnkit.read(DATA / name)
        network = grnkit.infer(data, workers=1)
        table = found[name] = judged(network, gold_of(name, data), "gold-targets")
        report(name, f"{precision(table):.3f}, chance {table[1].mean():.3f}; {selection(table)}")
        if name == "real/ecoli_precise":
            report("  signed", selection(judged(network, gold_of(name, data, signed=True), "gold-targets")))
    genomes = [found[f"real/{name}"] for name in GENOMES.split()]
    gain = np.exp(np.mean([np.log(precision(table) / table[1].mean()) for table in genomes]))
    report("Genomes", f"{gain:.2f} times chance; {selection(np.hstack(genomes))}")
    calibration("Real data", genomes)


def confounded():
    for genes, regulators in ((20, 20), (100, 20), (1000, 100)):
        cases = Confounded(genes=genes, regulators=regulators).cases()
        report(f"{genes} genes", [int(grnkit.infer(case.data, workers=1).selected.sum()) for case in cases])


def modules():
    data, random = grnkit.read(DATA / DREAM4[0], only="series"), np.random.default_rng(0)
    causes = gaussian_filter1d(random.normal(size=(len(data.samples), 8)), 1, axis=0)
    modules = (causes / causes.std())[:, np.arange(100) % 8] + random.normal(0, 0.5, (len(causes), 100))
    genes = [*data.genes, *(f"M{number}" for number in range(100))]
    wider = Dataset.build(
        np.c_[data.values, 0.5 + 0.08 * modules], genes, data.samples, regulators=genes[:120]
    )
    network = grnkit.infer(wider, workers=1)
    true = judged(network, gold_of(DREAM4[0], wider))[1:3].all(axis=0).sum()
    selected = network.selected[~network.is_stimulus].sum()
    report("DREAM4 series beside eight modules", f"{true} true of {selected} selected")


def parts():
    hubs, perturbations = {"use": "hubs"}, {"use": "perturbations"}
    for title, priors in {
        "all parts": [hubs, perturbations],
        "without perturbations": [hubs],
        "without partners": [{**hubs, "partners": 0}, perturbations],
        "without hubs": [perturbations],
    }.items():
        for only in (None, "series"):
            found = tables([*DREAM4[:2], *GNW[:2]], only, settings={"kinetic.priors": priors})
            summary(f"{title}, {only or 'all data'}", found)


def draw():
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(5, 4), layout="constrained")
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for title, points in CURVES.items():
        axes.plot(*np.transpose(points), marker="o", label=title)
    axes.set(xlabel="Stated probability", ylabel="Share in the gold standard")
    axes.legend(frameon=False)
    figure.savefig(Path(__file__).parent.parent / "docs/images/calibration.svg", metadata={"Date": None})


if __name__ == "__main__":
    for part in (simulated, cells, real, confounded, modules, parts):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part()
    if len(CURVES) == 4:
        draw()
