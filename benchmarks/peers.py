"""Whole processes against other tools, on one core, with accuracy beside each time.

    python -m venv peers && peers/bin/pip install pandas scenic-rs rustscenic portia-grn
    python benchmarks/peers.py peers/bin/python DATA [size100_1] [forests] [dream4] [bsubtilis] [cells]

DATA holds dream4/ and real/bsubtilis/. Both sides read the same table and write an edge list.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs
import pandas as pd
import shapes
from measuring import GRNKIT, measure, report

import grnkit
from grnkit.core import Dataset, dense

TREES = "--set=method.regressor.trees="
# `grnboost2` stops and scales much as scenic-rs does; with these it does as arboreto and rustscenic do.
LIKE_ARBORETO = (
    "--set=method.regressor.features=0.1",
    "--set=method.regressor.subsample=0.9",
    "--set=method.regressor.paired=false",
    "--set=method.regressor.patience=25",
    "--set=method.regressor.tolerance=0",
    "--set=method.normalise=false",
)


@attrs.frozen
class Comparison:
    """One data set, written out for both sides."""

    name: str
    folder: Path
    gold: Path
    peer_python: Path

    def write(self, data: Dataset) -> None:
        table = pd.DataFrame(dense(data.values), columns=data.genes).rename("s{}".format)
        table.to_csv(self.folder / "table.tsv", sep="\t", index_label="sample")
        (self.folder / "regulators.txt").write_text("\n".join(sorted({*data.regulators} & {*data.genes})))
        (self.folder / "deleted.txt").write_text("\n".join(map(" ".join, data.samples.knockout)))

    def compare(self, peer: tuple[str, ...], ours: tuple[object, ...], source: Path | None = None) -> None:
        table = ["--data", self.folder / "table.tsv", "--genes", "columns"]
        data = ["--data", source] if source else [*table, "--regulators", self.folder / "regulators.txt"]
        our_cost = measure(*GRNKIT, "run", *ours, *data, "--workers", 1, "-o", self.folder / "out")
        script, edges = Path(__file__).with_name("run_peer.py"), self.folder / "peer.tsv"
        one_thread = {"RAYON_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        their_cost = measure(self.peer_python, script, peer[0], self.folder, edges, *peer[1:], env=one_thread)
        report(f"{self.name}: {' '.join(peer)}", f"{their_cost}  AUPR {self.aupr(edges):.3f}")
        ratio = their_cost.cpu / our_cost.cpu
        report(
            f"    {ours[0]}", f"{our_cost}  AUPR {self.aupr(self.folder / 'out/edges.tsv'):.3f} {ratio:5.1f}x"
        )

    def aupr(self, edges: Path) -> float:
        return grnkit.evaluate(edges, self.gold)["aupr"]

    def boosting(self, most_trees: int) -> None:
        limit, ours = f"n_estimators={most_trees}", ("grnboost2", f"{TREES}{most_trees}")
        self.compare(("rustscenic", limit), (*ours, *LIKE_ARBORETO))
        self.compare(("scenic-rs.grnboost2", limit), ours)


def size100_1(data: Path, folder: Path, peer_python: Path) -> None:
    source = data / "dream4/size100_1"
    comparison = Comparison("size100_1", folder, data / "dream4/gold/size100_1.tsv", peer_python)
    comparison.write(grnkit.read(source))
    comparison.boosting(5000)
    comparison.compare(("portia-grn",), ("default",), source)


def forests(data: Path, folder: Path, peer_python: Path) -> None:
    for name, trees, gold in (
        ("dream4/size100_1", 1000, "dream4/gold/size100_1.tsv"),
        ("real/bsubtilis", 20, "real/bsubtilis/gold.tsv"),
    ):
        comparison = Comparison(name, folder, data / gold, peer_python)
        comparison.write(grnkit.read(data / name))
        comparison.compare(("scenic-rs.genie3", f"n_estimators={trees}"), ("genie3", f"{TREES}{trees}"))


def dream4(data: Path, folder: Path, peer_python: Path) -> None:
    for name in (f"size100_{number}" for number in range(1, 6)):
        comparison = Comparison(name, folder, data / f"dream4/gold/{name}.tsv", peer_python)
        comparison.write(grnkit.read(data / "dream4" / name))
        comparison.compare(("scenic-rs.grnboost2",), ("grnboost2",))


def bsubtilis(data: Path, folder: Path, peer_python: Path) -> None:
    source = data / "real/bsubtilis"
    comparison = Comparison("bsubtilis", folder, source / "gold.tsv", peer_python)
    comparison.write(grnkit.read(source))
    comparison.boosting(5000)


def cells(data: Path, folder: Path, peer_python: Path) -> None:
    """The peers make every gene a target, and scenic-rs is slow on many rows, so this is kept small."""
    shapes.cells(folder / "made", seed=0, count=5_000, targets=100)
    comparison = Comparison("5,000 cells", folder, folder / "made/gold.tsv", peer_python)
    comparison.write(grnkit.read(folder / "made/cells.h5ad", regulators=folder / "made/regulators.txt"))
    comparison.boosting(30)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (size100_1, forests, dream4, bsubtilis, cells)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("peer_python", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    for recipe in ("grnboost2", "default"):  # compiling is not what is measured
        grnkit.infer(grnkit.simulate().data, recipe)
    for name in arguments.parts:
        with TemporaryDirectory() as scratch:
            parts[name](arguments.data, Path(scratch), arguments.peer_python)
