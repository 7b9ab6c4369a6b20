"""Compare and print what components take and return."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

import attrs
import numpy as np

from grnkit.core import Component, Dataset, EdgeList, Inputs, dense
from grnkit.core.recipes.building import default_of


def _parts(value: Any) -> Mapping[str, Any] | None:
    if isinstance(value, Inputs):
        return {"values": value.values, "names": value.names}
    if attrs.has(type(value)):
        return attrs.asdict(value, recurse=False)
    if isinstance(value, tuple | list):
        return {str(index): item for index, item in enumerate(value)}
    return value if isinstance(value, Mapping) else None


def differences(first: Any, second: Any, tolerance: float, path: str) -> Iterator[str]:
    """Say where two values differ. NaN equals NaN, and a sparse matrix equals its dense form."""
    ours, theirs = _parts(first), _parts(second)
    if ours is None or theirs is None:
        first, second = (dense(value) if hasattr(value, "tocsc") else value for value in (first, second))
        if not _close(np.asarray(first), np.asarray(second), tolerance):
            yield f"{path} is {shown(first)}, then {shown(second)}"
    elif ours.keys() != theirs.keys():
        yield f"{path} has the entries {list(ours)}, then {list(theirs)}"
    else:
        for key in ours:
            yield from differences(ours[key], theirs[key], tolerance, f"{path}.{key}")


def _close(first: Any, second: Any, tolerance: float) -> bool:
    if first.shape != second.shape or {first.dtype.kind, second.dtype.kind} != {"f"}:
        return np.array_equal(first, second)
    return np.allclose(first, second, rtol=tolerance, atol=tolerance, equal_nan=True)


def shown(value: Any) -> str:
    """Print a value in full, without the fields that are at their defaults."""
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    if isinstance(value, Inputs):
        return f"Inputs({shown(dense(value.values))})"
    if isinstance(value, EdgeList):
        edges = zip(value.regulators, value.targets, value.signs, strict=True)
        listed = [f"{value.genes[i]} -{'?>|'[sign]} {value.genes[j]}" for i, j, sign in edges]
        return f"EdgeList({', '.join(listed)}{'' if value.directed else '; undirected'})"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, Component) or not attrs.has(type(value)):
        return repr(value)
    lines = [_as_table(value)] if isinstance(value, Dataset) else []
    for field in attrs.fields(type(value)):
        text = shown(getattr(value, field.name))
        is_in_table = isinstance(value, Dataset) and field.name in ("values", "genes", "samples")
        if text != shown(default_of(field)) and not is_in_table:
            lines.append(f"{field.name}={text},")
    return f"{type(value).__name__}(\n" + textwrap.indent("\n".join(lines), "    ") + "\n)"


def _as_table(data: Dataset) -> str:
    samples, table = data.samples, data.to_frame()
    for name in ("series", "condition", "time", "weight"):
        table[name] = getattr(samples, name)
    for name in ("knockout", "knockdown", "overexpression"):
        if any(getattr(samples, name)):
            table[name] = ["+".join(genes) for genes in getattr(samples, name)]
    table[[f"input:{name}" for name in samples.stimuli]] = samples.stimulus
    return table.to_string(na_rep="-")
