"""Small experiments whose drivers are known."""

import numpy as np

from grnkit.core import Dataset, EdgeList, Samples

GENES = [f"g{number}" for number in range(400)]


def regulon(number, size=20):
    return GENES[number * size : (number + 1) * size]


def prior(signs=(1, 1, 1, -1), extra=None):
    """Ten regulators with no RNA, each with twenty targets of its own."""
    targets = {f"R{number}": regulon(number) for number in range(10)} | (extra or {})
    return EdgeList.build(
        [name for name, genes in targets.items() for _ in genes],
        [gene for genes in targets.values() for gene in genes],
        signs=np.concatenate([np.resize(signs, len(genes)) for genes in targets.values()]),
    )


def experiment(activities, samples, seed=0, noise=0.2, edges=None):
    """Return log expression in which each named regulator has this activity in each sample."""
    random = np.random.default_rng(seed)
    values = random.uniform(4, 12, len(GENES)) + random.normal(0, noise, (len(samples), len(GENES)))
    for name, activity in activities.items():
        first = 20 * int(name[1:])
        values[:, first : first + 20] += np.outer(activity, np.resize([1, 1, 1, -1], 20))
    return Dataset.build(values, GENES, samples, priors=(edges or prior(),), scale="log", log_base=2.0)


def design(conditions, **columns):
    return Samples.build([f"s{row}" for row in range(len(conditions))], condition=conditions, **columns)


TWO_GROUPS = design(["control"] * 3 + ["drug"] * 3)
TREATED = np.repeat([0.0, 1.0], 3)
