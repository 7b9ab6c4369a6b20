"""A network as a table: the edge lists of other tools, a matrix, and a worksheet."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import attrs
import numpy as np

from grnkit.core import Bools, Exporter, InputError, Ints, Network
from grnkit.io.exporters.checks import NOT_IN_XML, refuse_names
from grnkit.io.writing import write_tables

if TYPE_CHECKING:
    import pandas as pd

_VALUES_AT_ONCE = 200_000
_WORKSHEET_ROWS = 1_048_575


class _Scored(Exporter):
    """Three columns: regulator, target and score."""

    headings: ClassVar[tuple[str, ...]] = ()
    separator: ClassVar[str | None] = "\t"  # None follows the file's name

    def eligible(self, network: Network) -> Bools:
        return network.between_genes

    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        bare = Network(regulators=network.regulators, targets=network.targets, scores=network.scores)
        parts = (part.iloc[:, :3] for part in bare.edge_tables(rows, columns))
        named = (part.set_axis(self.headings or part.columns, axis=1) for part in parts)
        write_tables(named, path, header=bool(self.headings), separator=self.separator)


@attrs.frozen
class Dream(_Scored):
    """Regulator, target and score with no header, for DREAM's scoring scripts."""

    name = "dream"


@attrs.frozen
class Beeline(_Scored):
    """BEELINE's rankedEdges.csv, which has tabs whatever its name."""

    name = "beeline"
    headings = ("Gene1", "Gene2", "EdgeWeight")


@attrs.frozen
class Arboreto(_Scored):
    """The adjacencies that pySCENIC reads. Scores of 0 are left out, as arboreto leaves them out."""

    name = "arboreto"
    headings = ("TF", "target", "importance")
    separator = None

    def eligible(self, network: Network) -> Bools:
        return network.between_genes & (network.scores != 0)


@attrs.frozen
class Matrix(Exporter):
    """Targets x regulators, as the Inferelator reads them. A pair that is left out has 0."""

    name = "matrix"

    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        import pandas as pd

        scores = np.zeros(network.scores.shape[::-1])
        scores[columns, rows] = network.scores[rows, columns]
        step = max(1, _VALUES_AT_ONCE // len(network.regulators))

        def parts() -> Iterator[pd.DataFrame]:
            for start in range(0, len(scores), step):
                part = pd.DataFrame(scores[start : start + step], columns=list(network.regulators))
                part.insert(0, "target", network.targets[start : start + step], allow_duplicates=True)
                yield part

        write_tables(parts(), path)


@attrs.frozen
class Excel(Exporter):
    """Every column of edges.tsv in a worksheet, with each name as text."""

    name = "xlsx"

    def write(self, network: Network, rows: Ints, columns: Ints, path: Path) -> None:
        import pandas as pd

        try:
            from openpyxl import Workbook
            from openpyxl.cell import WriteOnlyCell
        except ImportError as error:
            raise InputError(
                'Excel files need openpyxl. In the grnkit folder: pip install ".[excel]"'
            ) from error
        if len(rows) > _WORKSHEET_ROWS:
            raise InputError(
                f"A worksheet holds {_WORKSHEET_ROWS:,} edges, and there are {len(rows):,}. Give --top N."
            )
        refuse_names(network, NOT_IN_XML, "Excel")
        book = Workbook(write_only=True)
        sheet = book.create_sheet("edges")
        sheet.freeze_panes = "A2"

        def cell(value: object) -> object:
            if not isinstance(value, str) or not value:
                return None if pd.isna(value) or value == "" else value
            text = WriteOnlyCell(sheet, value)
            text.data_type, text.number_format = "s", "@"  # never a formula, an error or, once edited, a date
            return text

        for number, part in enumerate(network.edge_tables(rows, columns)):
            for row in [*([] if number else [part.columns]), *part.astype(object).to_numpy()]:
                sheet.append([cell(value) for value in row])
        book.save(path)
