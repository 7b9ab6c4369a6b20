"""Each regulator's activity in each sample, read from its targets.

Expression is modelled as y_gs = sum_r w_rg a_rs + noise, for gene g, sample s and regulator r, where the
weight w_rg is 0 unless g is in the regulon of r. Weights and activities a_rs are fitted in turn, as in
network component analysis (Liao et al. 2003, PNAS 100, 15522).
"""

from typing import Self

import attrs
import numpy as np
import pandas as pd

from grnkit.analysis.expression import expression_of, log_values
from grnkit.analysis.regulons import Regulons, regulons_of
from grnkit.analysis.sources import Source
from grnkit.core import Array, Dataset, Floats, Matrix, counted, dense, spread_out
from grnkit.core.matrices import unit_rows

_MOST_SAMPLES = 500  # that the weights are learned from
_ROUNDS = 12
_CONVERGED = 0.001  # the mean squared step of weights whose mean square is 1
_RIDGE = 0.6  # on the weights of one gene, whose regulators' activities have length 1
_PRIOR_IN_STATES = 10  # with fewer distinct states, the prior's weights count more than the learned ones
_LEAST_PRIOR_SHARE = 0.01
_STATES_AMONG_CELLS = 7  # single cells are many, but they are noisy copies of a few states
_FLATTENING_FLOOR = 0.1  # components under this share of the mean variance are left as they are
_SHARED_TARGET_POWER = 0.25  # a target of d regulators counts d^-0.25


def activity(source: Source | Dataset, *, data: Dataset | None = None) -> pd.DataFrame:
    """Estimate each regulator's activity in each sample from its targets, never from its own RNA.

    The regulons are those of the run's priors, with weights refined by the data. With no prior, they are
    the network's selected edges. A regulator needs five measured targets.

    Parameters
    ----------
    source
        A result folder, a ``Result`` or a ``Network``; or a ``Dataset`` with a prior, which needs no run.
    data
        The data, which a ``Network`` does not hold.

    Returns
    -------
    pandas.DataFrame
        Regulators x samples. 0 is the regulator's median over the samples, and 1 is the standard deviation
        that a random set of genes would show. ``attrs["sign_from"]`` says for each regulator what settled
        the sign: "prior", "network", "perturbation", or nothing, which makes it the "regulon level".

    Examples
    --------
    >>> _ = grnkit.simulate(genes=60, regulators=4, series=0, knockdowns=0, seed=1, out="data")
    >>> _ = grnkit.infer(grnkit.read("data", prior="data/gold.tsv"), "mcz", out="result")
    >>> grnkit.activity("result").shape
    (4, 61)
    """
    data = expression_of(source, data)
    regulons, values = regulons_of(source, data), log_values(data)
    model = ActivityModel.fit(regulons, data, values)
    samples = pd.Index(data.samples.names)
    once = ~samples.duplicated()  # a sample that starts several series is listed in each
    activities = model.activities(values)[:, once]
    activities -= np.median(activities, axis=1, keepdims=True)
    table = pd.DataFrame(
        activities, pd.Index(regulons.regulators, name="regulator"), samples[once], copy=False
    )
    table.attrs = {
        "sign_from": dict(zip(regulons.regulators, model.sign_from.tolist(), strict=True)),
        "notes": tuple(model.notes()),
        "method": (
            f"The activity of each regulator with five or more measured targets in the {regulons.origin} was"
            " estimated as a weighted sum of its targets' log expression, without its own RNA. The weights"
            " were refined on the data by alternating least squares."
        ),
    }
    return table


@attrs.frozen(kw_only=True, eq=False)
class ActivityModel:
    """A linear map from log expression to activities: sparse weights, less a correction of low rank."""

    regulons: Regulons
    edge_weights: Floats
    gene_scales: Floats  # what each gene's log expression is multiplied by
    programs: Floats  # genes x k, orthonormal: patterns of expression that say little about one regulator
    damping: Floats  # the share of each program that is taken away
    sign_from: Array

    @classmethod
    def fit(cls, regulons: Regulons, data: Dataset, values: Matrix) -> Self:
        usable = np.flatnonzero(data.samples.weight)
        rows = usable[spread_out(len(usable), _MOST_SAMPLES)]
        profiles = np.ascontiguousarray(dense(values[rows]).T, np.float32)
        states = len(np.unique(data.samples.replicate_group[rows]))
        if any(data.samples.cell_type) or (profiles.min() == 0 and np.mean(profiles == 0) > 0.5):
            states = min(states, _STATES_AMONG_CELLS)
        profiles -= np.median(profiles, axis=1, keepdims=True)
        # Halfway to unit variance: a large change says more than a small one, but no gene may decide alone.
        spread = profiles.std(axis=1)
        gene_scales = 1 / np.sqrt(np.maximum(spread, np.median(spread) / 4) + 1e-12)
        profiles *= gene_scales[:, None]
        profiles -= profiles.mean(axis=0)
        programs, damping = _dominant_programs(profiles, states)
        profiles -= (programs * damping) @ (programs.T @ profiles)

        # A few states can be fitted by any regulon, so there the prior's share rises steeply.
        weights = _learned_weights(
            regulons, profiles, prior_share=_LEAST_PRIOR_SHARE + (_PRIOR_IN_STATES / states) ** 2
        )
        weights /= np.bincount(regulons.gene)[regulons.gene] ** _SHARED_TARGET_POWER
        weights /= np.sqrt(regulons.total(weights**2))[regulons.regulator]
        model = cls(
            regulons=regulons,
            edge_weights=weights,
            gene_scales=gene_scales / (profiles.std() or 1.0),
            programs=np.c_[np.full(len(profiles), len(profiles) ** -0.5), programs],
            damping=np.r_[1.0, damping],  # a shift of all genes, as from sequencing depth, is removed whole
            sign_from=np.where(regulons.is_signed, regulons.origin, "regulon level").astype(object),
        )
        return model._oriented(data, values)

    def activities(self, values: Matrix) -> Floats:
        """Return regulators x samples from samples x genes, which are never made dense."""
        weights = self.regulons.matrix(self.edge_weights)
        direct = dense((weights * self.gene_scales).tocsr() @ values.T)
        program_levels = values @ (self.programs * self.gene_scales[:, None])
        return direct - ((weights @ self.programs) * self.damping) @ program_levels.T

    def notes(self) -> list[str]:
        notes = []
        if self.regulons.origin == "network":
            notes.append("The regulons are the network's edges, which were inferred from these same data.")
        if unsettled := int((self.sign_from == "regulon level").sum()):
            notes.append(
                f"For {counted(unsettled, 'regulator')}, neither signed edges nor a perturbation settle the"
                " sign. Up then means that the regulon's level is up, which for a repressor is less activity."
            )
        return notes

    def _oriented(self, data: Dataset, values: Matrix) -> Self:
        """Settle the sign of each regulon, which learning leaves open.

        It agrees with the signs given. Without those, the activity is low where the regulator was knocked
        out or down, and high where it was overexpressed, if it stands out there. Else it is the level.
        """
        regulons, sign_from = self.regulons, self.sign_from.copy()
        given = np.where(regulons.is_signed[regulons.regulator], regulons.sign, 1) * regulons.strength
        flips = regulons.total(self.edge_weights * given) < 0
        lowered, raised = (
            data.samples.perturbed("knockout", "knockdown"),
            data.samples.perturbed("overexpression"),
        )
        perturbed = [
            (row, name)
            for row, name in enumerate(regulons.regulators)
            if not regulons.is_signed[row] and (name in lowered or name in raised)
        ]
        activities = self.activities(values) if perturbed else np.zeros(0)
        for row, name in perturbed:
            dose = np.zeros(len(data.samples))
            dose[lowered.get(name, [])], dose[raised.get(name, [])] = -1, 1
            if dose.all():
                continue
            others = activities[row, dose == 0]
            shift = np.mean(((activities[row] - np.median(others)) * dose)[dose != 0])
            if abs(shift) > others.std():
                flips[row], sign_from[row] = shift < 0, "perturbation"
        weights = np.where(flips[regulons.regulator], -self.edge_weights, self.edge_weights)
        return attrs.evolve(self, edge_weights=weights, sign_from=sign_from)


def _dominant_programs(profiles: Array, states: int) -> tuple[Array, Array]:
    """Return the principal components of genes x samples, and how far to damp each.

    In a compendium, a few programs such as growth move most regulons at once, and hide what is particular
    to each. A component of variance v keeps (1 + v / floor)^(-p / 2) of its size. The power p falls to 0
    where there are few states, whose differences are the very thing studied, and where the spectrum is
    flat, as noise makes it in single cells.
    """
    variances, axes = np.linalg.eigh((profiles.T @ profiles).astype(float))
    mean = variances.mean() + 1e-12
    unevenness = np.clip(1 - 2 * np.median(variances) / mean, 0, 1) ** 0.25
    power = unevenness * states / (states + 2 * _PRIOR_IN_STATES)
    damping = 1 - (1 + np.maximum(variances, 0) / (_FLATTENING_FLOOR * mean)) ** (-power / 2)
    kept = damping > 0.01
    return profiles @ (axes[:, kept] / np.sqrt(variances[kept])).astype(np.float32), damping[kept]


def _learned_weights(regulons: Regulons, profiles: Array, prior_share: float) -> Floats:
    """Alternate between the activities given the weights, and each gene's weights given the activities."""
    targets, gene = np.unique(regulons.gene, return_inverse=True)
    regulator, profiles = regulons.regulator, _standardised(profiles[targets])
    # Genes with the same number of regulators are solved together: each batch is genes x their edges.
    by_gene, degrees = np.argsort(gene, kind="stable"), np.bincount(gene)
    starts = np.cumsum(degrees) - degrees
    batches = [by_gene[starts[degrees == degree, None] + np.arange(degree)] for degree in np.unique(degrees)]

    def normalised(weights: Floats) -> Floats:
        return weights / (np.sqrt(regulons.total(weights**2) / regulons.sizes)[regulator] + 1e-12)

    weights = given = normalised(regulons.edge_weights)
    for _ in range(_ROUNDS):
        matrix = regulons.matrix(weights.astype(np.float32))[:, targets]
        overlap = (matrix @ matrix.T).toarray() + np.eye(matrix.shape[0], dtype=np.float32)
        activities = _standardised(np.linalg.solve(overlap, matrix @ profiles))
        among = activities @ activities.T + _RIDGE * np.eye(len(activities), dtype=np.float32)
        with_targets = (profiles @ activities.T)[gene, regulator]
        fitted = np.empty(len(gene))
        for edges in batches:
            rows = regulator[edges]
            systems = among[rows[:, :, None], rows[:, None, :]]
            fitted[edges] = np.linalg.solve(systems, with_targets[edges, None])[..., 0]
        previous, weights = weights, normalised(normalised(fitted * regulons.strength) + prior_share * given)
        if np.mean((weights - previous) ** 2) < _CONVERGED:
            break
    return weights


def _standardised(rows: Array) -> Array:
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))
