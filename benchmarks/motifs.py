"""`grnkit prior`: its motif scan beside MOODS, its accuracy on yeast, and a genome of a human's size.

python benchmarks/motifs.py ../shared/data VERTEBRATES [--moods PYTHON] [--human]

VERTEBRATES is a file of JASPAR's core motifs for vertebrates. PYTHON is an interpreter with MOODS-python.
"""

import argparse
import json
import subprocess
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from measuring import GRNKIT, measure, report
from scipy import sparse
from sklearn.metrics import average_precision_score

import grnkit
from grnkit.core import Array, Floats
from grnkit.genome.affinity import affinities, word_frequencies
from grnkit.genome.annotation import read_annotation
from grnkit.genome.motifs import read_motifs
from grnkit.genome.regions import find_promoters
from grnkit.genome.sequence import read_regions

LETTERS = np.frombuffer(b"ACGTN", np.uint8)
# MOODS reports the sites with p < 0.0001 on both strands. Only its scan is timed, not its thresholds.
MOODS = """
import json, sys, time
import MOODS.scan, MOODS.tools
sequences, motifs = json.load(sys.stdin)
background = MOODS.tools.bg_from_sequence_dna("".join(sequences), 1)
matrices = [MOODS.tools.log_odds(motif, background, 0.02) for motif in motifs]
matrices += [MOODS.tools.reverse_complement(matrix) for matrix in matrices]
scanner = MOODS.scan.Scanner(7)
thresholds = [MOODS.tools.threshold_from_p(matrix, background, 1e-4) for matrix in matrices]
scanner.set_motifs(matrices, background, thresholds)
batches = ["N".join(sequences[at : at + 500]) for at in range(0, len(sequences), 500)]
times = []
for _ in range(3):
    start = time.process_time()
    sites = sum(len(found) for batch in batches for found in scanner.scan(batch))
    times.append(time.process_time() - start)
print(min(times))
"""


def scan_seconds(sequences: list[Array], motifs: list[Floats], moods: str) -> tuple[float, float]:
    """Return the best of three scans by grnkit, with its background and tables, and by MOODS."""
    links, ours = sparse.eye_array(len(sequences), dtype=np.float32, format="csr"), []
    for _ in range(3):
        start = time.process_time()
        affinities(sequences, motifs, links, word_frequencies(sequences))
        ours.append(time.process_time() - start)
    given = [LETTERS[sequence].tobytes().decode() for sequence in sequences], [m.T.tolist() for m in motifs]
    peer = subprocess.run(
        [moods, "-c", MOODS], input=json.dumps(given), capture_output=True, text=True, check=True
    )
    return min(ours), float(peer.stdout)


def accuracy(data: Path, table: pd.DataFrame) -> None:
    """Score all genes of yeast_stress, for the gold standard's regulators that have a motif."""
    folder = data / "real" / "yeast_stress"
    genes = pd.read_table(folder / "expression.tsv.gz", usecols=[0]).iloc[:, 0]
    for name in ("gold.tsv", "gold_yeastract.tsv"):
        gold = pd.read_table(folder / name, header=None)
        weights = table[table.regulator.isin(gold[0])].pivot(
            index="regulator", columns="target", values="weight"
        )
        weights = weights.reindex(columns=genes).fillna(0)
        truth = (pd.crosstab(gold[0], gold[1]).reindex_like(weights) > 0).to_numpy().ravel()
        by_weight, by_rank = (
            average_precision_score(truth, scores.to_numpy().ravel())
            for scores in (weights, weights.rank(axis=1, method="min") * (weights > 0))
        )
        report(
            f"average precision, {name}",
            f"{by_weight:.3f}; by rank in a motif {by_rank:.3f}; chance {truth.mean():.3f}",
        )


def human_sized(folder: Path, motifs: list[Floats], generator: np.random.Generator) -> None:
    """Write 3.1 billion random bases, 60,000 genes and 300,000 peaks, and time the whole command."""
    lengths = [250_000_000, *[124_000_000] * 23]
    with (
        (folder / "genome.fa").open("wb") as genome,
        (folder / "genes.gtf").open("w") as gtf,
        (folder / "open.bed").open("w") as bed,
    ):
        genes = 0
        for number, length in enumerate(lengths, start=1):
            genome.write(b">chr%d\n" % number)
            for _ in range(length // 1_000_000):
                lines = np.full((12_500, 81), ord("\n"), np.uint8)
                lines[:, :80] = LETTERS[generator.integers(0, 4, (12_500, 80), np.uint8)]
                genome.write(lines.tobytes())
            for start in generator.integers(1, length - 30_000, round(60_000 * length / sum(lengths))):
                genes += 1
                names = f'gene_id "ENSG{genes:011d}"; gene_name "G{genes}";'
                gtf.write(f"{number}\t.\tgene\t{start}\t{start + 25_000}\t.\t{'+-'[genes % 2]}\t.\t{names}\n")
            starts = generator.integers(0, length - 500, round(300_000 * length / sum(lengths)))
            bed.writelines(f"chr{number}\t{start}\t{start + 500}\n" for start in starts)
    with (folder / "motifs.jaspar").open("w") as file:
        for number, motif in enumerate((motifs * 2)[:1000], start=1):
            noise = generator.random(motif.shape) / 100  # equal motifs would be scanned only once
            np.savetxt(file, (motif + noise).T, "%.4f", header=f">M{number} G{number}", comments="")
    files = {"genome": "genome.fa", "annotation": "genes.gtf", "motifs": "motifs.jaspar", "out": "prior.tsv"}
    command = [*GRNKIT, "prior", *(f"--{option}={folder / name}" for option, name in files.items())]
    for what, more in [("promoters", []), ("open peaks", ["--peaks", folder / "open.bed"])]:
        cost = measure(*command, *more)
        report(f"human-sized, 1,000 motifs, {what}", f"{cost}  {cost.output.split(' from ')[0]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("vertebrates", type=Path)
    parser.add_argument("--moods", metavar="PYTHON")
    parser.add_argument("--human", action="store_true", help="writes 3.5 GB of temporary files")
    options = parser.parse_args()
    folder, generator = options.data / "yeast_genome", np.random.default_rng(0)
    files = {
        "genome": folder / "genome.fa.gz",
        "annotation": folder / "genes.gff3.gz",
        "motifs": folder / "motifs.jaspar",
    }
    with warnings.catch_warnings(action="ignore"):
        accuracy(options.data, grnkit.prior(**files))
    real = [motif.frequencies for motif in read_motifs(files["motifs"])]
    many = [motif.frequencies for motif in read_motifs(options.vertebrates)]
    if options.moods:
        genes = read_annotation(files["annotation"])
        promoters = read_regions(files["genome"], genes, find_promoters(genes, 1000, 0).regions)[0]
        cases = {
            "10 yeast motifs": real[:10],
            "169 yeast motifs": real,
            f"{len(many)} vertebrate motifs": many,
        }
        seconds = {what: scan_seconds(promoters, motifs, options.moods) for what, motifs in cases.items()}
        for what, (ours, peer) in seconds.items():
            report(
                f"yeast's promoters, {what}", f"grnkit {ours:.3f} s, MOODS {peer:.3f} s, {peer / ours:.1f}x"
            )
    with TemporaryDirectory() as temporary:
        options_of_yeast = (f"--{option}={path}" for option, path in files.items())
        report(
            "yeast, the whole command",
            measure(*GRNKIT, "prior", *options_of_yeast, "-o", f"{temporary}/yeast.tsv"),
        )
        if options.human:
            human_sized(Path(temporary), many, generator)


if __name__ == "__main__":
    main()
