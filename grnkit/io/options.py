"""What to read and how: the schema of a recipe's [data] table and of the command-line options."""

import os
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import attrs

from grnkit.core import InputError, Scale, did_you_mean
from grnkit.core.recipes.building import field_types


def _source(value: Any) -> Any:
    return Path(value).expanduser() if isinstance(value, str | os.PathLike) else value


def _several(value: Any) -> tuple[Any, ...]:
    if isinstance(value, dict):  # where={"strain": "wt"}
        alternatives = {key: _several(item) for key, item in value.items()}
        return tuple(f"{key}={item}" for key, items in alternatives.items() for item in items)
    return () if value is None else tuple(value) if isinstance(value, list | tuple | set) else (value,)


def _sources(value: Any) -> tuple[Any, ...]:
    is_pairs = isinstance(value, list) and value and isinstance(value[0], tuple)
    return (value,) if is_pairs else tuple(map(_source, _several(value)))


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _one_of_type(_: object, field: attrs.Attribute[Any], value: Any) -> None:
    options = get_args(field_types(ReadOptions)[field.name])
    choices = next(get_args(kind) for kind in options if get_origin(kind) is Literal)
    if value is not None and value not in choices:
        flag = field.name.replace("_", "-")
        raise InputError(f"--{flag} cannot be {value!r}.{did_you_mean(str(value), choices)}")


def _enough_bins(_: object, __: object, value: int | None) -> None:
    if value is not None and not 2 <= value <= 1_000_000:
        raise InputError(f"--bins must be from 2 to 1,000,000, but got {value}.")


@attrs.frozen(kw_only=True)
class ReadOptions:
    """docs/formats.md explains each. In Python, a table or list in memory may stand for any file."""

    path: Path | None = attrs.field(default=None, converter=_source)
    samples: Path | None = attrs.field(default=None, converter=_source)
    regulators: Path | None = attrs.field(default=None, converter=_source)
    targets: Path | None = attrs.field(default=None, converter=_source)
    prior: tuple[Path, ...] = attrs.field(default=(), converter=_sources)
    gene_names: Path | None = attrs.field(default=None, converter=_source)
    genes: Literal["rows", "columns"] | None = attrs.field(
        default=None, converter=_lower, validator=_one_of_type
    )
    values: Scale | None = attrs.field(default=None, converter=_lower, validator=_one_of_type)
    layer: str | None = None
    decimal: Literal["point", "comma"] | None = attrs.field(
        default=None, converter=_lower, validator=_one_of_type
    )
    repeated_genes: Literal["sum", "average", "first"] | None = attrs.field(
        default=None, converter=_lower, validator=_one_of_type
    )
    only: Literal["series", "steady"] | None = attrs.field(
        default=None, converter=_lower, validator=_one_of_type
    )
    where: tuple[str, ...] = attrs.field(default=(), converter=_several)
    exclude: tuple[str, ...] = attrs.field(default=(), converter=_several)
    time_column: str | None = None
    pseudotime_columns: tuple[str, ...] = attrs.field(default=(), converter=_several)
    condition_columns: tuple[str, ...] = attrs.field(default=(), converter=_several)
    series_column: str | None = None
    batch_column: str | None = None
    replicates: Literal["shared", "independent"] | None = attrs.field(
        default=None, converter=_lower, validator=_one_of_type
    )
    bins: int | None = attrs.field(default=None, validator=_enough_bins)
