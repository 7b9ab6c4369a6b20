"""What happens if genes are knocked out, knocked down or overexpressed."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import attrs
import numpy as np
import pandas as pd

from grnkit.analysis.held_out import Verdict, verdict
from grnkit.analysis.measured_knockouts import Corrector, Knockout, gene_noise, measured_rows
from grnkit.analysis.sources import (
    Source,
    data_of,
    fitted_values,
    gene_finder,
    network_of,
    opened,
    predictor_of,
    with_symbols,
)
from grnkit.core import (
    STIMULUS_PREFIX,
    Dataset,
    Floats,
    InputError,
    Network,
    Predictor,
    RuleSet,
    dense,
    did_you_mean,
    positions,
    some,
)
from grnkit.core.component import require_finite
from grnkit.io.knockouts import names_in, read_knockouts
from grnkit.io.limits import require_memory
from grnkit.io.results.result import Result
from grnkit.plugins.models.rule_predictor import Rules

type GeneSets = str | Path | Iterable[str | Iterable[str]]

DOSES = {"knockout": 0.0, "knockdown": 0.5, "overexpression": 2.0}  # as a share of normal transcription
# Beside measured single knockouts, a fitted interaction is mostly error. A rule's is its very point.
_BELIEF_IN_INTERACTION = 0.2
_BYTES_PER_VALUE, _VALUES_AT_ONCE = 32, 2_000_000
# The true change lies between these multiples of the predicted one, give or take the noise. They are set so
# that at least 80% of DREAM4's knockouts fall within the range. A model's edge may be false, hence the 0.
_MULTIPLES = {"model": (0.0, 1.9), "measured knockouts": (0.5, 1.5)}
_NOISE_MARGIN = 1.645  # standard deviations to each side
_FLOOR = 0.05  # of the wild type's level: added to both sides of a ratio, so that absence has a fold change


def predict(
    source: Source,
    knockouts: GeneSets = (),
    *,
    knockdowns: GeneSets = (),
    overexpressions: GeneSets = (),
    stimulus: str | Mapping[str, float] | None = None,
    fold_changes: bool = False,
    measured: bool = True,
    check: bool = True,
    trajectories: bool = False,
    data: Dataset | None = None,
) -> pd.DataFrame:
    """Predict where expression settles after genes are knocked out, knocked down or overexpressed.

    Parameters
    ----------
    source
        A result folder, a ``Result`` or a ``Network``, of a recipe that fits a model.
    knockouts
        A file or a list, as in ``["G1", ("G2", "G3"), ()]``: a single knockout, a double one and the wild
        type.
    knockdowns, overexpressions
        More lists of that kind, for half and twice the normal transcription.
    stimulus
        One of the data's stimuli, at its highest measured level, or a level for each of several.
    fold_changes
        Return changes from the wild type under the same stimulus, in place of levels.
    measured
        Correct the model with the knockouts that are in the data.
    check
        Fit the model again without some samples, and warn unless it predicts those better than "no change".
    trajectories
        Return a discrete model's levels, step by step until they repeat.
    data
        The data, which a ``Network`` does not hold.

    Returns
    -------
    pandas.DataFrame
        Perturbations x genes, on the scale that the method saw. With ``fold_changes``, a row for each
        ``perturbation`` and ``gene``, with its ``log2_fold_change``, an 80% range from ``low`` to ``high``,
        and the ``basis``; the figures are missing where only a model that failed its check could give them.
        ``attrs["notes"]`` says how far to believe either table.

    Examples
    --------
    >>> _ = grnkit.infer(grnkit.simulate(genes=6, series=3).data, out="result")
    >>> grnkit.predict("result", ["G1", ("G2", "G3")], knockdowns=["G1"], check=False).index.tolist()
    ['G1', 'G2 + G3', 'G1 knockdown']
    """
    model = StoredModel.of(source, data, stimulus=stimulus, measured=measured, check=check)
    wanted = model.perturbations(
        knockout=[knockouts], knockdown=[knockdowns], overexpression=[overexpressions]
    )
    if trajectories:
        return model.trajectories(wanted)
    table = model.fold_changes(wanted) if fold_changes else model.steady_states(wanted)
    table.attrs["notes"] = tuple(model.caveats(wanted))
    if not all(map(model.is_believed, wanted)):
        warnings.warn(f"{model.verdict.reason} Its predictions are guesses.", stacklevel=2)
    return table


@attrs.frozen
class Perturbation:
    genes: Knockout = ()  # none for the wild type
    kind: str = "knockout"


WILD_TYPE = Perturbation()


@attrs.frozen(kw_only=True, eq=False)
class StoredModel:
    """A model, with the data that it was fitted to and the conditions under which it is asked."""

    source: Result | Network
    network: Network
    data: Dataset
    predictor: Predictor
    stimuli: Mapping[str, float]
    measured: bool
    check: bool

    @classmethod
    def of(
        cls,
        source: Source,
        data: Dataset | None = None,
        *,
        stimulus: str | Mapping[str, float] | None = None,
        measured: bool = True,
        check: bool = True,
    ) -> StoredModel:
        source = opened(source)
        network = network_of(source)
        predictor, data = predictor_of(network), data_of(source, data)
        return cls(
            source=source,
            network=network,
            data=data,
            predictor=predictor,
            stimuli=_stimulus_levels(stimulus, data),
            measured=measured,
            check=check,
        )

    @property
    def is_discrete(self) -> bool:
        return RuleSet.stored_in(self.network)

    @cached_property
    def verdict(self) -> Verdict:
        return verdict(self.source, self.network, self.data) if self.check else Verdict(True, "")

    def perturbations(self, **given: Iterable[GeneSets]) -> list[Perturbation]:
        """Read the lists given for each kind of perturbation."""
        wanted = [
            Perturbation(genes, kind) if genes else WILD_TYPE
            for kind, lists in given.items()
            for listed in lists
            for genes in self._gene_sets(listed)
        ]
        if not wanted:
            raise InputError(
                "Say what to knock out: give --knockouts FILE, --knockout GENE, --knockdown GENE or"
                " --overexpression GENE."
            )
        return wanted

    def label(self, perturbation: Perturbation) -> str:
        genes = " + ".join(self.network.symbols.get(gene) or gene for gene in perturbation.genes)
        kind = "" if perturbation.kind == "knockout" else f" {perturbation.kind}"
        under = f" under {' + '.join(self.stimuli)}" if self.stimuli else ""
        return f"{genes or 'wild type'}{kind}{under}"

    def is_believed(self, perturbation: Perturbation) -> bool:
        return self._is_measured(perturbation) or self.verdict.believed

    def steady_states(self, wanted: Sequence[Perturbation]) -> pd.DataFrame:
        rows = self._measured_rows
        knockouts = {one.genes for one in wanted if one.kind == "knockout"}
        helped = {genes for genes in knockouts if genes in rows or any((gene,) in rows for gene in genes)}
        singles = [Perturbation((gene,)) for gene in sorted({gene for genes in helped for gene in genes})]
        states = self._modelled(list(dict.fromkeys([WILD_TYPE, *wanted, *singles])))
        if helped:
            modelled = {one.genes: state for one, state in states.items() if one.kind == "knockout"}
            corrector = Corrector.of(self.data, modelled, self._noise)
            belief = 1.0 if self.is_discrete else _BELIEF_IN_INTERACTION
            states |= {Perturbation(genes): corrector.corrected(genes, belief) for genes in helped}
        index = pd.Index([self.label(one) for one in wanted], name="knockout")
        return pd.DataFrame(np.array([states[one] for one in wanted]), index, list(self.data.genes))

    def fold_changes(self, wanted: Sequence[Perturbation]) -> pd.DataFrame:
        wild_type, *states = self.steady_states([WILD_TYPE, *wanted]).to_numpy()
        tables = []
        for one, state in zip(wanted, states, strict=True):
            basis = "measured knockouts" if self._is_measured(one) else "model"
            ends = wild_type + np.outer(_MULTIPLES[basis], state - wild_type)
            margins = np.hypot(np.sort(ends, axis=0) - state, _NOISE_MARGIN * self._noise)
            if one.kind == "knockout":
                margins[:, positions(one.genes, self.data.genes)] = 0
            figures = self.log2_ratios(np.array([state, state - margins[0], state + margins[1]]), wild_type)
            if not self.is_believed(one):
                figures, basis = figures * np.nan, "none: the model failed its check"
            columns = dict(zip(("log2_fold_change", "low", "high"), figures, strict=True))
            table = pd.DataFrame(
                {"perturbation": self.label(one), "gene": self.data.genes, **columns, "basis": basis}
            )
            tables.append(table.sort_values("log2_fold_change", key=abs, ascending=False, kind="stable"))
        return with_symbols(pd.concat(tables, ignore_index=True), "gene", self.network.symbols)

    def trajectories(self, wanted: Sequence[Perturbation]) -> pd.DataFrame:
        if not isinstance(self.predictor, Rules):
            raise InputError("Only a discrete model has trajectories: run `exhaustive`, `midni` or `mibni`.")
        if self.stimuli or any(one.kind != "knockout" for one in wanted):
            raise InputError("A discrete model has trajectories only for knockouts with no stimulus.")
        tables = []
        for one in wanted:
            run = self.predictor.trajectory(self.network, self.data, one.genes)
            steps = np.arange(len(run.states))
            index = [[self.label(one)] * len(steps), steps, steps >= len(steps) - run.period]
            names = ["knockout", "step", "in_attractor"]
            tables.append(
                pd.DataFrame(run.states, pd.MultiIndex.from_arrays(index, names=names), list(run.nodes))
            )
        return pd.concat(tables)

    def caveats(self, wanted: Sequence[Perturbation]) -> Iterator[str]:
        modelled = [one for one in wanted if not self._is_measured(one)]
        if modelled and self.verdict.reason:
            yield self.verdict.reason
        genes = {gene for one in modelled for gene in one.genes}
        if idle := sorted(genes.difference(self.network.regulators)):
            yield f"These were not candidate regulators, so the model gives them no effect: {some(idle)}."
        if self.network.selected is not None:
            has_targets = dict(zip(self.network.regulators, self.network.selected.any(axis=1), strict=True))
            if unknown := sorted(gene for gene in genes if not has_targets.get(gene, True)):
                yield (
                    f"No target was found for {some(self.network.symbols.get(g) or g for g in unknown)}. If"
                    " little change is predicted, that shows a lack of evidence, not that there is no effect."
                )
        if self.data.scale == "log" and not self.data.log_base:
            yield "The data are logs of an unknown base, which was taken to be 2."

    def _gene_sets(self, given: GeneSets) -> list[Knockout]:
        symbols = self.network.symbols
        find, known = gene_finder(self.data.genes, symbols), {*self.data.genes, *symbols.values()}
        if isinstance(given, str) and not Path(given).exists() and known.issuperset(names_in(given, known)):
            given = [given]
        if isinstance(given, str | Path):
            listed = read_knockouts(given, known, find)
        else:
            names = (names_in(entry, known) if isinstance(entry, str) else map(str, entry) for entry in given)
            listed = [[find(name) for name in entry] for entry in names]
        return [tuple(sorted(set(genes))) for genes in listed]

    @cached_property
    def _measured_rows(self) -> dict[Knockout, list[int]]:
        return measured_rows(self.data) if self.measured and not self.stimuli else {}

    def _is_measured(self, perturbation: Perturbation) -> bool:
        """Whether this knockout is in the data, or each of its genes' single knockouts is."""
        genes, rows = perturbation.genes, self._measured_rows
        return perturbation.kind == "knockout" and (genes in rows or all((gene,) in rows for gene in genes))

    def _modelled(self, wanted: list[Perturbation]) -> dict[Perturbation, Floats]:
        genes, states = len(self.data.genes), dict[Perturbation, Floats]()
        what = f"A table of {len(wanted):,} perturbations x {genes:,} genes"
        require_memory(_BYTES_PER_VALUE * len(wanted) * genes, what, "Ask for fewer at a time.")
        size = max(1, _VALUES_AT_ONCE // genes)
        for batch in (wanted[start : start + size] for start in range(0, len(wanted), size)):
            doses = [dict.fromkeys(one.genes, DOSES[one.kind]) for one in batch]
            with self.predictor.attributing_errors():
                values = self.predictor.perturbed_states(self.network, self.data, doses, self.stimuli)
                require_finite("steady states", values, (len(batch), genes))
            states.update(zip(batch, values, strict=True))
        return states

    def log2_ratios(self, states: Floats, wild_type: Floats) -> Floats:
        if self.data.scale == "log" or self.data.values.min() < 0:
            return (states - wild_type) * np.log2(self.data.log_base or 2)
        floor = _FLOOR * wild_type + self._noise + 1e-12
        return np.log2((np.maximum(states, 0) + floor) / (wild_type + floor))

    @cached_property
    def _noise(self) -> Floats:
        misfit, targets = np.full(len(self.data.genes), np.nan), self.network.targets
        with suppress(InputError):  # so many samples have other ways to show their noise
            errors = fitted_values(self.network, self.data) - dense(self.data.columns(targets))
            misfit[positions(targets, self.data.genes)] = np.sqrt(pd.DataFrame(errors**2).mean())
        return gene_noise(self.data, misfit)


def _stimulus_levels(given: str | Mapping[str, float] | None, data: Dataset) -> dict[str, float]:
    highest = dict(zip(data.samples.stimuli, data.samples.stimulus.max(axis=0).tolist(), strict=True))
    levels = {}
    for typed, level in ({given: None} if isinstance(given, str) else given or {}).items():
        name = typed.removeprefix(STIMULUS_PREFIX)
        if name not in highest:
            advice = (
                did_you_mean(name, highest) or f" A sample sheet gives one as a column {STIMULUS_PREFIX}NAME."
            )
            raise InputError(f"The data has no stimulus {name!r}.{advice}")
        if level is not None and not np.isfinite(level):
            raise InputError(f"The level of the stimulus {name} must be a number, but got {level}.")
        levels[name] = highest[name] if level is None else float(level)
    return levels
