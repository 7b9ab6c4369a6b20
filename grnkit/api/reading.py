"""Read expression data and its design."""

from collections.abc import Mapping
from typing import Any, Protocol, Unpack

import attrs

from grnkit.api import provenance
from grnkit.api.keywords import DataKeywords, TableSource, with_data_keywords
from grnkit.core import Dataset, InputError, did_you_mean
from grnkit.io.options import ReadOptions
from grnkit.io.reading import read_dataset as read_with

__all__ = ["read", "read_with", "with_options"]


class AnnDataLike(Protocol):
    """An AnnData, named without importing that optional library."""

    obs_names: Any
    layers: Any


@with_data_keywords
def read(source: TableSource | AnnDataLike, **options: Unpack[DataKeywords]) -> Dataset:
    """Read expression values and work out their design.

    The keywords are the data options of the command line. A DataFrame or a list may stand for any file.

    Parameters
    ----------
    source : path, DataFrame or AnnData
        A table, a folder or a single-cell file; docs/formats.md lists the formats. A DataFrame has its
        samples in rows, unless its names show the reverse.
    **options

    Returns
    -------
    Dataset
        The values as samples x genes, with the design in ``samples``. Its ``notes`` say how it was read.

    Raises
    ------
    InputError
        If a file is faulty, or could be read in two ways. The message gives the option to add.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame(
    ...     {"wt_0h": [5.1, 7.0], "wt_2h": [6.3, 7.4], "wt_4h": [8.2, 9.9]}, index=["GATA1", "KLF1"]
    ... )
    >>> data = grnkit.read(table, regulators=["GATA1"])
    >>> data.genes, data.samples.time.tolist()
    (('GATA1', 'KLF1'), [0.0, 2.0, 4.0])
    """
    chosen = with_options(ReadOptions(), source, options)
    return provenance.remembered(read_with(chosen), chosen)


def with_options(base: ReadOptions, source: Any, options: Mapping[str, Any]) -> ReadOptions:
    known = attrs.fields_dict(ReadOptions)
    if unknown := sorted(set(options) - set(known)):
        raise InputError(f"There is no option {unknown[0]!r}.{did_you_mean(unknown[0], known)}")
    return attrs.evolve(base, **{**options, **({} if source is None else {"path": source})})
