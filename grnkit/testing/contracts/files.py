"""Contracts of Readers and Exporters."""

import gzip
import zipfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from grnkit.core import Exporter, Method, Network, dense, from_table
from grnkit.io.readers.builtin import Measurements, Reader, ReadOptions
from grnkit.testing import strategies
from grnkit.testing.contracts.base import Contract, holds, require
from grnkit.testing.contracts.methods import MethodContract
from grnkit.testing.contracts.plain_data import plain_data
from grnkit.testing.variants import installed

_TABLE = "gene\ts1\ts2\ts3\nG1\t1.5\t2.5\t3.5\nG2\t4.5\t5.5\t6.5\n"
# Every Reader is asked about every path that a user gives. None stands for a folder.
_OTHER_FILES = {
    "expression.tsv": _TABLE.encode(),
    "expression.txt": _TABLE.encode(),
    "expression.csv": _TABLE.replace("\t", ",").encode(),
    "expression.tsv.gz": gzip.compress(_TABLE.encode(), mtime=0),
    "empty.txt": b"",
    "binary": bytes(range(255, 0, -1)),
    "folder": None,
}


def _has_examples(reader: Reader) -> bool:
    return bool(getattr(reader, "tested_on", ()))


class ReaderContract(Contract[Reader]):
    """A Reader's class may set ``tested_on``, a tuple of paths of small files in its format."""

    interface = Reader
    arguments = MappingProxyType({"file": st.sampled_from(list(_OTHER_FILES))})

    def call(self, file: str) -> dict[str, Any] | None:
        with TemporaryDirectory() as folder:
            path, content = Path(folder, file), _OTHER_FILES[file]
            if content is None:
                path.mkdir()
            else:
                path.write_bytes(content)
            return self.contents(path) if self.component.recognises(path) else None

    def contents(self, path: Path) -> dict[str, Any] | None:
        """Return what was read, if the Reader says which the genes are. A bare table is grnkit's to read."""
        read = self.component.read(path, ReadOptions(path=path))
        require(not isinstance(read, np.ndarray | list | dict | None), f"it returned {type(read).__name__}")
        if not isinstance(read, Measurements):
            require(not (isinstance(read, pd.DataFrame) and read.empty), "its table is empty")
            return None
        shape = read.values.shape[0] if read.samples is None else len(read.samples), len(read.genes)
        require(
            read.values.shape == shape, f"its values are {read.values.shape}, not samples x genes {shape}"
        )
        require(read.values.dtype.kind in "biuf", f"its values are {read.values.dtype}, not numbers")
        for heading, cells in read.columns.items():
            require(len(cells) == shape[0], f"its column {heading!r} does not have an entry per sample")
        return {"genes": list(read.genes), "values": dense(read.values)}

    @holds(usual=True)
    def leaves_other_formats_alone(self, file: str) -> None:
        """It does not recognise an ordinary table, unless it reads that table rightly."""
        if (read := self.call(file)) is not None:
            require(read["genes"] == ["G1", "G2"], f"it took the file, and found the genes {read['genes']}")

    @holds(when=_has_examples, effort=0)
    def reads_its_own_examples(self) -> None:
        """It recognises and reads each path in `tested_on`, and leaves a copy of it unchanged."""
        for example in map(Path, getattr(self.component, "tested_on", ())):
            require(self.component.recognises(example), f"it does not recognise {example}")
            with TemporaryDirectory() as folder:
                copy = example.copy_into(folder)
                before = _contents(Path(folder))
                self.contents(copy)
                require(_contents(Path(folder)) == before, f"it wrote to or beside {example.name}")


def _contents(folder: Path) -> dict[str, Any]:
    """Return the bytes of each file. Of a workbook, which is a ZIP archive, leave out when it was made."""
    found: dict[str, Any] = {}
    for file in filter(Path.is_file, folder.rglob("*")):
        found[file.name] = file.read_bytes()
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                found[file.name] = [
                    archive.read(n) for n in archive.namelist() if not n.startswith("docProps")
                ]
    return found


@cache
def _with_rules() -> Network:
    """Return a network with a Boolean model, for formats that hold a whole model."""
    return MethodContract(from_table(Method, _BOOLEAN_SEARCH, installed())).call(plain_data(0), 0)


_BOOLEAN_SEARCH = {
    "use": "search",
    "model": {"use": "lagged", "discretizer": {"use": "kmeans", "levels": 2}},
    "selector": "mifs",
    "searcher": "swap",
}


class ExporterContract(Contract[Exporter]):
    interface = Exporter
    arguments = MappingProxyType({"network": strategies.networks(), "top": st.sampled_from([None, 2, 0])})
    effort = 0.3

    def call(self, network: Network, top: int | None) -> dict[str, Any]:
        if not self.component.ranks_edges:
            network, top = _with_rules(), None
        rows, columns = network.ranking(among=self.component.eligible(network))
        with TemporaryDirectory() as folder:
            path = Path(folder, f"network.{self.component.name}")
            self.component.write(network, rows[:top], columns[:top], path)
            require(path.is_file(), "it did not write to `path`")
            return _contents(Path(folder))

    @holds(when=lambda exporter: exporter.ranks_edges, effort=0)
    def writes_only_the_edges_given(self) -> None:
        """Of three edges, the best one alone gives another file than all three do."""
        network = Network(
            regulators=["A"],
            targets=["B", "C", "D"],
            scores=np.array([[0.9, 0.8, 0.7]]),
            signs=np.ones((1, 3), np.int8),
            selected=np.ones((1, 3), bool),
        )
        require(self.call(network, 1) != self.call(network, None), "the two files are the same")
