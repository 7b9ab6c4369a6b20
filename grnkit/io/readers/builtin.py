"""The built-in Readers, offered like anyone's. These names are public.

Every command imports this module, so each format's parser is imported only when a file is looked at.
"""

from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

import attrs

from grnkit.core import Component, hookimpl
from grnkit.io.options import ReadOptions
from grnkit.io.readers.reader import Measurements, Reader, require_no_layer

__all__ = ["Measurements", "ReadOptions", "Reader"]


class _Imported:
    """Hands the work to the functions ``recognises`` and ``read`` of a module beside this one."""

    module: ClassVar[str]
    has_layers: ClassVar[bool] = False

    def recognises(self, path: Path) -> bool:
        return import_module(f"grnkit.io.readers.{self.module}").recognises(path)

    def read(self, path: Path, options: ReadOptions) -> Any:
        if not self.has_layers:
            require_no_layer(options, path)
        return import_module(f"grnkit.io.readers.{self.module}").read(path, options)


@attrs.frozen
class Hdf5(_Imported, Reader):
    """AnnData's .h5ad, Cell Ranger's .h5, and loom."""

    name = module = "hdf5"
    has_layers = True


@attrs.frozen
class MatrixMarket(_Imported, Reader):
    """A 10x folder, or any Matrix Market file with lists of its genes and cells beside it."""

    name, module = "matrix-market", "matrix_market"


@attrs.frozen
class Geo(_Imported, Reader):
    """GEO's series matrix and SOFT files, with the samples' characteristics."""

    name = module = "geo"
    has_layers = True


@attrs.frozen
class Gct(_Imported, Reader):
    """GCT 1.2 and 1.3."""

    name = module = "gct"


@attrs.frozen
class Dream(_Imported, Reader):
    """A DREAM3 or DREAM4 folder, or one of its files, with the challenge's design."""

    name = module = "dream"


@attrs.frozen
class CountFiles(_Imported, Reader):
    """A folder with a file for each sample, from HTSeq, STAR, featureCounts, salmon, kallisto or RSEM."""

    name, module = "count-files", "count_files"


@attrs.frozen
class AnyTable(_Imported, Reader):
    """A table, wide or long, as text, a workbook or Parquet."""

    name = module = "table"
    has_layers = True


IN_ORDER: tuple[type[Reader], ...] = (Hdf5, MatrixMarket, Geo, Gct, Dream, CountFiles, AnyTable)  # of asking


@hookimpl
def grnkit_components() -> tuple[type[Component], ...]:
    return IN_ORDER
