"""Time and memory of grnkit.read, beside the usual tool for each format on the same file.

python benchmarks/reading.py [--cells 100000] [--folder DIR] [--only FORMAT] [--plot docs/images/reading.svg]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import numpy as np
import pandas as pd
from scipy import io, sparse
from xopen import xopen

GENES, SAMPLES, GENES_PER_CELL = 20_000, 1000, 500
# Format -> its file, the peer's library, and the peer's call.
FORMATS = {
    "10x folder": ("tenx", "scanpy.io", "read_10x_mtx"),
    "10x .h5": ("cells.h5", "scanpy.io", "read_10x_h5"),
    "CSV of counts": ("counts.csv", "pandas", "read_csv"),
    "CSV of logs": ("logs.csv", "pandas", "read_csv"),
    "Excel": ("logs.xlsx", "pandas", "read_excel"),
}
# Each reading has a process of its own, so that its peak memory is its own. Imports are not counted.
MEASURE = """
import json, resource, sys, time, psutil, scipy.io, h5py, {library}
read = {library}.{call}
if "{library}" == "grnkit":
    grnkit.core.Registry.load()
memory, start = psutil.Process().memory_info().rss, time.process_time()
read(sys.argv[1])
seconds = time.process_time() - start
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
print(json.dumps([seconds, peak - memory]))
"""


def write_tables(folder: Path) -> None:
    """Shuffled Ensembl ids, and sample names that hold a design."""
    rng = np.random.default_rng(0)
    counts = pd.DataFrame(
        rng.poisson(rng.lognormal(4, 2, (GENES, 1)), (GENES, SAMPLES)),
        [f"ENSG{number:011d}" for number in rng.permutation(GENES)],
        [f"line{at // 20}_{at % 10}h_rep{at // 10 % 2 + 1}" for at in range(SAMPLES)],
    )
    logs = np.log2(counts + rng.random(counts.shape)).round(4)
    counts.to_csv(folder / "counts.csv")
    logs.to_csv(folder / "logs.csv")
    logs.iloc[:, :20].to_excel(folder / "logs.xlsx")


def write_cells(folder: Path, cells: int) -> None:
    """One matrix in both of Cell Ranger's forms, with barcodes in order, as it writes them."""
    rng = np.random.default_rng(0)
    step = GENES // GENES_PER_CELL
    genes = np.arange(0, GENES, step, np.int32) + rng.integers(
        step, size=(cells, GENES_PER_CELL), dtype=np.int32
    )
    counts = rng.geometric(0.5, genes.size).astype(np.int32)
    matrix = sparse.csc_array((counts, genes.ravel(), np.arange(cells + 1) * GENES_PER_CELL), (GENES, cells))
    barcodes = sorted("".join(bases) + "-1" for bases in rng.choice(list("ACGT"), (cells, 20)))
    features = {
        "id": [f"ENSG{number:011d}" for number in rng.permutation(GENES)],
        "name": [f"Gene{number}" for number in range(GENES)],
        "feature_type": ["Gene Expression"] * GENES,
    }
    (folder / "tenx").mkdir()
    with xopen(folder / "tenx/matrix.mtx.gz", "wb", threads=0) as file:
        io.mmwrite(file, matrix)
    pd.DataFrame(features).to_csv(folder / "tenx/features.tsv.gz", sep="\t", header=False, index=False)
    pd.Series(barcodes).to_csv(folder / "tenx/barcodes.tsv.gz", header=False, index=False)
    arrays = {
        "data": counts,
        "indices": matrix.indices.astype(np.int64),
        "indptr": matrix.indptr,
        "shape": matrix.shape,
    }
    names = {"barcodes": barcodes, "features/genome": ["GRCh38"] * GENES}
    names |= {f"features/{key}": cells for key, cells in features.items()}
    with h5py.File(folder / "cells.h5", "w") as file:
        for key, values in (arrays | {key: np.array(cells, "S") for key, cells in names.items()}).items():
            file.create_dataset(
                f"matrix/{key}", data=values, compression="gzip", compression_opts=1, shuffle=True
            )


def measured(library: str, call: str, path: Path) -> list[float]:
    """Return CPU seconds, and the bytes by which memory peaked."""
    program = MEASURE.format(library=library, call=call)
    return json.loads(subprocess.check_output([sys.executable, "-c", program, path]))


def plot(ratios: pd.DataFrame, path: Path) -> None:
    import matplotlib as mpl

    mpl.use("svg")
    mpl.rcParams["svg.fonttype"] = "none"
    axes = ratios[::-1].plot.barh(figsize=(6, 2.8), color=["#0072b2", "#e69f00"])
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("grnkit / peer (less is better)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    axes.figure.savefig(path, bbox_inches="tight", metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, help="keep the files here, to use them again")
    parser.add_argument("--only", choices=FORMATS, action="append")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    ratios = {}
    print("format\tpeer\tpeer s\tgrnkit s\ttime ratio\tpeer MB\tgrnkit MB\tmemory ratio")
    with TemporaryDirectory() as temporary:
        folder = options.folder or Path(temporary)
        if not (folder / "cells.h5").exists():
            folder.mkdir(parents=True, exist_ok=True)
            write_tables(folder)
            write_cells(folder, options.cells)
        for name in options.only or FORMATS:
            file, library, call = FORMATS[name]
            theirs, ours = measured(library, call, folder / file), measured("grnkit", "read", folder / file)
            ratios[name] = {"CPU time": ours[0] / theirs[0], "Peak memory": ours[1] / theirs[1]}
            print(
                f"{name}\t{library}.{call}\t{theirs[0]:.2f}\t{ours[0]:.2f}\t{ours[0] / theirs[0]:.2f}"
                f"\t{theirs[1] / 1e6:.0f}\t{ours[1] / 1e6:.0f}\t{ours[1] / theirs[1]:.2f}",
                flush=True,
            )
    if options.plot:
        plot(pd.DataFrame(ratios).T, options.plot)


if __name__ == "__main__":
    main()
