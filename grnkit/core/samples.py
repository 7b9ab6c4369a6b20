"""The design of an experiment: what is known about each sample."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Self

import attrs
import numpy as np
from numpy.typing import ArrayLike

from grnkit.core.arrays import Bools, Floats, Ints, read_only
from grnkit.core.errors import InputError, some
from grnkit.core.names import natural_key

type Perturbed = tuple[tuple[str, ...], ...]
PERTURBATIONS = ("knockout", "knockdown", "overexpression")


@attrs.frozen(kw_only=True, eq=False)
class Samples:
    """Parallel columns, with an entry per sample.

    A sample whose ``time`` is NaN is a steady state. ``series`` names a time course as it was measured.
    Series with the same ``condition`` are replicates: they follow one trajectory and are not independent
    evidence. So are steady states with the same condition, perturbed genes and stimuli.

    ``cell_type`` is a cell's type or cluster. ``donor`` names the individual that a sample came from, which
    pairs samples across conditions. Like ``batch``, each is empty where the sheet does not say.
    """

    names: tuple[str, ...]
    series: tuple[str, ...]
    condition: tuple[str, ...]
    batch: tuple[str, ...]
    time: Floats = attrs.field(converter=read_only)
    weight: Floats = attrs.field(converter=read_only)
    knockout: Perturbed
    knockdown: Perturbed
    overexpression: Perturbed
    stimuli: tuple[str, ...]
    stimulus: Floats = attrs.field(converter=read_only)  # samples x stimuli
    cell_type: tuple[str, ...] = attrs.Factory(lambda self: ("",) * len(self.names), takes_self=True)
    donor: tuple[str, ...] = attrs.Factory(lambda self: ("",) * len(self.names), takes_self=True)

    @classmethod
    def build(
        cls,
        names: Iterable[str],
        *,
        time: ArrayLike = np.nan,
        series: Sequence[str] | None = None,
        condition: Sequence[str] | None = None,
        batch: Sequence[str] | None = None,
        cell_type: Sequence[str] | None = None,
        donor: Sequence[str] | None = None,
        weight: ArrayLike = 1.0,
        knockout: Sequence[Iterable[str]] | None = None,
        knockdown: Sequence[Iterable[str]] | None = None,
        overexpression: Sequence[Iterable[str]] | None = None,
        stimuli: Mapping[str, ArrayLike] | None = None,
    ) -> Self:
        """Fill in what is left out: with no condition, each series and steady state is its own."""
        labels = tuple(names)

        def numbers(values: ArrayLike) -> Floats:
            return np.broadcast_to(np.asarray(values, np.float64), len(labels)).copy()

        def text(values: Sequence[str] | None) -> tuple[str, ...]:
            return ("",) * len(labels) if values is None else tuple(map(str, values))

        def genes(values: Sequence[Iterable[str]] | None) -> Perturbed:
            if values is None:
                return ((),) * len(labels)
            return tuple(tuple(sorted({v} - {""} if isinstance(v, str) else set(v))) for v in values)

        times, conditions = numbers(time), text(condition)
        courses = tuple(
            "" if np.isnan(at) else course or group or "series"
            for at, course, group in zip(times, text(series), conditions, strict=True)
        )
        levels = {name: numbers(values) for name, values in (stimuli or {}).items()}
        inputs = tuple(sorted(levels, key=natural_key))
        return cls(
            names=labels,
            series=courses,
            condition=tuple(c or s or n for c, s, n in zip(conditions, courses, labels, strict=True)),
            batch=text(batch),
            cell_type=text(cell_type),
            donor=text(donor),
            time=times,
            weight=numbers(weight),
            knockout=genes(knockout),
            knockdown=genes(knockdown),
            overexpression=genes(overexpression),
            stimuli=inputs,
            stimulus=np.array([levels[name] for name in inputs]).reshape(len(inputs), len(labels)).T,
        )

    def __attrs_post_init__(self) -> None:
        for name, values in self._columns().items():
            if len(values) != len(self):
                raise InputError(f"There are {len(self)} samples, but {len(values)} entries for {name}.")
        for cause, bad in [
            ("Times must be finite", np.isinf(self.time)),
            ("Weights must be finite and not negative", ~(np.isfinite(self.weight) & (self.weight >= 0))),
            ("Stimuli must be finite numbers", ~np.isfinite(self.stimulus).all(axis=1)),
        ]:
            if bad.any():
                raise InputError(f"{cause}; see samples {some(self.names[i] for i in np.flatnonzero(bad))}.")

    def __len__(self) -> int:
        return len(self.names)

    def _columns(self) -> dict[str, Sequence[object]]:
        return {f.name: getattr(self, f.name) for f in attrs.fields(Samples) if f.name != "stimuli"}

    def take(self, rows: Ints) -> Self:
        """Return these rows, in this order."""
        taken = {
            name: values[rows] if isinstance(values, np.ndarray) else tuple(values[row] for row in rows)
            for name, values in self._columns().items()
        }
        return attrs.evolve(self, **taken)

    @property
    def steady(self) -> Bools:
        return np.isnan(self.time)

    def canonical_order(self) -> Ints:
        """Order by condition, series and time, with steady states last, whatever order the files had."""
        steady, time = self.steady.tolist(), np.nan_to_num(self.time).tolist()
        key = {label: natural_key(label) for label in {*self.condition, *self.series, *self.names}}
        rows = zip(steady, self.condition, self.series, time, self.names, strict=True)
        keys = [(at_rest, key[c], key[s], at, key[name]) for at_rest, c, s, at, name in rows]
        return np.array(sorted(range(len(self)), key=keys.__getitem__), dtype=np.intp)

    @cached_property
    def replicate_group(self) -> Ints:
        """Number the states from 0, in order of appearance; replicates share a number."""
        numbers: dict[Hashable, int] = {}
        keys = (
            (self.condition[row], *(getattr(self, kind)[row] for kind in PERTURBATIONS), *self.stimulus[row])
            if np.isnan(at)
            else (self.condition[row], at)
            for row, at in enumerate(self.time.tolist())
        )
        return read_only(np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp))

    @cached_property
    def courses(self) -> Mapping[str, Ints]:
        """The rows of each timed condition, in time order. A time repeats where it has replicates."""
        rows: dict[str, list[int]] = {}
        for row in np.flatnonzero(~self.steady).tolist():
            rows.setdefault(self.condition[row], []).append(row)
        return {name: np.array(r)[np.argsort(self.time[r], kind="stable")] for name, r in rows.items()}

    @property
    def is_perturbed(self) -> Bools:
        """Mark the samples in which any gene is knocked out, knocked down or overexpressed."""
        return np.fromiter(map(any, zip(*(getattr(self, kind) for kind in PERTURBATIONS), strict=True)), bool)

    def perturbed(self, *kinds: str) -> dict[str, list[int]]:
        """Return the rows in which each gene is perturbed in one of these ways (by default, in any)."""
        rows: dict[str, list[int]] = {}
        for kind in kinds or PERTURBATIONS:
            for row, genes in enumerate(getattr(self, kind)):
                for gene in genes:
                    rows.setdefault(gene, []).append(row)
        return rows
