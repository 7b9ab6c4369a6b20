"""From the data as read to the data as a method gets it."""

from collections.abc import Collection

import attrs
import numpy as np

from grnkit.core import Dataset, InputError, Method, Recipe, counted, some
from grnkit.core.matrices import constant_genes, has_infinity, sample_totals
from grnkit.io.design.warning_signs import warning_signs
from grnkit.io.limits import require_memory
from grnkit.plugins.transforms.batches import AdjustBatches
from grnkit.plugins.transforms.missing import Impute, mostly_missing, without_empty_samples
from grnkit.plugins.transforms.size_factors import SizeFactors

_FEWEST_SAMPLES = 3
_UNEVEN_DEPTH = 2  # the deepest library over the shallowest
_BYTES_PER_EDGE = 20  # a score, a sign and a mask, and one more copy while edges are ranked


def prepare(data: Dataset, recipe: Recipe) -> Dataset:
    """Transform and clean the data, and refuse it if the recipe cannot use it. No inference is done."""
    data = cleaned(data, recipe)
    return data.noting(*vetted(data, recipe.method))


def cleaned(data: Dataset, recipe: Recipe) -> Dataset:
    if has_infinity(data.values):
        raise InputError("The data holds infinite values.")
    data = without_empty_samples(data)
    _require_samples(data)
    # Size factors would make a constant gene vary, and a filter can leave one constant.
    constant = _constant(data)
    for transform in recipe.transforms:
        data = transform.checked_apply(data)
    _require_samples(data)
    data = _left_out(data, mostly_missing(data), "with over half of the values missing")
    data = _left_out(data, constant | _constant(data) if recipe.transforms else constant, "as constant")
    for closing in (Impute(), AdjustBatches()):
        if not any(isinstance(transform, type(closing)) for transform in recipe.transforms):
            data = closing.checked_apply(data)
    if not recipe.transforms:
        data = data.noting(*_uneven_depth(data))
    if not data.regulators or not data.targets or len({*data.regulators, *data.targets}) < 2:
        reasons = "".join(f" {note}" for note in data.notes if note.startswith(("Left out", "Dropped")))
        left = f"{counted(len(data.regulators), 'regulator')} and {counted(len(data.targets), 'target')}"
        raise InputError(f"A network needs a regulator and another gene as target, but has {left}.{reasons}")
    return data.noting(*(sign for sign in warning_signs(data) if sign not in data.notes))


def vetted(data: Dataset, method: Method) -> list[str]:
    """Return what the method's parts warn of, or raise InputError if one cannot use the data."""
    require_memory(
        _BYTES_PER_EDGE * len(data.regulators) * len(data.targets),
        f"A network of {len(data.regulators):,} regulators x {len(data.targets):,} targets",
        "Name fewer with --regulators or --targets.",
    )
    caveats: list[str] = []
    for component in method.walk():
        with component.attributing_errors():
            component.check(data)
            caveats += component.caveats(data)
    return list(dict.fromkeys(caveats))


def _uneven_depth(data: Dataset) -> list[str]:
    """The built-in recipes normalise counts. One of the user's own may not."""
    if data.scale != "counts" or len(data.genes) < SizeFactors().min_genes:
        return []
    totals = sample_totals(data.values, np.ones(len(data.genes)))
    ratio = totals.max() / max(totals.min(), 1)
    if ratio < _UNEVEN_DEPTH:
        return []
    return [
        f"The values are raw counts whose depth differs {ratio:.0f}-fold, and this recipe does not normalise"
        ' them, so its edges may only reflect depth. Add transforms = "genie3@transforms" to it.'
    ]


def _require_samples(data: Dataset) -> None:
    if (size := len(set(data.samples.names))) < _FEWEST_SAMPLES:
        raise InputError(f"Inference needs {_FEWEST_SAMPLES} samples at least, but the data has {size}.")


def _constant(data: Dataset) -> set[str]:
    return {data.genes[at] for at in np.flatnonzero(constant_genes(data.values))}


def _left_out(data: Dataset, genes: Collection[str], why: str) -> Dataset:
    """The genes stay in the data, but are neither regulators nor targets."""
    unwanted = set(genes).intersection((*data.regulators, *data.targets))
    if not unwanted:
        return data
    names = some(gene for gene in data.genes if gene in unwanted)
    return attrs.evolve(
        data,
        regulators=tuple(gene for gene in data.regulators if gene not in unwanted),
        targets=tuple(gene for gene in data.targets if gene not in unwanted),
    ).noting(f"Left out {counted(len(unwanted), 'gene')} {why}: {names}.")
