"""The regulators that explain a contrast.

A driver passes two kinds of test, and its p-value is the larger of theirs. Across genes, its targets
respond more than others do. Across samples, that response exceeds the scatter between replicates, which
correlated genes cannot fake (Goeman and Buhlmann 2007, Bioinformatics 23, 980).
"""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np
import pandas as pd

from grnkit.analysis.activities import ActivityModel
from grnkit.analysis.compendium import Compendium
from grnkit.analysis.contrasts import Contrast, contrasts
from grnkit.analysis.enrichment import DOWN, EITHER, Competition, Response, compete
from grnkit.analysis.expression import expression_of, log_values
from grnkit.analysis.linear_models import LinearModel, adjusted
from grnkit.analysis.regulons import Regulons, regulons_of
from grnkit.analysis.responding import pairing
from grnkit.analysis.sources import Source, with_symbols
from grnkit.core import Array, Dataset, Floats, Matrix, dense, positions, some

CALLED = 0.1  # the false-discovery rate up to which a regulator is called a driver
_NAMED_TARGETS = 10
_CAP = 0.995  # the quantile at which changes are cut off, so that no handful of genes decides alone
_CLEAR_CHANGE = 3  # standard errors
_PERTURBED_QUANTILE = 0.999  # a regulator whose RNA changes more than this was probably hit directly
_RELAY_DISCOUNT = 0.75  # a regulator whose RNA the response changed is less likely to have begun it
_UPSTREAM_SHARE = 0.5  # of a driver's evidence, that another needs to be put above it as its cause


def drivers(
    source: Source | Dataset, between: Sequence[str] | None = None, *, data: Dataset | None = None
) -> pd.DataFrame:
    """Find the regulators whose targets explain a change over time, or between conditions or cell types.

    Parameters
    ----------
    source
        A result folder, a ``Result`` or a ``Network``; or a ``Dataset`` with a prior, which needs no run.
    between
        Two conditions or cell types, the reference first; ``"wt@30"`` is one time of a course. Left out,
        every contrast that the design implies is tested.
    data
        The data, which a ``Network`` does not hold.

    Returns
    -------
    pandas.DataFrame
        A row for each ``contrast`` and ``regulator``, the strongest first. ``score`` is the evidence as a
        z-score, ``direction`` is "up" or "down", and an ``fdr`` up to 0.1 is a call. ``when`` is the time
        of the largest change, ``group`` names regulators that cannot be told from this one, ``targets``
        those that carry the call, and ``downstream_of`` a driver that explains this one's RNA.

    Examples
    --------
    >>> _ = grnkit.simulate(genes=150, regulators=10, series=0, knockdowns=0, seed=1, out="data")
    >>> _ = grnkit.infer(grnkit.read("data", prior="data/gold.tsv"), "mcz", out="result")
    >>> table = grnkit.drivers("result", between=("control", "knockout_G1"))
    >>> table.columns[:5].tolist()
    ['contrast', 'regulator', 'score', 'direction', 'fdr']
    """
    data = expression_of(source, data)
    wanted, regulons = contrasts(data, between), regulons_of(source, data)
    study = _Study(regulons, data, log_values(data))
    tables, noise_from = [], {}
    for contrast in wanted:
        model = LinearModel.of(contrast, data.samples)
        tables.append(study.drivers(contrast, model))
        noise_from[contrast.name] = model.noise_from
    table = with_symbols(pd.concat(tables, ignore_index=True), "regulator", data.symbols)
    notes = study.activity_model.notes() if study.needs_signs else []
    if unreplicated := [name for name, how in noise_from.items() if "replicates" not in how]:
        notes.append(
            "With no replicates, a regulon is only compared with other genes, and chance variation that its"
            f" targets share can pass for a response: {some(unreplicated)}."
        )
    across_samples = (
        f", and against the variation between replicates by a moderated F-test{pairing(noise_from.values())}"
    )
    table.attrs = {
        "notes": tuple(notes),
        "method": (
            f"In each contrast, the response of each regulon of the {regulons.origin} was tested against that"
            f" of random genes{across_samples if len(unreplicated) < len(wanted) else ''}. Overlapping"
            " regulons competed for their targets, and false-discovery rates were estimated by Benjamini and"
            " Hochberg's method."
        ),
    }
    return table


@attrs.frozen(eq=False)
class _Study:
    """What all contrasts of one data set share."""

    regulons: Regulons
    data: Dataset
    values: Matrix

    @property
    def needs_signs(self) -> bool:
        return self.regulons.origin == "network" or not self.regulons.is_signed.all()

    @cached_property
    def activity_model(self) -> ActivityModel:
        return ActivityModel.fit(self.regulons, self.data, self.values)

    @cached_property
    def compendium(self) -> Compendium:
        return Compendium.of(self.data, self.values)

    def drivers(self, contrast: Contrast, model: LinearModel) -> pd.DataFrame:
        from scipy.special import ndtr

        regulons, units = self.regulons, model.units(self.values)
        genes = model.estimates(units)
        changes = genes.changes - np.median(genes.changes, axis=1, keepdims=True)
        # Changes count in standard errors, but a gene that barely varies gains little by that.
        errors = np.full(len(genes.errors), changes.std() + 1e-300)
        if model.has_replicates:
            errors = np.hypot(genes.errors, np.median(genes.errors))
        standardised = changes / errors
        competition = compete(regulons, self._responses(contrast, changes, errors))

        tests_tried = np.where(regulons.is_signed, 2, 3)
        p_values = np.minimum(tests_tried * ndtr(-competition.z), 1)
        if model.has_replicates:
            levels = dense(units @ (regulons.weights / errors).T.tocsc())
            # Targets that move both ways cancel in the regulon's level, so there only Simes's test applies.
            as_a_whole = np.where(competition.test == EITHER, 0, model.estimates(levels).p_values)
            p_values = np.max([p_values, as_a_whole, _simes(regulons, genes.p_values)], axis=0)
        rates = adjusted(p_values)

        up, sign_from = self._directions(changes, standardised, competition)
        is_relay = self._relays(contrast, standardised.mean(axis=0), up)
        score, causes = self._causes_first(competition.z, rates, is_relay, up)
        if not any(self.data.samples.cell_type):  # a cell type is no response, and has no first cause
            score[is_relay] *= _RELAY_DISCOUNT
        names = np.array(regulons.regulators, object)
        table = pd.DataFrame(
            {
                "contrast": contrast.name,
                "regulator": names,
                "score": score,
                "direction": np.where(up, "up", "down"),
                "fdr": rates,
                "when": contrast.times[self._time_courses(standardised, competition).argmax(axis=1)],
                "group": _groups(names, competition.leader, score),
                "downstream_of": np.where(causes >= 0, names[causes], ""),
                "targets": self._leading_targets(Response.of(standardised), competition),
                "regulon_size": regulons.sizes,
                "sign_from": sign_from,
            }
        )
        return table.sort_values("score", ascending=False, kind="stable")

    def _responses(self, contrast: Contrast, changes: Floats, errors: Floats) -> list[Response]:
        """Return the response as it is and, in a compendium, also what is particular to this contrast."""
        # Late responses are the largest, and would drown the early ones that set them off.
        scale = errors * np.sqrt((changes / errors).std(axis=1, keepdims=True) + 1e-12)
        cap = np.quantile(abs(changes / scale), _CAP) or np.inf
        versions = [changes, self.compendium.particular(contrast, changes)]
        return [Response.of((version / scale).clip(-cap, cap)) for version in versions if version is not None]

    def _relays(self, contrast: Contrast, changes: Floats, up: Array) -> Array:
        """Mark the regulators whose RNA moves with their activity, unless they look perturbed directly."""
        regulators = self.regulons.regulators
        own = np.r_[changes, 0][positions(regulators, self.regulons.genes)]
        perturbed = pd.Index(regulators).isin(self.data.samples.take(contrast.rows).perturbed())
        is_extreme = abs(own) >= np.quantile(abs(changes), _PERTURBED_QUANTILE)
        agrees = ((own > 0) == up) | ~self.regulons.is_signed  # without signs, it may be a repressor
        return (abs(own) > _CLEAR_CHANGE) & agrees & ~perturbed & ~is_extreme

    def _time_courses(self, changes: Floats, competition: Competition) -> Floats:
        """Return regulons x differences: how strongly the targets move at each time."""
        at_times = (
            Response.of(change[None]).edge_support(self.regulons, competition.test) for change in changes
        )
        return np.transpose([self.regulons.total(support) for support in at_times])

    def _leading_targets(self, response: Response, competition: Competition) -> list[str]:
        regulons, support = self.regulons, response.edge_support(self.regulons, competition.test)
        order = np.lexsort((-support, regulons.regulator))
        starts = np.cumsum(regulons.sizes) - regulons.sizes
        place = np.arange(len(order)) - starts[regulons.regulator]
        # A target carries the call if it is among the strongest, and has a tenth of the best one's effect.
        named = (place < _NAMED_TARGETS) & (support[order] > support[order[starts]][regulons.regulator] / 10)
        genes = np.array(regulons.genes, object)[regulons.gene[order[named]]].tolist()
        ends = np.cumsum(regulons.total(named)).astype(int).tolist()
        return [",".join(genes[start:end]) for start, end in zip([0, *ends], ends, strict=False)]

    def _directions(
        self, changes: Floats, standardised: Floats, competition: Competition
    ) -> tuple[Array, Array]:
        """Return whether each regulator's activity goes up, and what says so."""
        regulons = self.regulons
        level = regulons.weights @ standardised.mean(axis=0)
        up = np.where(competition.test == EITHER, level >= 0, competition.test != DOWN)
        if not self.needs_signs:
            return up, np.full(len(up), regulons.origin)
        model = self.activity_model
        learned = model.activities(changes.mean(axis=0, keepdims=True))[:, 0]
        return np.where(model.sign_from == "perturbation", learned >= 0, up), model.sign_from

    def _causes_first(self, score: Floats, rates: Floats, is_relay: Array, up: Array) -> tuple[Floats, Array]:
        """Put a driver below the one that explains it, and return the scores and each one's cause or -1.

        A relay's cause is a driver that is listed as regulating it, with a sign that fits.
        A cause inherits the relay's evidence: their z-scores add in squares.
        """
        regulons, causes, raised = self.regulons, np.full(len(score), -1), score.copy()
        target = positions(regulons.genes, regulons.regulators)[regulons.gene]
        source, called = regulons.regulator, rates <= CALLED
        fits = regulons.sign * np.where(up[source] == up[target], 1, -1) >= 0
        strong = score[source] >= _UPSTREAM_SHARE * score[target]
        explains = (target >= 0) & called[source] & called[target] & is_relay[target] & ~is_relay[source]
        edges = np.flatnonzero(explains & fits & strong)
        for edge in edges[np.argsort(score[source[edges]])]:
            causes[target[edge]] = source[edge]
        for relay in np.flatnonzero(causes >= 0):
            cause = causes[relay]
            raised[cause] = max(raised[cause], np.hypot(score[cause], score[relay]))
        return raised, causes


def _simes(regulons: Regulons, p_values: Floats) -> Floats:
    """Return the p-value that no target of a regulon responds (Simes 1986, Biometrika 73, 751)."""
    per_edge, regulator = p_values[regulons.gene], regulons.regulator
    starts = np.cumsum(regulons.sizes) - regulons.sizes
    ranks = np.arange(len(per_edge)) - starts[regulator] + 1
    ordered = per_edge[np.lexsort((per_edge, regulator))]
    return np.minimum.reduceat(ordered * regulons.sizes[regulator] / ranks, starts)


def _groups(names: Array, leader: Array, score: Floats) -> list[str]:
    groups = [""] * len(names)
    for head in np.flatnonzero(np.bincount(leader) > 1):
        members = sorted(np.flatnonzero(leader == head), key=lambda member: -score[member])
        for member in members:
            groups[member] = ",".join(names[other] for other in members if other != member)
    return groups
