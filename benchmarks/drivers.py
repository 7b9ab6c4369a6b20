"""Regulator activity and drivers, beside decoupler's univariate linear model (ULM).

python benchmarks/drivers.py DATA_FOLDER [activity] [textbook] [false_calls] [knockouts] [speed]
"""

import sys
import time
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import anndata
import attrs
import decoupler
import numpy as np
import pandas as pd
from measuring import GRNKIT, measure, report
from scipy import sparse

import grnkit
from grnkit.analysis.contrasts import contrasts
from grnkit.analysis.expression import expression_of, log_values
from grnkit.analysis.linear_models import LinearModel
from grnkit.core import Dataset, EdgeList, Samples
from grnkit.evaluation.simulators.hill_kinetics import HillKinetics

DATA = Path(sys.argv[1])
COLLECTRI, DOROTHEA = (DATA / "priors" / f"{name}_human.tsv.gz" for name in ("collectri", "dorothea"))
PLOT = Path(__file__).parents[1] / "docs" / "images" / "drivers.svg"
STRESSES = {
    "aa_starvation": ["GCN4"],
    "N_depletion": ["GAT1", "GLN3"],
    "sorbitol": ["SKO1", "HOT1"],
    "heat1": ["MSN2", "MSN4"],
    "heat2": ["MSN2", "MSN4"],
    "dtt1": ["HAC1"],
    "dtt2": ["HAC1"],
}


def real(name: str, prior: object) -> Dataset:
    return expression_of(grnkit.read(DATA / "real" / name, prior=prior), None)


def net_of(data: Dataset) -> pd.DataFrame:
    prior, names = data.priors[0], np.array(data.priors[0].genes)
    weights = np.where(prior.signs < 0, -1.0, 1.0) * prior.weights
    return pd.DataFrame(
        {"source": names[prior.regulators], "target": names[prior.targets], "weight": weights}
    )


def ulm(profiles: pd.DataFrame, data: Dataset) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return decoupler's scores and adjusted p-values, as regulators x profiles."""
    scores, rates = decoupler.mt.ulm(profiles, net_of(data), tmin=5, empty=False)
    return scores.T, rates.T


def ulm_drivers(data: Dataset, between: tuple[str, str] | None) -> pd.DataFrame:
    """Run the ULM on moderated t-values, or without replicates on fold changes."""
    changes = {}
    for contrast in contrasts(data, between):
        model = LinearModel.of(contrast, data.samples)
        genes = model.estimates(model.units(log_values(data)))
        changes[contrast.name] = genes.changes.mean(axis=0) / (
            genes.errors if "replicates" in model.noise_from else 1
        )
    scores, rates = ulm(pd.DataFrame(changes, data.targets).T, data)
    table = pd.DataFrame({"score": scores.abs().stack(), "fdr": rates.stack()})
    return table.rename_axis(["regulator", "contrast"]).reset_index().sort_values("score", ascending=False)


METHODS = {"grnkit": grnkit.drivers, "decoupler": ulm_drivers}


def mean_rank(activities: pd.DataFrame, perturbed: pd.Series) -> float:
    """0 is first and 0.5 is chance."""
    ranks = (activities.abs().rank(ascending=False) - 1) / (len(activities) - 1)
    return np.mean([ranks.at[gene, sample] for sample, gene in perturbed.items() if gene in ranks.index])


def activity() -> None:
    """Find the perturbed regulator in its own sample, with no regulator's RNA and no sample sheet."""
    ranks = {}
    for name, priors in {
        "ecoli_precise": [DATA / "real" / "ecoli_precise" / file for file in ("gold_signed.tsv", "gold.tsv")],
        "yeast_deletions": DATA / "real" / "yeast_deletions" / "gold.tsv",
        "perturbations_human": COLLECTRI,
    }.items():
        data = real(name, priors)
        if len(data.priors) > 1:  # the signed list, and the edges that it lacks
            data = attrs.evolve(data, priors=(_joined(*data.priors),))
        samples = data.samples
        perturbed = pd.Series(
            {samples.names[row]: gene for gene, rows in samples.perturbed().items() for row in rows}
        )
        hidden = set(perturbed) if "human" in name else set(data.regulators)
        data = attrs.evolve(data.with_genes(set(data.genes) - hidden), samples=Samples.build(samples.names))
        data = attrs.evolve(data, regulators=data.genes)
        values = data.to_frame()
        found = {"grnkit": grnkit.activity(data), "decoupler": ulm(values - values.median(), data)[0]}
        random = np.random.default_rng(0)
        shuffles = [perturbed.set_axis(random.permutation(perturbed.index)) for _ in range(10)]
        for method, activities in found.items():
            ranks[name, method] = mean_rank(activities, perturbed)
            shuffled = np.mean([mean_rank(activities, shuffle) for shuffle in shuffles])
            report(f"{name}, {method}: mean rank", f"{ranks[name, method]:.3f} (shuffled {shuffled:.3f})")
    plot(pd.Series(ranks).unstack()[list(METHODS)])


def _joined(*priors: EdgeList) -> EdgeList:
    ends = ([p.genes[at] for p in priors for at in getattr(p, end)] for end in ("regulators", "targets"))
    return EdgeList.build(*ends, signs=np.concatenate([prior.signs for prior in priors]))


def plot(ranks: pd.DataFrame) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "grnkit"})
    axes = ranks.plot.barh(figsize=(6.5, 2.4), color=["#2166ac", "#999999"], xlim=(0, 0.62), width=0.75)
    axes.axvline(0.5, color="black", linestyle=":", linewidth=1)
    axes.set(xlabel="Mean rank of the perturbed regulator (0 is first, 0.5 is chance)")
    axes.invert_yaxis()
    axes.legend(frameon=False, loc="upper right", fontsize=8, handlelength=1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.savefig(PLOT, bbox_inches="tight", metadata={"Date": None})


def place(table: pd.DataFrame, wanted: list[str]) -> str:
    ranks = np.flatnonzero(table["regulator"].isin(wanted)) + 1
    return f"rank {ranks[0] if len(ranks) else '-'} of {len(table)}, {(table['fdr'] <= 0.1).sum()} calls"


def textbook() -> None:
    for prior in COLLECTRI, DOROTHEA:
        for name, between, driver in ("airway", None, "NR3C1"), ("estrogen", ("0", "3"), "ESR1"):
            data = real(name, prior)
            for method, find in METHODS.items():
                report(f"{driver}, {prior.name}, {method}", place(find(data, between), [driver]))
    genome = DATA / "yeast_genome"
    with TemporaryDirectory() as scratch:
        files = "--genome", genome / "genome.fa.gz", "--annotation", genome / "genes.gff3.gz"
        measure(
            *GRNKIT,
            "prior",
            *files,
            "--motifs",
            genome / "motifs.jaspar",
            "-o",
            prior := f"{scratch}/prior.tsv",
        )
        data, edges = real("yeast_stress", prior), pd.read_csv(prior, sep="\t")
    symbols = dict(zip(edges["regulator"], edges["regulator_symbol"], strict=True))
    for method, find in METHODS.items():
        table = find(data, None)
        table["regulator"] = table["regulator"].map(symbols)
        for course, wanted in [*STRESSES.items(), ("heat1", ["HSF1"])]:
            report(
                f"{course}, {'/'.join(wanted)}, {method}",
                place(table[table["contrast"] == f"{course} over time"], wanted),
            )


def relabelled(data: Dataset, rows: np.ndarray, second: np.ndarray) -> Dataset:
    """Return these samples as two conditions, a and b, at their own times if those differ."""
    part = data.take(rows)
    times = part.samples.time if len(set(np.nan_to_num(part.samples.time))) > 1 else np.nan
    conditions = np.where(second, "b", "a")
    series = [f"{condition}{donor}" for condition, donor in zip(conditions, part.samples.donor, strict=True)]
    return attrs.evolve(
        part, samples=Samples.build(part.samples.names, condition=conditions, series=series, time=times)
    )


def replicate_splits(data: Dataset) -> Iterator[Dataset]:
    """Split the replicates of each state into halves in every way, and then whole replicates of a course."""
    for group in np.unique(data.samples.replicate_group):
        rows = np.flatnonzero(data.samples.replicate_group == group)
        for chosen in combinations(rows[1:] if len(rows) % 2 == 0 else rows, len(rows) // 2):
            yield relabelled(data, rows, np.isin(rows, chosen))
    for rows in data.samples.courses.values():
        donors = np.array(data.samples.donor)[rows]
        for donor in np.unique(donors):
            yield relabelled(data, rows, donors == donor)


def shuffled_regulons(data: Dataset, seed: int) -> Dataset:
    """Even seeds deal the targets out again, which keeps how often each gene is listed; odd ones rename."""
    net, random = net_of(data), np.random.default_rng(seed)
    renamed = dict(zip(data.genes, random.permutation(data.genes), strict=True))
    targets = (
        [renamed.get(gene, gene) for gene in net["target"]] if seed % 2 else random.permutation(net["target"])
    )
    return attrs.evolve(data, priors=(EdgeList.build(net["source"], targets, 1.0, np.sign(net["weight"])),))


def unrelated_genes(like: Dataset, seed: int) -> Dataset:
    """Each gene gets its own noise, and every other seed also its own response."""
    random, group = np.random.default_rng(seed), like.samples.replicate_group
    spread = random.lognormal(-1.5, 0.5, len(like.genes))
    responses = random.standard_t(3, (group.max() + 1, len(spread))) * (seed % 2) / 3
    return attrs.evolve(like, values=8 + responses[group] + spread * random.normal(size=like.values.shape))


def false_calls() -> None:
    human = [real("airway", COLLECTRI), real("estrogen", COLLECTRI)]
    plants = real("arabidopsis", DATA / "real" / "arabidopsis" / "motif_hits.tsv")
    nulls = {
        "human replicates split": [(split, ("a", "b")) for data in human for split in replicate_splits(data)],
        "plant replicates split": [(split, ("a", "b")) for split in replicate_splits(plants)],
        "shuffled regulons": [(shuffled_regulons(data, seed), None) for data in human for seed in range(20)],
        "unrelated genes": [(unrelated_genes(data, seed), None) for data in human for seed in range(20)],
    }
    for name, runs in nulls.items():
        for method, find in METHODS.items():
            calls = np.array([(find(data, between)["fdr"] <= 0.1).sum() for data, between in runs])
            report(
                f"{name}, {method}",
                f"calls in {(calls > 0).sum()} of {len(runs)} runs, at most {calls.max()}",
            )


def simulated_knockout(seed: int, *, signed: bool) -> tuple[Dataset, str]:
    """A wild type and a knockout, at 6 times x 3 replicates after one stimulus, without the deleted RNA.

    Half of the prior's edges are false. With an odd seed, it also lacks half of the true ones.
    """
    random = np.random.default_rng(seed)
    genes, regulators = [(300, 20), (150, 10), (600, 30)][seed % 3]
    model, ones = HillKinetics.draw(genes, regulators, 1.8, random), np.ones(genes)
    sources, sinks, signs = model.regulators[model.used], np.nonzero(model.used)[0], model.signs[model.used]
    wild_type = model.advance(np.full((2, 1, genes), 0.5), 1500, ones, 0 * ones, 0, random)
    deleted = random.choice(
        [r for r in model.may_regulate if (sources == r).sum() >= 10 and wild_type[0, 0, r] > 0.3]
    )
    dose = np.ones((6, genes))
    dose[3:, deleted] = 0
    states = [model.advance(np.repeat(wild_type, 6, axis=1), 800, dose, 0 * ones, 0.05, random)]
    push = (random.random(genes) < 0.3) * random.choice([-1, 1], genes) * random.uniform(0.3, 0.7, genes)
    for _ in range(5):
        states.append(model.advance(states[-1], 40, dose, push, 0.05, random))
    values = np.vstack([state[0] for state in states])
    values = np.maximum(
        values * random.lognormal(0, 0.1, values.shape) + random.normal(0, 0.01, values.shape), 0
    )

    known = random.random(len(sources)) < (0.5 if seed % 2 else 1)
    names = np.array([f"G{number + 1}" for number in range(genes)])
    prior = EdgeList.build(
        names[np.tile(sources[known], 2)].tolist(),
        names[np.r_[sinks[known], random.integers(0, genes, known.sum())]].tolist(),
        signs=np.r_[signs[known], random.choice([-1, 1], known.sum())] * signed,
    )
    series = [f"{strain}_{replicate}" for strain in ("wt", "mutant") for replicate in range(3)] * 6
    conditions = [name.partition("_")[0] for name in series]
    samples = Samples.build(
        map(str, range(36)), time=np.repeat(np.arange(6) * 40, 6), condition=conditions, series=series
    )
    data = Dataset.build(
        np.delete(values, deleted, axis=1), np.delete(names, deleted).tolist(), samples, priors=(prior,)
    )
    return data, names[deleted]


def knockouts() -> None:
    for signed in True, False:
        runs = [simulated_knockout(seed, signed=signed) for seed in range(100, 160)]
        for method, find in METHODS.items():
            first = np.mean(
                [find(data, ("wt", "mutant"))["regulator"].iloc[0] == gene for data, gene in runs]
            )
            report(
                f"simulated knockout, {'signed' if signed else 'unsigned'} prior, {method}",
                f"first in {first:.0%}",
            )


def speed() -> None:
    """10,000 cells x 20,000 genes, a tenth of them non-zero, with CollecTRI."""
    random, net = np.random.default_rng(0), net_of(real("airway", COLLECTRI))
    listed = list(dict.fromkeys([*net["target"], *net["source"]]))
    genes = random.permutation(listed + [f"other{number}" for number in range(20_000 - len(listed))])
    values = sparse.random_array((10_000, 20_000), density=0.1, format="csr", dtype=np.float32, rng=random)
    cells = anndata.AnnData(sparse.csr_matrix(values * 3), var=pd.DataFrame(index=genes))
    prior = net.set_axis(["regulator", "target", "sign"], axis=1)
    seconds = {}
    for method, run in {
        "grnkit, from the AnnData": lambda: grnkit.activity(grnkit.read(cells, prior=prior, values="log")),
        "decoupler": lambda: decoupler.mt.ulm(cells.copy(), net, tmin=5),
    }.items():
        started = time.process_time()
        run()
        seconds[method] = time.process_time() - started
        report(f"activity, {method}", f"{seconds[method]:.1f} CPU s")
    report(
        "activity, times decoupler's speed",
        f"{seconds['decoupler'] / seconds['grnkit, from the AnnData']:.1f}",
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (activity, textbook, false_calls, knockouts, speed)}
    for name in sys.argv[2:] or parts:
        parts[name]()
