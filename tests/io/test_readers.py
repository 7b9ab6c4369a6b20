"""The same small matrix in each format, and a Reader from a plugin."""

import gzip
import io
import os
import threading
import zipfile
from pathlib import Path

import attrs
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import mmwrite

import grnkit
from grnkit import InputError
from grnkit.core import Registry, dense, hookimpl, is_sparse
from grnkit.io.readers.builtin import Measurements, Reader, ReadOptions
from grnkit.io.reading import read_dataset

GENES, SAMPLES = ["=1+1", "FOS", "JUN", "NA"], ["wt_0h", "wt_1h", "wt_2h"]
TABLE = pd.DataFrame([[5, 0, 70], [0, 30, 4], [11, 2, 0], [9, 8, 60]], pd.Index(GENES, name="gene"), SAMPLES)
TEXT = TABLE.to_csv().replace("=1", "'=1")


def assert_is_the_table(data):
    assert (list(data.genes), list(data.samples.names)) == (GENES, SAMPLES)
    assert dense(data.values).T.tolist() == TABLE.to_numpy().tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_encoding_plain_and_packed(tmp_path, encoding):
    content = f"Dose: 5 µM at 37 °C\n\n{TEXT}".encode(encoding)
    (tmp_path / "plain.xls").write_bytes(content)
    (tmp_path / "packed.gz").write_bytes(gzip.compress(content))
    with zipfile.ZipFile(tmp_path / "packed.zip", "w") as archive:
        archive.writestr("table.csv", content)

    for path in tmp_path.iterdir():
        assert_is_the_table(grnkit.read(path))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_a_pipe_and_standard_input(tmp_path, monkeypatch):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[gzip.compress(TEXT.encode())], daemon=True).start()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"JUN\n")))

    data = grnkit.read(pipe, regulators="-")

    assert_is_the_table(data)
    assert (data.regulators, data.sources) == (("JUN",), ())


def test_old_excel():
    pytest.importorskip("python_calamine")

    assert_is_the_table(grnkit.read(Path(__file__).parent / "cases/old-excel/counts.xls"))


def test_parquet_as_table_and_as_sheet(tmp_path):
    pytest.importorskip("pyarrow")
    TABLE.to_parquet(tmp_path / "a.parquet")
    TABLE.T.rename_axis("sample").reset_index().to_parquet(tmp_path / "b.parquet")
    pd.DataFrame({"sample": SAMPLES, "time": [0, 5, 7]}).to_parquet(tmp_path / "sheet.parquet")

    assert_is_the_table(grnkit.read(tmp_path / "a.parquet"))
    assert grnkit.read(tmp_path / "b.parquet", samples=tmp_path / "sheet.parquet").samples.time[2] == 7


@pytest.mark.parametrize(
    ("names", "turned", "header"),
    [
        (("matrix.mtx", "features.tsv", "barcodes.tsv"), False, ""),
        (("GSM1_wt_matrix.mtx", "GSM1_wt_genes.tsv", "GSM1_wt_barcodes.tsv"), False, ""),
        (("cells_x_genes.mtx", "cells_x_genes.genes.txt", "cells_x_genes.barcodes.txt"), True, ""),
        (("E-1.counts.mtx", "E-1.counts.mtx_rows", "E-1.counts.mtx_cols"), False, ""),
        (("counts.mtx", "gene_names.csv", "cell_names.csv"), False, "x\n"),
    ],
)
def test_matrix_market(tmp_path, names, turned, header):
    mmwrite(tmp_path / names[0], sparse.coo_array(TABLE.T if turned else TABLE))
    for name, listed in zip(names[1:], (GENES, SAMPLES), strict=True):
        (tmp_path / name).write_text(header + "\n".join(listed))

    for path in (tmp_path, tmp_path / names[0]):
        assert_is_the_table(data := grnkit.read(path))
        assert is_sparse(data.values)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("4 3 900000000000\n1 1 1\n", "memory"),
        ("4 3000000000 1\n1 1 1\n", "the limit is"),
        ("4 3 2\n1 1 1\n", "cannot be read as Matrix Market"),
        ("4 3 1\n9 1 1\n", "cannot be read as Matrix Market"),
        ("7 6 1\n1 1 1\n", "there are names for"),
    ],
)
def test_a_faulty_matrix_is_refused(saved, body, message):
    path = saved(f"%%MatrixMarket matrix coordinate integer general\n{body}", "matrix.mtx")
    with pytest.raises(InputError, match=r"needs features\.tsv"):
        grnkit.read(path)
    saved("\n".join(GENES), "genes.tsv")

    with pytest.raises(InputError, match=message):
        grnkit.read(path)


def write_hdf5(path, arrays):
    with pytest.importorskip("h5py").File(path, "w") as file:
        for key, values in arrays.items():
            file[key] = np.array(values, "S") if isinstance(values, list) else values
    return path


def test_cell_ranger_and_loom(tmp_path):
    def matrix(group, table):
        held = sparse.csc_array(table)
        parts = {"data": held.data, "indices": held.indices, "indptr": held.indptr, "shape": held.shape}
        return {f"{group}/{key}": values for key, values in {**parts, "barcodes": SAMPLES}.items()}

    features = {
        "id": [*GENES, "CD3"],
        "name": list("abcde"),
        "feature_type": ["Gene Expression"] * 4 + ["Antibody"],
    }
    files = {
        "v3.h5": matrix("matrix", np.vstack([TABLE, [1, 2, 3]]))
        | {f"matrix/features/{k}": v for k, v in features.items()},
        "v2.h5": matrix("mm10", TABLE) | {"mm10/genes": GENES, "mm10/gene_names": list("abcd")},
        "a.loom": {
            "matrix": TABLE.to_numpy(),
            "row_attrs/Gene": GENES,
            "col_attrs/CellID": SAMPLES,
            "col_attrs/day": np.arange(3),
        },
    }

    for name, arrays in files.items():
        assert_is_the_table(data := grnkit.read(write_hdf5(tmp_path / name, arrays)))
        assert is_sparse(data.values)
        assert data.samples.time.tolist() == [0, 1, 2]


def test_a_small_file_that_claims_a_huge_matrix_is_refused(tmp_path):
    with pytest.importorskip("h5py").File(tmp_path / "a.loom", "w") as file:
        file.create_dataset("matrix", (500_000, 1_000_000), "f4", chunks=(64, 64))
        file.create_group("row_attrs")

    with pytest.raises(InputError, match="far more than the file holds"):
        grnkit.read(tmp_path / "a.loom")


STAR = "N_unmapped\t9\t9\t9\nN_multimapping\t9\t9\t9\nN_noFeature\t9\t999\t9\nN_ambiguous\t9\t9\t9\n"


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("{}.htseq.counts", "", "{0}\t{1}"),
        ("{}.tsv", "Counts of March\n\n", "{0}\t{1}"),
        ("{}_counts.csv", "Gene,Reads\n", "{0},{1}"),
        ("{}_ReadsPerGene.out.tab", STAR, "{0}\t99\t0\t{1}"),
        ("{}/ReadsPerGene.out.tab", STAR, "{0}\t{1}\t7\t7"),
        ("{}/quant.sf", "Name\tLength\tEffectiveLength\tTPM\tNumReads\n", "{0}\t900\t700.5\t3.5\t{1}.000"),
        ("{}/abundance.tsv", "target_id\tlength\teff_length\test_counts\ttpm\n", "{0}\t900\t700.5\t{1}\t3.5"),
        (
            "{}.genes.results",
            "gene_id\ttranscript_id(s)\tlength\teffective_length\texpected_count\tTPM\tFPKM\n",
            "{0}\tt1,t2\t9\t7\t{1}.00\t3.5\t2.5",
        ),
        (
            "{}.txt",
            "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\n",
            "{0}\tI\t1\t9\t+\t9\t{1}",
        ),
    ],
)
def test_a_file_for_each_sample(tmp_path, name, header, row):
    for sample, counts in TABLE.items():
        (path := tmp_path / name.format(sample)).parent.mkdir(exist_ok=True)
        shuffled = counts.sample(frac=1, random_state=int(sample[3]))
        path.write_text(header + "".join(row.format(*pair) + "\n" for pair in shuffled.items()))
    (tmp_path / "README.txt").write_text("Counts of one run\n")

    assert_is_the_table(data := grnkit.read(tmp_path))
    assert (data.scale, len(data.sources)) == ("counts", 3)
    with pytest.raises(InputError, match=r"one sample|the data has 1"):
        grnkit.check(path, genes="rows")
    path.write_text(path.read_text().replace("FOS", "MYC"))
    with pytest.raises(InputError, match="must list the same genes"):
        grnkit.read(tmp_path)


def test_notes_name_files_without_their_folders(saved):
    path = saved(TEXT.replace("wt_", "/home/someone/wt_").replace("h,", "h.bam,").replace("h\n", "h.bam\n"))

    notes = " ".join(grnkit.read(path, regulators=saved("JUN\nABC\n", "tfs.txt")).notes)

    assert "/" not in notes


@attrs.frozen
class Instrument(Reader):
    """Lines of SAMPLE=VALUES."""

    def recognises(self, path):
        return path.suffix == ".plate"

    def read(self, path, options):
        rows = dict(line.split("=") for line in path.read_text().split())
        values = np.array([row.split("/") for row in rows.values()], float)
        return Measurements(values=values, genes=GENES, samples=list(rows))


def test_a_plugin_adds_a_format(saved):
    class Plugin:
        @hookimpl
        def grnkit_components(self):
            return [Instrument]

    text = "\n".join(f"{sample}={'/'.join(map(str, counts))}" for sample, counts in TABLE.items())

    for options in (
        ReadOptions(path=saved(text, "a.plate")),
        ReadOptions(path=saved(text), reader="Instrument"),
    ):
        assert_is_the_table(data := read_dataset(options, Registry.load(Plugin())))
        assert data.samples.time.tolist() == [0, 1, 2]
