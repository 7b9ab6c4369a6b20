"""Measure `default` with a prior, for docs/benchmarks/priors.md.

python benchmarks/priors.py DATA hidden | imperfect | motifs | small | growth
python benchmarks/priors.py DATA speed PYTHON_WITH_INFERELATOR

The method was tuned on bsubtilis, ecoli_precise, yeast_deletions and yeast_stress.
"""

import sys
import time
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs
import numpy as np
import pandas as pd
from measuring import GRNKIT, measure, report
from scipy import sparse
from sklearn.metrics import average_precision_score, roc_auc_score

import grnkit
from grnkit.api.preparation import prepare
from grnkit.core import NOT_IN_KEY, Dataset, EdgeList, Method, Network, Run, positions
from grnkit.plugins.methods.false_discovery import FalseDiscovery
from grnkit.plugins.methods.prior_knowledge.known_edges import KnownEdges
from grnkit.plugins.methods.prior_knowledge.regulons import Regulons

DATA = Path(sys.argv[1])
SEEDS = 0, 1, 2


@attrs.frozen(eq=False)
class Finished(Method):
    """Priors act after the rest of `default`, so one run of that serves them all."""

    network: Network = attrs.field(metadata=NOT_IN_KEY)

    def infer(self, data, run):
        return self.network


def with_priors(alone, data, *priors):
    method = FalseDiscovery(method=KnownEdges(method=Regulons(method=Finished(alone))))
    return Run().network(method, attrs.evolve(data, priors=priors))


class Case:
    """A data set with its gold standard. Arrays are regulators x genes."""

    def __init__(self, folder, gold=None):
        data = grnkit.read(DATA / folder)
        self.data, self.alone = prepare(data, grnkit.recipe("default")), grnkit.infer(data, workers=1)
        self.genes = self.alone.targets
        self.regulators = [name for name in self.alone.regulators if name not in self.alone.stimuli]
        self.candidates = self.alone.candidates[: len(self.regulators)]
        table = pd.read_csv(DATA / (gold or f"{folder}/gold.tsv"), sep="\t", header=None, na_filter=False)
        self.gold = self.matrix(table[table[2] != 0]) > 0

    def matrix(self, table, weights=1.0):
        edges = EdgeList.build(table.iloc[:, 0], table.iloc[:, 1], weights)
        return edges.matrix(self.regulators, self.genes).toarray() * self.candidates

    def infer(self, prior):
        rows, columns = np.nonzero(prior)
        names = [self.regulators[row] for row in rows], [self.genes[column] for column in columns]
        return with_priors(self.alone, self.data, EdgeList.build(*names, prior[rows, columns]))

    def precision(self, scores, among=None):
        among = self.candidates if among is None else among
        scores = scores.scores[: len(self.regulators)] if isinstance(scores, Network) else scores
        return average_precision_score(self.gold[among], scores[among])

    def hidden_genes(self, seed):
        """Half of the genes, in runs of 25 by name, so that most operons fall on one side."""
        run = positions(self.genes, sorted(self.genes)) // 25
        return (np.random.default_rng(seed).random(run.max() + 1) < 0.5)[run]

    def some_edges(self, seed, share, noise):
        """Return this share of the true edges, and ``noise`` times as many random pairs."""
        random = np.random.default_rng(seed)
        true = self.gold & (random.random(self.gold.shape) < share)
        return true, (random.random(true.shape) < noise * true.mean()) & self.candidates


def hidden():
    for name in [
        "bsubtilis",
        "ecoli_precise",
        "ecoli",
        "yeast_deletions",
        "yeast_stress",
        "bsubtilis_germination",
    ]:
        case = Case(f"real/{name}")
        for seed in SEEDS:
            is_hidden = case.hidden_genes(seed)
            prior = case.gold & ~is_hidden
            among, network = is_hidden & prior.any(axis=1)[:, None] & case.candidates, case.infer(prior)
            areas = [
                roc_auc_score(truth[judged], scores[judged])
                for truth, scores, judged in zip(case.gold, network.scores, among, strict=False)
                if truth[judged].sum() >= 5
            ]
            sizes = np.broadcast_to(prior.sum(axis=1, keepdims=True), prior.shape)
            selected = case.gold[network.selected[: len(prior)] & is_hidden]
            report(
                f"{name}, seed {seed}",
                f"AP {case.precision(network, among):.3f}, AUROC {np.mean(areas):.3f},"
                f" self-check {network.facts['self_check']['average_precision']:.3f},"
                f" no prior {case.precision(case.alone, among):.3f}, size {case.precision(sizes, among):.3f},"
                f" {selected.sum()} of {len(selected)} selected are true",
            )


def compared(case, prior):
    network = case.infer(prior)
    return case.precision(network), case.precision(case.alone), case.precision(prior), network


def imperfect():
    case = Case("real/bsubtilis")
    for seed in SEEDS:
        true, false = case.some_edges(seed, 0.5, 5)
        rows, columns = np.nonzero(true)
        shuffled = np.zeros_like(true)
        shuffled[rows, np.random.default_rng(seed).permutation(columns)] = True
        tiny = case.some_edges(seed, 0.02, 0)[0]
        for title, prior in {"noisy": true | false, "shuffled": shuffled, "tiny": tiny}.items():
            *figures, network = compared(case, prior)
            text = "AP {:.3f}, no prior {:.3f}, prior alone {:.3f}".format(*figures)
            report(f"{title}, seed {seed}", f"{text}, borne out: {network.facts['self_check']['borne_out']}")


def motifs():
    genome = DATA / "yeast_genome"
    yeast = grnkit.prior(
        genome=genome / "genome.fa.gz", annotation=genome / "genes.gff3.gz", motifs=genome / "motifs.jaspar"
    )
    plant = pd.read_csv(DATA / "real/arabidopsis/motif_hits.tsv", sep="\t", header=None)
    for name, table, weights in ("yeast_stress", yeast, yeast.weight), ("arabidopsis", plant, plant[2]):
        case = Case(f"real/{name}")
        prior = case.matrix(table, weights)
        network = case.infer(prior)
        among = (case.gold.any(axis=1) & prior.any(axis=1))[:, None] & case.candidates
        figures = (case.precision(scores, among) for scores in (network, case.alone, prior))
        text = "AP {:.3f}, no prior {:.3f}, prior alone {:.3f}".format(*figures)
        report(name, f"{text}, {network.selected.sum()} selected")


def small():
    dream = [(f"dream4/size100_{number}", f"dream4/gold/size100_{number}.tsv") for number in (3, 4)]
    for title, sets in [
        ("DREAM4 size 100", dream),
        ("DREAM4 multifactorial", [("dream4/multifactorial_3", "dream4/gold/multifactorial_3.tsv")]),
        *((name, [(name,)]) for name in ("simulators/sergio", "simulators/harissa20", "real/thp1")),
    ]:
        figures = []
        for case in (Case(*files) for files in sets):
            for seed in SEEDS:
                true, false = case.some_edges(seed, 0.5, 1)
                wrong = [case.precision(case.infer(prior)) for prior in (true | false, false)]
                figures.append([*compared(case, true)[:3], *wrong])
        text = "half {:.3f}, no prior {:.3f}, prior alone {:.3f}, half wrong {:.3f}, random {:.3f}"
        report(title, text.format(*np.mean(figures, axis=0)))


def growth():
    """20,000 genes, 1,600 regulators and 300 samples. The first 40,000 listed edges are real."""
    random, genes = np.random.default_rng(0), np.array([f"G{number}" for number in range(20_000)])
    rows, columns = random.integers([[1600], [20_000]], size=(2, 1_000_000))
    effects = sparse.csr_array((np.ones(40_000), (rows[:40_000], columns[:40_000])), (1600, 20_000))
    values = random.normal(size=(300, 1600)) @ effects + random.normal(size=(300, 20_000))
    data = Dataset.build(values, genes.tolist(), regulators=genes[:1600].tolist())
    scores = np.full((1600, 20_000), 0.002, np.float32)
    alone = Network(regulators=data.regulators, targets=data.targets, scores=scores, meaning="probability")
    for edges in 100_000, 1_000_000:
        weights = random.random(edges) + (np.arange(edges) < 40_000)
        prior = EdgeList.build(genes[rows[:edges]].tolist(), genes[columns[:edges]].tolist(), weights)
        tracemalloc.start()
        started = time.process_time()
        with_priors(alone, data, prior)
        seconds, peak = time.process_time() - started, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        report(f"{edges:,} edges", f"{seconds:.0f} CPU s, {peak / 1e9:.2f} GB")


def speed():
    case, folder = Case("real/bsubtilis"), DATA.resolve() / "real/bsubtilis"
    prior = pd.DataFrame((case.gold & ~case.hidden_genes(0)).T * 1, case.genes, case.regulators)
    with TemporaryDirectory() as temporary:
        matrix = Path(temporary, "prior.tsv")
        prior.rename_axis("target").to_csv(matrix, sep="\t")
        ours = measure(*GRNKIT, "run", "--data", folder, "--prior", matrix, "--workers=1", f"-o{temporary}/a")
        script = Path(__file__).with_name("priors_inferelator.py")
        theirs = measure(sys.argv[3], script, folder, matrix, f"{temporary}/b")
    total = float(theirs.output.split()[-1])
    report("default", ours)
    report("Inferelator", f"{total:.0f} CPU s ({theirs.cpu:.0f} measured), {total / ours.cpu:.0f} times ours")


if __name__ == "__main__":
    {task.__name__: task for task in (hidden, imperfect, motifs, small, growth, speed)}[sys.argv[2]]()
