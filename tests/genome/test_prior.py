"""Priors from small made-up genomes, in which the sites were planted."""

import gzip
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import average_precision_score
from typer.testing import CliRunner

import grnkit
from grnkit import InputError
from grnkit.cli.main import build_app
from grnkit.genome.affinity import FLOOR, affinities, word_frequencies
from grnkit.genome.motifs import read_motifs

SITES = {"Abc1": "TGACTCATCGGA", "Def2": "GGTTACCCGCATT"}
LENGTH = 40_000
# id, symbol, first and last base, strand. g5, g6 and g7 are an operon, and g1 and g8 lie at the ends.
GENES = [
    ("g1", "ABC1", 61, 1000, "+"),
    ("g2", "DEF2", 5001, 6000, "+"),
    ("g3", "THR3", 10_001, 11_000, "-"),
    ("g4", "FOU4", 11_401, 12_400, "+"),
    ("g5", "OPE5", 20_001, 21_000, "-"),
    ("g6", "OPE6", 20_997, 22_000, "-"),
    ("g7", "OPE7", 22_021, 23_000, "-"),
    ("g8", "END8", 39_001, 39_950, "-"),
]


def reverse(site):
    return site[::-1].translate(str.maketrans("ACGT", "TGCA"))


PLANTED = {
    10: SITES["Def2"],  # before g1
    4700: reverse(SITES["Abc1"]),  # before g2
    6200: SITES["Def2"],  # after g2, so nobody's
    11_200: SITES["Abc1"],  # between g3 and g4, which face away from it
    23_100: SITES["Def2"],  # before the operon
    39_980: SITES["Abc1"],  # before g8
}
EXPECTED = {"g2>g1", "g1>g2", "g1>g3", "g1>g4", "g2>g5", "g2>g6", "g2>g7", "g1>g8"}


def counts(site):
    return 20 * np.eye(4, dtype=int)[["ACGT".index(base) for base in site]]


def lines(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def jaspar(sites):
    return "".join(
        f">MA000{at}.1 {name}\n"
        + lines([base, "[", *row, "]"] for base, row in zip("ACGT", counts(site).T, strict=True))
        for at, (name, site) in enumerate(sites.items())
    )


def cisbp(site):
    return "Pos\tA\tC\tG\tT\n" + lines([at + 1, *row] for at, row in enumerate(counts(site) / 20))


def gff(chromosome="chr1", kind="gene", attributes="ID=gene:{0};Name={1}"):
    return lines([chromosome, ".", kind, *g[2:4], ".", g[4], ".", attributes.format(*g)] for g in GENES)


def edges(table, least=5):
    strong = table[table.weight >= least]
    return set(strong.regulator + ">" + strong.target)


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return tmp_path / name

    return save


@pytest.fixture
def bases():
    letters = np.random.default_rng(0).choice(list("ACGT"), LENGTH)
    for start, site in PLANTED.items():
        letters[start : start + len(site)] = list(site)
    return "".join(letters)


@pytest.fixture
def files(saved, bases):
    return {
        "genome": saved("genome.fa", f">chr1 made up\n{bases}\n"),
        "annotation": saved("genes.gff3", "##gff-version 3\n" + gff()),
        "motifs": saved("motifs.jaspar", jaspar(SITES)),
    }


def test_sites_are_found_on_both_strands_in_operons_and_at_a_chromosomes_ends(files):
    table = grnkit.prior(**files)

    assert list(table)[:3] == ["regulator", "target", "weight"]
    assert edges(table) == EXPECTED


MEME = "MEME version 5\n\nALPHABET= ACGT\nBackground letter frequencies\nA 0.25 C 0.25 G 0.25 T 0.25\n\n"
OTHER_FORMS = {
    "bare.pfm": "".join(f">{name}\n" + lines(counts(site).T, " ") for name, site in SITES.items()),
    "motifs.meme.gz": MEME
    + "".join(
        f"MOTIF M1 {name}_YEAST.H11MO\n\nlog-odds matrix:\n1 -2 3 4\nletter-probability matrix: alength= 4\n"
        + lines(counts(site) / 20, "  ")
        + "URL http://x\n"
        for name, site in SITES.items()
    ),
    "PWM.txt": "".join(
        f"TF\tT1\nTF Name\t{name}\nGene\tx\nMotif\tM1\nFamily\tbZIP\n{cisbp(site)}\n\n"
        for name, site in SITES.items()
    ),
    "genes.gtf.gz": gff("1", attributes='gene_id "{0}"; gene_name "{1}";'),
    "exons.gtf": gff("Chr1", "exon", 'gene_id "{0}"; transcript_id "t"; gene_name "{1}";').replace(
        "\n", "\r\n"
    ),
    "prokka.gff": gff(kind="CDS", attributes="ID={0};gene={1};locus_tag={0}") + "##FASTA\n>chr1\nACGT\n",
}


@pytest.mark.parametrize("name", OTHER_FORMS)
def test_every_format_gives_the_same_prior(files, saved, name):
    other = {"annotation" if ".g" in name.removesuffix(".gz") else "motifs": saved(name, OTHER_FORMS[name])}

    pd.testing.assert_frame_equal(grnkit.prior(**files | other), grnkit.prior(**files))


def test_a_genome_may_be_gzipped_wrapped_and_soft_masked(files, saved, bases):
    wrapped = "\r\n".join(bases[at : at + 60].lower() for at in range(0, LENGTH, 60))
    genome = saved("genome.fa.gz", f">other\r\nNNNN\r\n>1\r\n{wrapped}")

    pd.testing.assert_frame_equal(grnkit.prior(**files | {"genome": genome}), grnkit.prior(**files))


def test_a_cisbp_download_is_named_through_its_table(files, saved):
    for at, site in enumerate(SITES.values()):
        saved(f"cisbp/pwms/M{at}_2.00.txt", cisbp(site))
    saved("cisbp/pwms/M9_2.00.txt", cisbp(""))
    table = saved(
        "cisbp/TF_Information.txt", "Motif_ID\tDBID\tTF_Name\nM0_2.00\tg1\tx\nM1_2.00\ty\tDef2\n.\tg3\tz\n"
    )

    assert edges(grnkit.prior(**files | {"motifs": table.parent})) == EXPECTED


def test_a_promoter_runs_over_the_origin_of_a_circular_chromosome(files, saved):
    circle = lines([["chr1", ".", "region", 1, LENGTH, ".", "+", ".", "ID=c;Is_circular=true"]])

    table = grnkit.prior(**files | {"annotation": saved("circle.gff", circle + gff())})

    assert edges(table) == EXPECTED | {"g1>g1", "g2>g8"}


def test_shared_motifs_are_grouped_and_unmatched_ones_named(files, saved):
    sites = {**SITES, "thr3": reverse(SITES["Abc1"])[1:], "Nobody": "ACCGTTAA", "FOU4::END8": "CCCCAGGGGTTA"}

    with pytest.warns(UserWarning, match="left out: Nobody"):
        table = grnkit.prior(**files | {"motifs": saved("more.jaspar", jaspar(sites))})

    groups = dict(zip(table.regulator, table.motif_group, strict=True))
    assert (groups["g1"], groups["g2"], groups["g3"]) == ("ABC1/THR3", "", "ABC1/THR3")


def test_only_open_peaks_are_scanned(files, saved):
    peaks = saved(
        "atac.bed", "track name=open\n1\t4650\t4750\n1\t4690\t4800\n1\t23050\t23200\n1\t30000\t30100\n"
    )

    assert edges(grnkit.prior(**files, peaks=peaks)) == {"g1>g2", "g2>g5", "g2>g6", "g2>g7"}


def test_a_regulators_own_peaks_from_the_command_line(files, saved, tmp_path):
    peaks = [(11_100, 11_300, 9), (23_100, 23_200, 2), (5400, 5500, 9), (30_000, 30_100, 50)]
    narrow = saved(
        "a.narrowPeak.gz",
        lines(["1", start, end, ".", 0, ".", signal, 1, 1, 50] for start, end, signal in peaks),
    )
    bed = saved("b.bed", "chr1 0 5e+01\n")
    command = (
        f"prior --annotation {files['annotation']} --peaks Abc1={narrow} g2={bed} -o {tmp_path}/prior.tsv"
    )

    assert CliRunner().invoke(build_app(), command).exit_code == 0

    table = pd.read_table(tmp_path / "prior.tsv")
    assert list(table.regulator + ">" + table.target) == [
        "g1>g3",
        "g1>g4",
        "g1>g2",
        "g1>g5",
        "g1>g6",
        "g1>g7",
        "g2>g1",
    ]


def test_a_prior_is_read_against_ids_or_symbols(files, tmp_path):
    table = grnkit.prior(**files, out=tmp_path / "prior.tsv")

    for column in (0, 1):
        data = pd.DataFrame(np.random.default_rng(0).random((4, 8)), columns=[gene[column] for gene in GENES])
        prior = grnkit.read(data, prior=tmp_path / "prior.tsv").priors[0]
        assert sorted(prior.weights) == sorted(table.weight)
        assert set(prior.genes) <= set(data)


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("genome", ">NC_000001\nACGT\n", "most genes are on chr1, and the genome has NC_000001"),
        ("genome", ">chr1\n" + "ACGT" * 5000, "g5 ends at 21,000, but chr1 has 20,000"),
        ("genome", "ACGT\n", "not a FASTA file"),
        ("annotation", "chr1\t1\t9\n", "has no genes"),
        ("annotation", "chr1\t.\tgene\t9\tx\t.\t+\t.\tID=a\n", "line 1"),
        ("motifs", jaspar({"Other": "ACGTAC"}), "the motifs are Other"),
        ("motifs", ">Abc1\n1 2\n1 2\n1\n1 2\n", "differ in length"),
        ("motifs", ">Abc1\n1 2\n1 -2\n1 2\n1 2\n", "log odds"),
        ("motifs", jaspar({"Abc1": "A" * 51}), "the limit is 50"),
        ("motifs", "words\n", "holds no motifs"),
        ("peaks", "chr9\t1\t9\n", "has peaks on chr9"),
        ("peaks", "chr1\t1\t9\nchr1\t9\t1\n", "line 2"),
        ("peaks", "chr1\t30000\t30100\n", "No peak is on a promoter"),
    ],
)
def test_files_that_do_not_fit_are_refused_with_the_cause(files, saved, option, text, message):
    with pytest.raises(InputError, match=message):
        grnkit.prior(**files | {option: saved("bad.txt", text)})


def test_an_input_is_never_replaced(files):
    with pytest.raises(InputError, match=r"motifs\.jaspar"):
        grnkit.prior(**files, out=files["motifs"])
    assert files["motifs"].read_text() == jaspar(SITES)


sequences = st.lists(st.lists(st.sampled_from([0, 1, 2, 3] * 5 + [4]), max_size=40), min_size=1, max_size=4)


@given(sequences=sequences, widths=st.lists(st.integers(1, 14), min_size=1, max_size=10))
def test_affinity_is_the_likelihood_ratio_summed_over_windows(sequences, widths):
    motifs = [np.random.default_rng(width).dirichlet(np.ones(4), width) for width in widths]
    coded = [np.array(sequence, np.uint8) for sequence in sequences]

    found = affinities(coded, motifs, sparse.eye_array(len(coded), format="csr"), np.full((4,) * 4, 4.0**-4))

    for (row, column), value in np.ndenumerate(found):
        ratios, sequence = 4 * (motifs[row] * (1 - 4 * FLOOR) + FLOOR), sequences[column]
        windows = [sequence[at : at + len(ratios)] for at in range(len(sequence) - len(ratios) + 1)]
        expected = sum(
            math.prod(strand[at, base] for at, base in enumerate(window))
            for window in windows
            for strand in (ratios, ratios[::-1, ::-1])
            if 4 not in window
        )
        assert value == pytest.approx(expected, rel=1e-4)


def test_affinity_is_the_same_on_either_strand_and_averages_one_by_chance():
    generator = np.random.default_rng(0)
    sequence = generator.choice(4, 600_000, p=[0.35, 0.15, 0.15, 0.35]).astype(np.uint8)
    strands, motif = [sequence, 3 - sequence[::-1]], generator.dirichlet(np.ones(4), 7)

    found = affinities(strands, [motif], sparse.eye_array(2, format="csr"), word_frequencies(strands))[0]

    assert found == pytest.approx([2 * len(sequence)] * 2, rel=0.03)
    assert found[0] == pytest.approx(found[1], rel=1e-3)


def test_yeasts_motifs_are_read_as_biopython_reads_them(shared):
    parse = pytest.importorskip("Bio.motifs").parse
    path = shared / "yeast_genome" / "motifs.jaspar"

    with path.open() as file:
        for ours, theirs in zip(read_motifs(path), parse(file, "jaspar"), strict=True):
            assert ours.names == (theirs.name, theirs.matrix_id)
            np.testing.assert_allclose(ours.frequencies.T, [theirs.pwm[base] for base in "ACGT"])


@pytest.mark.filterwarnings("ignore:These motifs match no gene")
def test_yeasts_prior_finds_known_edges(shared):
    folder = shared / "yeast_genome"
    table = grnkit.prior(
        genome=folder / "genome.fa.gz", annotation=folder / "genes.gff3.gz", motifs=folder / "motifs.jaspar"
    )
    gold = pd.read_table(shared / "real" / "yeast_stress" / "gold.tsv", header=None)

    weights = (
        table[table.regulator.isin(gold[0])]
        .pivot(index="regulator", columns="target", values="weight")
        .fillna(0)
    )
    truth = pd.crosstab(gold[0], gold[1]).reindex_like(weights).fillna(0) > 0

    assert average_precision_score(truth.to_numpy().ravel(), weights.to_numpy().ravel()) > 0.09


def test_a_motif_keeps_its_gene_without_tabs_and_its_bases_in_order(tmp_path):
    file = tmp_path / "zinc.txt"
    file.write_text("Gene    G1\nMotif   M1_0.90\nPos A   C   G   T\n1   0   0   0   1\n2   1   0   0   0\n")
    (motif,) = read_motifs(file)
    assert (motif.names, motif.frequencies.argmax(axis=1).tolist()) == (("G1", "M1_0.90"), [3, 0])
    file.write_text("T   A   G   C\n1   0   0   0\n0   1   0   0\n")
    with pytest.raises(InputError, match="order A, C, G, T"):
        read_motifs(file)
