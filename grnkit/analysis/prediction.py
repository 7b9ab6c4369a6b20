"""What happens if genes are knocked out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import attrs
import numpy as np
import pandas as pd

from grnkit.analysis.measured_knockouts import Corrector, Knockout, measured_rows
from grnkit.analysis.sources import (
    Source,
    data_of,
    fitted_values,
    gene_finder,
    network_of,
    opened,
    predictor_of,
)
from grnkit.core import Dataset, Floats, InputError, Network, Predictor, RuleSet, dense, positions, some
from grnkit.core.component import require_finite
from grnkit.io.knockouts import names_in, read_knockouts
from grnkit.io.limits import require_memory
from grnkit.plugins.models.rule_predictor import Rules

# Beside measured single knockouts, a fitted interaction is mostly error. A rule's is its very point.
_BELIEF_IN_INTERACTION = 0.2
_BYTES_PER_VALUE, _VALUES_AT_ONCE = 32, 2_000_000


def predict(
    source: Source,
    knockouts: str | Path | Iterable[str | Iterable[str]],
    *,
    data: Dataset | None = None,
    measured: bool = True,
    trajectories: bool = False,
) -> pd.DataFrame:
    """Return the steady state after each knockout, as knockouts x genes, on the scale that the method saw.

    ``knockouts`` is a file or a list, as in ``["G1", ("G2", "G3"), ()]``: a single knockout, a double one
    and the wild type. Knockouts that are in the data correct the model, unless ``measured`` is false.

    With ``trajectories``, a discrete model returns its levels instead, step by step until they repeat,
    indexed by knockout, step, and whether that state is part of the attractor.
    """
    model = StoredModel.of(source, data)
    wanted = model.knockouts(knockouts)
    return model.trajectories(wanted) if trajectories else model.steady_states(wanted, measured=measured)


@attrs.frozen(eq=False)
class StoredModel:
    """A model, with the data that it was fitted to."""

    network: Network
    data: Dataset
    predictor: Predictor

    @classmethod
    def of(cls, source: Source, data: Dataset | None = None) -> StoredModel:
        network = network_of(source := opened(source))
        return cls(network, predictor=predictor_of(network), data=data_of(source, data))

    @property
    def is_discrete(self) -> bool:
        return RuleSet.stored_in(self.network)

    def knockouts(self, given: str | Path | Iterable[str | Iterable[str]]) -> list[Knockout]:
        symbols = self.network.symbols
        find, known = gene_finder(self.data.genes, symbols), {*self.data.genes, *symbols.values()}
        if isinstance(given, str) and not Path(given).exists() and known.issuperset(names_in(given, known)):
            given = [given]
        if isinstance(given, str | Path):
            listed = read_knockouts(given, known, find)
        else:
            names = (names_in(entry, known) if isinstance(entry, str) else map(str, entry) for entry in given)
            listed = [[find(name) for name in entry] for entry in names]
        if not listed:
            raise InputError("There is no knockout to predict.")
        return [tuple(sorted(set(genes))) for genes in listed]

    def label(self, genes: Knockout) -> str:
        return " + ".join(self.network.symbols.get(gene) or gene for gene in genes) or "wild type"

    def steady_states(self, knockouts: Sequence[Knockout], *, measured: bool = True) -> pd.DataFrame:
        rows = measured_rows(self.data) if measured else {}
        helped = {genes for genes in knockouts if genes in rows or any((gene,) in rows for gene in genes)}
        parts = sorted({(gene,) for genes in helped for gene in genes})
        states = self._modelled(list(dict.fromkeys([(), *knockouts, *parts])))
        if helped:
            corrector = Corrector.of(self.data, states, self._misfit())
            belief = 1.0 if self.is_discrete else _BELIEF_IN_INTERACTION
            states = states | {genes: corrector.corrected(genes, belief) for genes in helped}
        index = pd.Index([self.label(genes) for genes in knockouts], name="knockout")
        return pd.DataFrame(np.array([states[genes] for genes in knockouts]), index, list(self.data.genes))

    def trajectories(self, knockouts: Sequence[Knockout]) -> pd.DataFrame:
        if not isinstance(self.predictor, Rules):
            raise InputError("Only a discrete model has trajectories: run `exhaustive`, `midni` or `mibni`.")
        tables = []
        for genes in knockouts:
            run = self.predictor.trajectory(self.network, self.data, genes)
            steps = np.arange(len(run.states))
            index = [[self.label(genes)] * len(steps), steps, steps >= len(steps) - run.period]
            names = ["knockout", "step", "in_attractor"]
            tables.append(
                pd.DataFrame(run.states, pd.MultiIndex.from_arrays(index, names=names), list(run.nodes))
            )
        return pd.concat(tables)

    def caveats(self, knockouts: Sequence[Knockout]) -> Iterator[str]:
        if idle := sorted(
            {gene for genes in knockouts for gene in genes}.difference(self.network.regulators)
        ):
            yield f"These were not candidate regulators, so the model gives them no effect: {some(idle)}."
        if (trust := np.mean(self.network.target_facts.get("trust", 1.0))) < 0.5:
            yield f"The model fits these data poorly (trust {trust:.2f} of 1): its predictions are guesses."
        if self.data.scale == "log":
            yield "Values are on a log scale, as the method saw them."

    def _modelled(self, knockouts: list[Knockout]) -> dict[Knockout, Floats]:
        genes, states = len(self.data.genes), dict[Knockout, Floats]()
        what = f"A table of {len(knockouts):,} knockouts x {genes:,} genes"
        require_memory(_BYTES_PER_VALUE * len(knockouts) * genes, what, "Ask for fewer at a time.")
        size = max(1, _VALUES_AT_ONCE // genes)
        for batch in (knockouts[start : start + size] for start in range(0, len(knockouts), size)):
            with self.predictor.attributing_errors():
                values = self.predictor.steady_states(self.network, self.data, batch)
                require_finite("steady states", values, (len(batch), genes))
            states.update(zip(batch, values, strict=True))
        return states

    def _misfit(self) -> Floats:
        misfit, targets = np.full(len(self.data.genes), np.nan), self.network.targets
        with suppress(InputError):  # so many samples have other ways to show their noise
            errors = fitted_values(self.network, self.data) - dense(self.data.columns(targets))
            misfit[positions(targets, self.data.genes)] = np.sqrt(pd.DataFrame(errors**2).mean())
        return misfit
