"""Speed and memory of the discrete recipes.

python benchmarks/discrete.py            midni against the thesis's way of computing it
python benchmarks/discrete.py RECIPE     one recipe on 20,000 targets x 1,500 regulators x 15 points
"""

import resource
import sys
import time
from collections import defaultdict

import numpy as np
from sklearn.metrics import mutual_info_score

import grnkit
from grnkit.core import Dataset, Samples


def consistency(levels, target, inputs):
    following = defaultdict(list)
    for pattern, level in zip(levels[:-1, inputs].tolist(), levels[1:, target].tolist(), strict=True):
        following[tuple(pattern)].append(level)
    return sum(len(outcomes) for outcomes in following.values() if len(set(outcomes)) == 1) / (
        len(levels) - 1
    )


def plain_midni(levels, target, cap=8):
    """MIFS and SWAP on scikit-learn's mutual information, with no score computed twice."""
    if len(set(levels[1:, target])) == 1:
        return set()
    others = [gene for gene in range(levels.shape[1]) if gene != target]
    relevance = {gene: mutual_info_score(levels[:-1, gene], levels[1:, target]) for gene in others}
    ranked = sorted(others, key=lambda gene: -round(relevance[gene], 11))
    merit, picks, best, most = dict(relevance), [], [], -1
    while len(picks) < cap and merit and most < 1:
        for gene in merit if picks else ():
            merit[gene] -= mutual_info_score(levels[:, gene], levels[:, picks[-1]])
        picks.append(max(merit, key=lambda gene: round(merit[gene], 9)))
        del merit[picks[-1]]
        chosen = [gene for gene in ranked if gene in picks]
        current = consistency(levels, target, chosen)
        for place in range(len(chosen)):
            for rival in [gene for gene in ranked if gene not in chosen] if current < 1 else ():
                trial = [*chosen[:place], rival, *chosen[place + 1 :]]
                if (score := consistency(levels, target, trial)) > current:
                    chosen, current = trial, score
        if current > most:
            best, most = chosen, current
    return set(best)


def timed(function, *args, **options):
    started = time.process_time()
    return function(*args, **options), time.process_time() - started


def against_plain(genes=200, sample=20):
    data = grnkit.simulate("ternary", genes=genes, seed=11).data
    grnkit.infer(grnkit.simulate("ternary", genes=10).data, "midni", workers=1)  # loads the kernels
    network, ours = timed(grnkit.infer, data, "midni", workers=1)
    levels, targets = data.values.astype(int), range(0, genes, genes // sample)
    plain, seconds = timed(lambda: [plain_midni(levels, target) for target in targets])
    same = sum(set(np.flatnonzero(network.selected[:, t])) == s for t, s in zip(targets, plain, strict=True))
    theirs = seconds * genes / sample
    print(f"midni, {genes} genes: {ours:.2f} s; plain version {theirs:.0f} s; ratio {theirs / ours:.0f}")
    print(f"The same regulators for {same} of {sample} targets.")


def whole_genome(recipe, targets=20_000, regulators=1500, points=15):
    values = np.exp(np.random.default_rng(0).normal(0, 0.3, (points, targets)).cumsum(axis=0))
    genes, samples = (
        [f"G{n}" for n in range(targets)],
        Samples.build(map(str, range(points)), time=range(points)),
    )
    data = Dataset.build(values, genes, samples, regulators=genes[:regulators])
    _, seconds = timed(grnkit.infer, data, recipe, workers=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{recipe}, {targets:,} x {regulators:,} x {points}: {seconds:.0f} s, {peak:.2f} GB")


if __name__ == "__main__":
    whole_genome(sys.argv[1]) if sys.argv[1:] else against_plain()
