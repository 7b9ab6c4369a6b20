"""A benchmark's runs, and their summary."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import attrs
import numpy as np
import pandas as pd

type Status = Literal["ok", "unsuited", "outdated"]


@attrs.frozen(kw_only=True)
class Record:
    """One run, in values that JSON holds. The last three fields say what its scores depend on."""

    suite: str  # its name, and the keys that are not at their defaults
    variant: Mapping[str, Any]  # the recipe's name, and the value of each swept key
    settings: str
    group: Mapping[str, str | int]
    case: str
    seed: int
    headline: Sequence[str]
    status: Status = "ok"
    reason: str = ""
    figures: Mapping[str, float | None] = attrs.Factory(dict)
    recipe_digest: str
    case_digest: str
    code: Mapping[str, str] = attrs.Factory(dict)

    def has_recipe_of(self, other: Self) -> bool:
        return (self.variant, self.settings) == (other.variant, other.settings)

    def has_case_of(self, other: Self) -> bool:
        return self.case == other.case and (
            self.suite == other.suite or self.case_digest == other.case_digest
        )

    def repeats(self, other: Self) -> bool:
        """Whether this run was scored, on the recipe, data and seed of the other."""
        same = all(
            getattr(self, key) == getattr(other, key) for key in ("recipe_digest", "case_digest", "seed")
        )
        return same and self.status == "ok"


@attrs.frozen(kw_only=True, eq=False)
class Benchmark:
    """What ``grnkit.benchmark`` returns. ``runs`` has a row per recipe, swept value, case and seed."""

    runs: pd.DataFrame
    variant_columns: tuple[str, ...]  # "recipe", the swept keys, and "suite" and "settings" if they vary
    group_columns: tuple[str, ...]
    headline: tuple[str, ...]

    @classmethod
    def of(cls, records: Sequence[Record]) -> Self:
        varying = ["settings"] if len({record.settings for record in records}) > 1 else []
        varying += ["suite"] if _suites_differ(records) else []
        variants = tuple(dict.fromkeys(key for record in records for key in record.variant))
        groups = tuple(dict.fromkeys(key for record in records for key in record.group))
        rows = [
            {
                **{key: record.variant.get(key, "") for key in variants},
                **{key: getattr(record, key) for key in varying},
                **{key: record.group.get(key, "") for key in groups},
                **{key: getattr(record, key) for key in ("case", "seed", "status", "reason")},
                **{name: np.nan if value is None else value for name, value in record.figures.items()},
            }
            for record in records
        ]
        runs = pd.DataFrame(rows)
        headline = tuple(dict.fromkeys(name for record in records for name in record.headline))
        if headline and f"{headline[0]}_chance" in runs:
            ratio = runs[headline[0]] / runs[f"{headline[0]}_chance"]
            runs.insert(runs.columns.tolist().index("reason") + 1, "times_chance", ratio)
        return cls(runs=runs, variant_columns=(*variants, *varying), group_columns=groups, headline=headline)

    @property
    def scored(self) -> pd.DataFrame:
        """The runs whose status is "ok"."""
        return self.runs[self.runs["status"] == "ok"] if "status" in self.runs else self.runs

    @property
    def summary(self) -> pd.DataFrame:
        """The mean and standard deviation of each figure, for each group of cases and for "all" of them.

        `runs` counts the runs that were scored. `times_chance` is a ratio, so its mean is geometric.
        """
        labels = [*self.variant_columns, *self.group_columns]
        figures = [name for name in self.runs if name not in (*labels, "case", "seed", "status", "reason")]
        runs = self.runs[labels].join(self.scored[figures].assign(runs=1))
        if self.group_columns:
            runs = pd.concat([runs, runs.assign(**dict.fromkeys(self.group_columns, "all"))])
        groups = runs.groupby(labels, sort=False)
        table = {"runs": groups["runs"].count()}
        for name in figures:
            table |= {name: groups[name].mean(), f"{name}_sd": groups[name].std()}
        if "times_chance" in figures:
            with np.errstate(divide="ignore"):
                table["times_chance"] = groups["times_chance"].agg(lambda r: np.exp(np.log(r).mean()))
            del table["times_chance_sd"]
        return pd.DataFrame(table).reset_index()


def _suites_differ(records: Sequence[Record]) -> bool:
    """Benchmarks on further data sets of one suite belong together, unless a case's name has two meanings."""
    if len({record.suite.partition("(")[0] for record in records}) > 1:
        return True
    first_of_case: dict[str, Record] = {}
    return not all(record.has_case_of(first_of_case.setdefault(record.case, record)) for record in records)
