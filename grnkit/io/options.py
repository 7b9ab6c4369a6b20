"""What to read and how. Each option is declared here once, for recipes, the command line and Python."""

# ruff: noqa: RUF009 (_option returns an attrs field)

import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import attrs

_MOST_BINS = 1_000_000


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


def choices_of(field: attrs.Attribute[Any]) -> tuple[str, ...]:
    kinds = get_args(field.type)
    return next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), ())


def flag_of(field: attrs.Attribute[Any]) -> str:
    return field.metadata["flag"] or f"--{field.name.replace('_', '-')}"


def as_options(flag: str, values: Iterable[str], joint: str = " ") -> str:
    """Spell an option for each value, ready to be pasted into a shell."""
    return joint.join(f"{flag} {shlex.quote(value)}" for value in values)


def _one_of_type(_: object, field: attrs.Attribute[Any], value: Any) -> None:
    if value is not None and value not in choices_of(field):
        from grnkit.core import InputError, did_you_mean  # `--help` needs this module, but not NumPy

        hint = did_you_mean(str(value), choices_of(field))
        raise InputError(f"{flag_of(field)} cannot be {value!r}.{hint}")


def _enough_bins(_: object, __: object, value: int | None) -> None:
    if value is not None and not 2 <= value <= _MOST_BINS:
        from grnkit.core import InputError

        raise InputError(f"--bins must be from 2 to {_MOST_BINS:,}, but got {value}.")


def _option(panel: str, placeholder: str, text: str, flag: str = "", **field: Any) -> Any:
    """``panel`` and ``placeholder`` are for `--help`. With no placeholder, it shows the choices."""
    if not placeholder:
        field = {"converter": _lower, "validator": _one_of_type}
    metadata = {"panel": panel, "placeholder": placeholder, "help": text, "flag": flag}
    field.setdefault("default", None)
    return attrs.field(**field, metadata=metadata)


_FILES, _TABLE, _DESIGN = "Data", "Reading the table", "Design"
_FILE: dict[str, Any] = {"converter": _source}
_LIST: dict[str, Any] = {"converter": _several, "default": ()}


@attrs.frozen(kw_only=True)
class ReadOptions:
    """docs/formats.md says more of each. In Python, a table or list in memory may stand for any file."""

    path: Path | None = _option(
        _FILES, "PATH", "An expression table or a folder; - is a pipe.", "--data", **_FILE
    )
    samples: Path | None = _option(
        _FILES, "SHEET", "A sample sheet: sample, time, condition and so on.", **_FILE
    )
    regulators: Path | None = _option(_FILES, "FILE", "The genes that may regulate.", **_FILE)
    targets: Path | None = _option(_FILES, "FILE", "The genes to find regulators for.", **_FILE)
    prior: tuple[Path, ...] = _option(
        _FILES, "FILE", "Likely edges: a list, a matrix, gene sets or STRING.", converter=_sources, default=()
    )
    gene_names: Path | None = _option(_FILES, "FILE", "A table of gene ids and their symbols.", **_FILE)

    reader: str | None = _option(_TABLE, "NAME", "The Reader to use, where the format is not recognised.")
    genes: Literal["rows", "columns"] | None = _option(_TABLE, "", "Which way round the table is.")
    values: Literal["counts", "linear", "log", "log2", "log10", "ln"] | None = _option(
        _TABLE, "", "What the values are."
    )
    layer: str | None = _option(_TABLE, "NAME", "The matrix (X, raw, a layer), worksheet or GEO platform.")
    gene_column: str | None = _option(_TABLE, "COLUMN", "The column that names the genes.")
    value_column: str | None = _option(_TABLE, "COLUMN", "Which of several measures to read, such as TPM.")
    decimal: Literal["point", "comma"] | None = _option(
        _TABLE, "", "The decimal mark, where it is ambiguous."
    )
    repeated_genes: Literal["sum", "average", "first"] | None = _option(
        _TABLE, "", "How to merge genes that have the same name."
    )

    only: Literal["series", "steady"] | None = _option(
        _DESIGN, "", "Use only time series, or only steady states."
    )
    where: tuple[str, ...] = _option(_DESIGN, "COLUMN=VALUE", "Keep the samples that match.", **_LIST)
    exclude: tuple[str, ...] = _option(
        _DESIGN, "SAMPLE", "Samples to leave out; * matches any text.", **_LIST
    )
    time_column: str | None = _option(
        _DESIGN, "COLUMN", "The column of times, two as in day+hour, or 'none'."
    )
    pseudotime_columns: tuple[str, ...] = _option(
        _DESIGN, "COLUMN", "A column of pseudotimes for each branch.", "--pseudotime-column", **_LIST
    )
    condition_columns: tuple[str, ...] = _option(
        _DESIGN, "COLUMN", "The columns that make a condition, or 'none'.", "--condition-column", **_LIST
    )
    series_column: str | None = _option(_DESIGN, "COLUMN", "The column that names each time course.")
    batch_column: str | None = _option(_DESIGN, "COLUMN", "The batches to adjust for, or 'none'.")
    donor_column: str | None = _option(_DESIGN, "COLUMN", "The donor or line, which pairs replicates.")
    cell_type_column: str | None = _option(_DESIGN, "COLUMN", "The column of cell types or clusters.")
    replicates: Literal["shared", "independent"] | None = _option(
        _DESIGN, "", "Whether replicates share one trajectory."
    )
    bins: int | None = _option(
        _DESIGN, "N", "How many time points to make of each pseudotime branch.", validator=_enough_bins
    )
