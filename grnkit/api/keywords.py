"""Give a Python function the data options of the command line, as keywords with types and documentation."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Literal, TypedDict, get_type_hints

import attrs
import pandas as pd

from grnkit.io.options import ReadOptions, choices_of

type TableSource = str | PathLike[str] | pd.DataFrame
type GeneSource = TableSource | Iterable[str]
type EdgeSource = TableSource | list[tuple[str, str]]
type Names = str | Sequence[str]


class DataKeywords(TypedDict, total=False):
    """What a caller may pass for each field of ReadOptions, in a form that editors can complete."""

    samples: TableSource | None
    regulators: GeneSource | None
    targets: GeneSource | None
    prior: EdgeSource | Sequence[EdgeSource] | None
    gene_names: TableSource | Mapping[str, str] | None
    reader: str | None
    genes: Literal["rows", "columns"] | None
    values: Literal["counts", "linear", "log", "log2", "log10", "ln"] | None
    layer: str | None
    gene_column: str | None
    value_column: str | None
    decimal: Literal["point", "comma"] | None
    repeated_genes: Literal["sum", "average", "first"] | None
    only: Literal["series", "steady"] | None
    where: Names | Mapping[str, object]
    exclude: Names
    time_column: str | None
    pseudotime_columns: Names
    condition_columns: Names
    series_column: str | None
    batch_column: str | None
    donor_column: str | None
    cell_type_column: str | None
    replicates: Literal["shared", "independent"] | None
    bins: int | None


def with_data_keywords[Function: Callable[..., object]](function: Function) -> Function:
    """Spell out ``**options`` in the signature, and in the docstring where it says ``**options``."""
    signature, fields = inspect.signature(function), attrs.fields_dict(ReadOptions)
    parameters = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    entries = []
    for name, kind in get_type_hints(DataKeywords).items():
        field = fields[name]
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=kind)
        )
        described = _in_words(field)
        entries.append(f"{name} : {described}, optional\n{textwrap.indent(field.metadata['help'], '    ')}")
    function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    function.__doc__ = (inspect.getdoc(function) or "").replace("**options", "\n".join(entries))
    return function


def _in_words(field: attrs.Attribute[object]) -> str:
    if choices := choices_of(field):
        return f"{{{', '.join(map(repr, choices))}}}"
    kinds = {
        "SHEET": "path or DataFrame",
        "FILE": "path, DataFrame or list",
        "N": "int",
        "COLUMN=VALUE": "dict",
    }
    return kinds.get(field.metadata["placeholder"], "str or list of str" if field.default == () else "str")
