"""A methods paragraph for a paper, which says what was done to these data and nothing else."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

import attrs

from grnkit.core import Component, Dataset, InputError, Method, Network, Recipe, Registry, Transform, counted
from grnkit.io.results.result import Result
from grnkit.report.charts.design import sample_count
from grnkit.report.page import prose
from grnkit.report.page.selection import Selection


@attrs.frozen
class Methods:
    paragraph: str
    references: Sequence[str]


def describe_methods(result: Result, selection: Selection, analyses: Iterable[str] = ()) -> Methods:
    """``analyses`` are sentences on what was computed from the finished network."""
    data, network, record = result.data, result.network, result.record
    writer = _Writer(data, network)
    try:
        recipe = Recipe.load(result.recipe_path, Registry.load())
    except InputError:  # it names a plugin that is not installed here
        recipe = None
    sentences = [
        f"A gene regulatory network was inferred from {_design(data)} with grnkit"
        f" {record['versions']['grnkit']}, using the recipe “{record['recipe']}”"
        f"{writer.cite(recipe.citation if recipe else '')} and random seed {record['seed']}.",
        *writer.preparation(recipe.transforms if recipe else ()),
        *(writer.steps(recipe.method) if recipe else ()),
        *_outcome(network, selection),
        *analyses,
    ]
    return Methods(" ".join(dict.fromkeys(filter(None, sentences))), writer.references)


@attrs.define
class _Writer:
    """Put components into words, and number their references in the order in which they are cited."""

    data: Dataset
    network: Network
    references: list[str] = attrs.Factory(list)

    def cite(self, *citations: str) -> str:
        cited = list(dict.fromkeys(filter(None, citations)))
        self.references += [citation for citation in cited if citation not in self.references]
        numbers = sorted(self.references.index(citation) + 1 for citation in cited)
        return f" {numbers}" if numbers else ""

    def preparation(self, transforms: Sequence[Transform]) -> Iterator[str]:
        """A recipe lists the transforms that may apply, but only the notes say which did."""
        citations = {transform.name: transform.citation for transform in transforms}
        for note in self.data.notes:
            for pattern, step, sentence in prose.PREPARATION:
                if found := re.match(pattern, note):
                    yield f"{found.expand(sentence)}{self.cite(citations.get(step, ''))}."
        for transform in transforms:
            if not type(transform).__module__.startswith("grnkit."):
                yield f"The data were passed through {self.words(transform)}."

    def steps(self, method: Method, inside_told: bool = False) -> Iterator[str]:
        """Yield sentences on the methods that ``method`` wraps, and then on itself.

        Inside a method that told what it did, one that told nothing was not run or is covered already.
        """
        told = self.network.facts.get("methods", {})
        parts = list(_parts(method))
        if method.name == "blend" and not told and self._kinetic_weight == 1:  # its fallback was not run
            yield from self.steps(cast(Method, parts[0]))
            return
        for inner in parts:
            if isinstance(inner, Method):
                yield from self.steps(inner, inside_told or method.name in told)
        if method.name in told:
            own = [each for part in parts if not isinstance(part, Method) for each in part.walk()]
            if told[method.name]:
                references = self.cite(method.citation, *(part.citation for part in own))
                yield f"{told[method.name].removesuffix('.')}{references}."
        elif not inside_told:
            yield from self._untold(method)

    def _untold(self, method: Method) -> Iterator[str]:
        if method.uses_prior and method.name in prose.METHODS and not self.data.priors:
            return
        if method.name == "blend" and (weight := self._kinetic_weight) is not None:
            other = "co-expression" if list(_parts(method))[-1].name == "coexpression" else "the other method"
            yield f"The model had a weight of {weight:.0%} in each score, and {other} {1 - weight:.0%}."
        elif method.name in prose.METHODS:
            yield f"{self.words(method)}."
        else:
            yield f"Edges were scored by {self.words(method)}."
        sources = [part for part in method.walk() if part.interface().__name__ == "PriorSource"]
        if method.name == "regress" and (used := list(filter(self._has_evidence, sources))):
            yield f"Regulators were tried more often if favoured by {_joined(list(map(self.words, used)))}."

    @property
    def _kinetic_weight(self) -> float | None:
        """Results of 0.2.0 tell nothing, but hold the weight that `blend` gave to its first method."""
        weights = self.network.target_facts.get("trust")
        return None if weights is None else round(float(weights.mean()), 2)

    def _has_evidence(self, source: Component) -> bool:
        samples, directions = self.data.samples, {prior.directed for prior in self.data.priors}
        evidence = {
            "given": True in directions,
            "interactions": False in directions,
            "knockouts": bool(samples.perturbed("knockout")),
            "time-series": bool(samples.courses),
        }
        return evidence.get(source.name, True)

    def words(self, part: Component) -> str:
        interface = part.interface().__name__
        table = prose.METHODS if isinstance(part, Method) else prose.PARTS.get(interface, {})
        if part.name in table:
            text = table[part.name].format_map(_Keys(self, part))
        else:
            text = f"the {re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', interface).lower()} “{part.name}”"
        return text + self.cite(part.citation)


@attrs.frozen
class _Keys:
    """A component's keys for ``str.format_map``, so that only the parts that a sentence names are cited."""

    writer: _Writer
    component: Component

    def __getitem__(self, key: str) -> Any:
        value = getattr(self.component, key)
        return self.writer.words(value) if isinstance(value, Component) else value


def _parts(component: Component) -> Iterator[Component]:
    kind: type = type(component)
    for field in attrs.fields(kind) if attrs.has(kind) else ():
        value = getattr(component, field.name)
        yield from (v for v in (value if isinstance(value, tuple) else [value]) if isinstance(v, Component))


def _design(data: Dataset) -> str:
    samples = data.samples
    series = len(set(samples.series) - {""})
    steady = len({name for name, is_steady in zip(samples.names, samples.steady, strict=True) if is_steady})
    design = ""
    if series:
        kinds = [f"{series:,} time series", counted(steady, "steady state") if steady else ""]
        design = f" ({' and '.join(filter(None, kinds))})"
    return f"{counted(len(data.genes), 'gene')} in {counted(sample_count(samples), 'sample')}{design}"


def _outcome(network: Network, selection: Selection) -> Iterator[str]:
    genes = ~network.is_stimulus
    ranked = (
        f"In all, {counted(int(network.candidates[genes].sum()), 'candidate edge')} from"
        f" {counted(int(genes.sum()), 'regulator')} to {counted(len(network.targets), 'target')} were ranked"
    )
    if network.selected is None:
        yield f"{ranked}."
    else:
        count = selection.between_genes
        chosen = f"{count:,} {'was' if count == 1 else 'were'}" if count else "none was"
        known = f", {selection.known:,} of them known from the prior" if selection.known else ""
        yield f"{ranked}, and {chosen} selected{known}."
    if check := network.facts.get("self_check"):
        yield (
            f"When {counted(check['hidden_genes'], 'gene')} were hidden from the prior in turn, their known"
            f" regulators were recovered with an average precision of {check['average_precision']:.2g},"
            f" against {check['chance']:.2g} by chance and {check['regulon_size_alone']:.2g} from regulon"
            " size alone."
        )


def _joined(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
