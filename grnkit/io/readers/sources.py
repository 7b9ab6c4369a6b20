"""Choose the Reader for a path, and parse a path or an object."""

from pathlib import Path
from typing import Any

import attrs
import pandas as pd

from grnkit.core import InputError, Registry
from grnkit.core.component import require_type
from grnkit.io.options import ReadOptions
from grnkit.io.readers.builtin import IN_ORDER
from grnkit.io.readers.hdf5 import from_anndata, is_anndata
from grnkit.io.readers.reader import Measurements, Reader, require_no_layer
from grnkit.io.tables.grid import Grid
from grnkit.io.tables.opening import on_disk


def parse(options: ReadOptions, registry: Registry | None = None) -> Measurements | Grid:
    source = options.path
    if is_anndata(source):
        return from_anndata(source, options)
    if isinstance(source, pd.DataFrame):
        require_no_layer(options, "a DataFrame")
        return attrs.evolve(Grid.of_frame(source), usual_side="columns")
    if not isinstance(source, Path):
        raise InputError(f"The data must be a path, a DataFrame or an AnnData, not {type(source).__name__}.")
    path = on_disk(source)
    reader = _reader_for(path, options.reader, registry or Registry.load())
    with reader.attributing_errors():
        # In place of a DataFrame, the built-in reader of text gives a Grid, which knows its line numbers.
        parsed: Any = reader.read(path, options)
        if isinstance(parsed, pd.DataFrame):
            return Grid.of_frame(parsed, str(source))
        if isinstance(parsed, Grid):
            return attrs.evolve(parsed, name=str(source))
        require_type(parsed, Measurements)
        _require_names_fit(parsed)
    parsed.name = parsed.name or str(source)
    return parsed


def _reader_for(path: Path, name: str | None, registry: Registry) -> Reader:
    if name is not None:
        return registry.component(Reader, name)()
    plugins = [kind for _, kind in sorted(registry.of(Reader).items()) if kind not in IN_ORDER]
    for kind in (*plugins, *IN_ORDER):
        reader = kind()
        with reader.attributing_errors():
            if reader.recognises(path):
                return reader
    raise InputError(
        f"{path} holds no data that is known by its name: expression.tsv, a 10x matrix, a count file for each"
        " sample, or BEELINE's or DREAM's files. Give --data the table itself."
    )


def _require_names_fit(parsed: Measurements) -> None:
    samples, genes = parsed.values.shape
    if genes != len(parsed.genes) or (parsed.samples is not None and samples != len(parsed.samples)):
        raise ValueError(f"its values have shape {parsed.values.shape}, which is not samples x genes")
