"""Networks and lists as databases and other tools lay them out."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grnkit
from grnkit import InputError
from grnkit.io.edges.reading import read_gold, read_network
from grnkit.io.gene_names import GeneNames

GENES = ["TFA", "TFB", "TG1", "TG2", "TG3", "TG4"]
EDGES = {"TFA?TG1", "TFA?TG2", "TFA?TG3", "TFB?TG4"}


def table_of(genes):
    return pd.DataFrame(np.random.default_rng(0).random((5, len(genes))), columns=genes)


def weights(listed):
    parts = zip(listed.regulators, listed.targets, listed.weights, listed.signs, strict=True)
    return {listed.genes[r] + "?+-"[sign] + listed.genes[t]: weight for r, t, weight, sign in parts if weight}


def prior_of(source, genes=GENES, **options):
    return weights(grnkit.read(table_of(genes), prior=source, **options).priors[0])


def ranked(source, **options):
    table = read_network(source, **options).edges()
    return list(table.regulator + table.sign.replace("", "?") + table.target)


LAYOUTS = {
    "regulons.gmt": "TFA\t\tTG1\tTG2\tTG3\nTFB\t\tTG4\n",
    "scenic.gmt": "TFA_extended (3g)\tna\tTG1\tTG2\tTG3\nTFB (1g)\tna\tTG4\n",
    "msigdb.GMT": "TFB_TARGET_GENES\thttp://x/y\tTG4\r\nTFA_TARGET_GENES\thttp://x/z\tTG1\tTG2\tTG3\t\r\n",
    "gmt.txt": "TFA\ttargets of A\tTG1\tTG2\tTG3\nTFB\ttargets of B\tTG4\n",
    "even.txt": "TFA\t\tTG1\tTG2\nTFB\t\tTG4\tTG4\nTFA\t\tTG3\tTG2\n",
    "adjacency.csv": "TFA,TG1,TG2,TG3\nTFB,TG4\nTFB,TG4,TG4\n",
    "numbered_targets.csv": "TF,t1,t2,t3\nTFA,TG1,TG2,TG3\nTFB,TG4,,\n",
    "numbered_regulators.csv": "target,TF1,TF2\nTG1,TFA,TFA\nTG2,TFA,\nTG3,TFA,TFA\nTG4,TFB,TFB\n",
    "genes_regulators.csv": "gene,regulator 1,regulator 2\nTG1,TFA,TFA\nTG2,TFA,\nTG3,TFA,\nTG4,TFB,TFB\n",
    "numbered_among_others.csv": "TF2,note,target,TF1\n,a,TG1,TFA\nTFA,b,TG2,\nNA,c,TG3,TFA\nTFB,d,TG4,TFB\n",
    "numbered_genes.csv": "gene2,gene1,gene3,TF\nTG1,TG2,TG3,TFA\n,TG4,,TFB\n",
    "numbered_remarks.csv": "TF,target,t1,t2\nTFA,TG1,a,b\nTFA,TG2,c,d\nTFA,TG3,e,f\nTFB,TG4,g,h\n",
    "spaces.sif": "TFA typeA TG1\nTFA typeB TG2 TG3\nTG1\nTFB x TG4\n",
    "sif.txt": "TFA\tTF-target\tTG1\nTFA\tTF-target\tTG2\nTFA\tTF-target\tTG3\nTFB\tTF-target\tTG4\n",
    "headed.sif": "source\tinteraction\ttarget\nTFA\tpd\tTG1\tTG2\tTG3\nTFB\tpd\tTG4\n",
    "ctx.csv": ",,Enrichment,Enrichment\n,,NES,TargetGenes\nTF,MotifID,,\n"
    "TFA,m1,3.4,\"[('TG1', 1.2), ('TG2', 0.7)]\"\nTFA,m2,3.1,\"[('TG2', np.float64(0.7)), ('TG3', 2.0)]\"\n"
    "TFB,m3,4.0,\"[('TG4', 0.9)]\"\n",
    "semicolons.tsv": "Targets\tRegulator\nTG1; TG2;TG3\tTFA\nTG4\tTFB\n",
    "blanks.csv": "TF,n,target genes\nTFA,3,TG1 TG2 TG3\nTFB,1,TG4\n",
    "commas.tsv": "TFA\tTG1,TG2,TG3\nTFB\tTG4\n",
    "bars.tsv": "tf\ttarget\nTFA\tTG1|TG2|TG3\nTFB\tTG4\n",
    "python.tsv": "regulon\tgenes\nTFA\t['TG1', 'TG2', 'TG3']\nTFB\t['TG4']\n",
    "r.tsv": 'tf\ttargets\nTFA\tc("TG1", "TG2", "TG3")\nTFB\tTG4\n',
    "base.csv": ",peak_id,gene_short_name,TFA,TFB\n0,chr1_1_9,TG1,1.0,0.0\n1,chr1_20_29,TG1,1.0,0.0\n"
    "2,chr2_1_9,TG2,1.0,0.0\n3,chr3_1_9,TG3,1.0,0.0\n4,chr4_1_9,TG4,0.0,1.0\n",
    "base.tsv": "gene\tchr\tstart\tend\tTFB\tTFA\nTG1\tI\t1\t9\t0\t1\n"
    "TG2\tI\t21\t29\t0\t1\nTG3\tI\t31\t39\t0\t1\n"
    "TG4\tII\t1\t9\t1\t0\n",
    "tflink.tsv": "UniprotID.TF\tUniprotID.Target\tName.TF\tName.Target\tPubmedID\nP1\tQ1\tTFA\tTG1\t123\n"
    "P1\tQ2\tTFA\tTG2\t124\nP1\tQ3\tTFA\tTG3\t9\nP2\tQ4\tTFB\tTG4\t7\n",
    "regnetwork.txt": "TFA\t11\tTG1\t21\nTFA\t11\tTG2\t22\nTFA\t11\tTG3\t23\nTFB\t12\tTG4\t24\n",
    "one_heading.csv": "target,controller\nTG1,TFA\nTG2,TFA\nTG3,TFA\nTG4,TFB\n",
    "gene_first.csv": "Gene,TF,source\nTG1,TFA,ChIP\nTG2,TFA,ChIP\nTG3,TFA,EMSA\nTG4,TFB,ChIP\n",
    "strand.csv": "TF,target,strand,note\nTFA,TG1,+,repressor\nTFA,TG2,-,activator\nTFA,TG3,+,\nTFB,TG4,-,\n",
    "gaps.csv": "regulon,gene,q-value\nTFA (3g),TG1,0.1\nTFA (3g),TG2,NA\nTFA (3g),TG3,\nTFB (1g),TG4,0\n",
    "codes.csv": "TF,target,type\nTFA,TG1,0\nTFA,TG2,1\nTFA,TG3,2\nTFB,TG4,0\n",
    "remarks.tsv": "TFA\tTG1\tChIP\nTFA\tTG2\tChIP\tin liver\nTFA\tTG3\nTFB\tTG4\tEMSA\n",
    "noted.csv": "peak_id,gene_short_name,TFA,TFB,kind,\np,TG1,1,0,a,0\nq,TG2,1,0,b,1\n"
    "r,TG3,1,0,a,2\ns,TG4,0,1,b,3\n",
    "total.csv": "TF,target,score\n,,(a.u.)\nTFA,TG1,1\nTFA,TG2,1\nTFA,TG3,1\nTFB,TG4,1\nTotal,,4\n",
    "trrust.tsv": "TFA\tTG1\tUnknown\t11\nTFA\tTG2\tUnknown\t12;13\nTFA\tTG3\tUnknown\t14\n"
    "TFB\tTG4\tUnknown\t9\n",
    "sets.gmx": "TFA\tTFB\nna\tna\nTG1\tTG4\nTG2\t\nTG3\t\n",
    "aracne.adj": "> MI threshold 0\nTFA\tTG1\t0.2\tTG2\t0.3\tTG3\t1\nTFB\tTG4\t0.9\n",
    "rcistarget.csv": "TF,motif,enrichedGenes\nTFA,m1,TG1;TG2;TG3\nTFB,m2,TG4\n",
    "passive.csv": "gene,regulated by\nTG1,TFA\nTG2,TFA\nTG3,TFA\nTG4,TFB\n",
    "joined.csv": "TF,target\nTFA,TG1\nTFA,TG2\nTF,target\nTFA,TG3\nTFB,TG4\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_edges_with_and_without_data(saved, name):
    path = saved(LAYOUTS[name], name)

    assert prior_of(path).keys() == weights(read_gold(path, GENES)).keys() == set(ranked(path)) == EDGES


def test_celloracles_base_network_is_read_from_parquet(saved, tmp_path):
    pytest.importorskip("pyarrow")
    pd.read_csv(saved(LAYOUTS["base.csv"]), index_col=0).to_parquet(tmp_path / "base.parquet")

    assert prior_of(tmp_path / "base.parquet").keys() == EDGES


def test_weights_within_a_cell_are_kept(saved):
    assert ranked(saved(LAYOUTS["ctx.csv"])) == ["TFA?TG3", "TFA?TG1", "TFB?TG4", "TFA?TG2"]


@pytest.mark.parametrize(
    "text",
    [
        "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\tis_stimulation\tis_inhibition\n"
        "P1\tQ1\tTFA\tTG1\t1\t1\t0\nP1\tQ2\tTFA\tTG2\t1\t0\t1\nP2\tQ3\tTFB\tTG3\t1\t1\t1\n",
        "TF,target,importance,regulation\nTFA,TG1,3,1\nTFA,TG2,2,-1\nTFB,TG3,1,0\n",
        "TF,target,mode\nTFA,TG1,1\nTFA,TG2,-1\nTFB,TG3,0\n",
        "ENTITYA,ENTITYB,EFFECT\nTFA,TG1,up-regulates quantity\nTFA,TG2,down-regulates\nTFB,TG3,unknown\n",
        "TFA,TG1,0.9,activation\nTFA,TG2,0.8,repression\nTFB,TG3,0.1,\n",
        "TFA(+)\t\tTG1\nTFA(-)\t\tTG2\nTFB\t\tTG3\n",
    ],
)
def test_signs_in_any_form(saved, text):
    assert list(prior_of(saved(text))) == ranked(saved(text)) == ["TFA+TG1", "TFA-TG2", "TFB?TG3"]


@pytest.mark.parametrize(
    "text",
    [
        "tf,confidence,target,mor\nTFA,C,TG1,1\nTFA,A,TG2,1\nTFA,B,TG3,1\n",
        "TFA\tTG1\t+\t[X]\tWeak\nTFA\tTG2\t+\t[X]\tConfirmed\nTFA\tTG3\t+\t[Y]\tStrong\n",
        "regulatorName,regulatedName,function,confidenceLevel\nTFA,TG1,+,?\nTFA,TG2,+,C\nTFA,TG3,+,S\n",
        "Regulator,Target,MI,pvalue,sign\nTFA,TG1,0.1,0.01,+\nTFA,TG2,0.9,0.04,+\nTFA,TG3,0.5,1e-9,+\n",
        "TF,target,adj.P.Val,sign\nTFA,TG1,1,+\nTFA,TG2,0,+\nTFA,TG3,1e-9,+\n",
        "rank,TF,target,sign\n3,TFA,TG1,+\n1,TFA,TG2,+\n2,TFA,TG3,+\n",
        "target,reg,PMID,oomph,sign\nTG1,TFA,9,1,+\nTG2,TFA,8,3,+\nTG3,TFA,7,2,+\n",
    ],
)
def test_grades_scores_and_p_values_order_the_edges(saved, text):
    prior = prior_of(saved(text))

    assert (
        sorted(prior, key=prior.get, reverse=True) == ranked(saved(text)) == ["TFA+TG2", "TFA+TG3", "TFA+TG1"]
    )


def test_a_ranking_that_could_follow_either_of_two_columns_is_a_question(saved, tmp_path):
    path = saved("TF,target,oomph,zing\nTFA,TG1,1,2\nTFA,TG2,2,1\n")

    with pytest.raises(InputError, match="--score-column 'oomph'"):
        grnkit.export(path, tmp_path / "a.tsv", "dream")
    assert (
        ranked(path, score_column="oomph")
        == ranked(path, score_column="Zing")[::-1]
        == ["TFA?TG2", "TFA?TG1"]
    )


def test_signed_weights_rank_by_magnitude_but_pandas_forces_by_value(saved):
    rows = "A,B,0.5\nA,C,0.1\nA,D,-0.9\n"

    assert ranked(saved(rows)) == ranked(saved("Gene1,Gene2,EdgeWeight\n" + rows)) == ["A-D", "A+B", "A+C"]
    assert ranked(saved("tf,gene,force\n" + rows)) == ["A?B", "A?C", "A?D"]


def test_codes_in_a_gold_standard_are_edges_and_non_edges_are_counted(saved):
    coded = read_gold(saved("TFA\tTG1\t0\t90000\nTFB\tTG2\t1\t90001\nTFA\tTG3\t2\t90002\n"), GENES)
    binary = read_gold(saved("TFA\tTG1\t0\nTFB\tTG2\t1\n"), GENES)

    assert len(weights(coded)) == 3
    assert len(weights(binary)) == 1
    assert "1 of 2 rows" in binary.notes[0]


def test_undirected_links_count_from_whichever_end_is_a_regulator(saved):
    links = saved(
        "fromNode\ttoNode\tweight\tdirection\nTFA\tTG1\t0.2\tundirected\nTG2\tTFB\t0.3\tundirected\n"
    )
    data = grnkit.read(table_of(GENES), regulators=["TFA", "TFB"], prior=links)
    mixed = saved("source,target,directed\nTFA,TG1,True\nTG2,TFB,False\n")

    assert not data.priors[0].directed
    assert "2 undirected links, which give 2 candidates" in data.notes[-1]
    assert prior_of(mixed).keys() == {"TFA?TG1", "TG2?TFB", "TFB?TG2"}


@pytest.mark.parametrize("first", ["TF\tMYC", "SRC\tTG", "gene1\tgene2"])
def test_genes_that_look_like_headings_are_genes(saved, first):
    assert len(ranked(saved(f"{first}\t0.9\nFOS\tJUN\t0.5\n"))) == 2
    assert len(ranked(saved(f"{first}\n" + "\t".join(first.split()[::-1])))) == 2


def test_a_matrix_may_have_genes_that_look_like_headings(saved):
    matrix = saved("target,TF,TG,SRC,FOS\nTF,0,0,0,1\nJUN,1,0,0,0\nMYC,0,0,0,0\n")

    assert weights(read_gold(matrix)).keys() == {"FOS?TF", "TF?JUN"}


def test_a_regulator_with_no_rna_is_kept_unless_a_short_list_leaves_it_out():
    prior = [("AP1", "TG1"), ("TFA", "TG2"), ("TFB", "TG3"), ("TG1", "TG4"), ("TFA", "absent")]

    def unmeasured(regulators):
        return grnkit.read(table_of(GENES), prior=prior, regulators=regulators).unmeasured_regulators

    assert unmeasured(None) == unmeasured(["TFA", "TFB"]) == unmeasured(["TFA", "AP1"]) == ("AP1",)
    assert unmeasured(["TFA"]) == ()


def test_whichever_of_a_rows_names_the_data_uses_is_taken(saved):
    prior = saved("regulator,target,weight,regulator_symbol,target_symbol\nY1,Y2,2,TFA,TG1\n")

    assert prior_of(prior) == {"TFA?TG1": 2}
    assert prior_of(prior, ["Y1", "Y2", "Y3"]) == {"Y1?Y2": 2}


@pytest.mark.parametrize(
    ("genes", "name", "match"),
    [
        (["abcR"], "AbcR", "abcR"),
        (["GCN4"], "Gcn4p", "GCN4"),
        (["HLA.A"], "HLA-A", "HLA.A"),
        (["AT1G01010"], "AT1G01010.1", "AT1G01010"),
        (["Solyc01g005000.3"], "Solyc01g005000", "Solyc01g005000.3"),
        (["NM_000546.6"], "NM_000546.5", "NM_000546.6"),
        (["Dl", "dl"], "DL", None),
        (["F23B2.1"], "F23B2.5", None),
        (["MT-TP"], "MTTP", None),
        (["X.1", "X.2"], "X", None),
    ],
)
def test_a_near_match_counts_only_if_it_is_unambiguous(genes, name, match):
    assert GeneNames(genes).match([name])[1].get(name) == match


def test_names_that_differ_in_case_stay_apart_where_case_matters():
    assert "Dl" in GeneNames(["dl", "h", "sna"]).match(["Dl", "h", "sna"])[0]
    assert "Dl" not in GeneNames(["dl", "H", "h", "sna"]).match(["Dl", "h", "sna"])[0]


def test_near_matches_are_counted(saved):
    prior = saved("# made up\nAbcR\tabcA\t-\t[X]\tWeak\nAbcR\tabcR\t+\t[X]\tWeak\n")
    data = grnkit.read(table_of(["abcR", "abcA", "abcB"]), prior=prior, regulators=["ABCR"])

    assert weights(data.priors[0]).keys() == {"abcR-abcA", "abcR+abcR"}
    assert sum("1 name matched" in note for note in data.notes) == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("net.csv", "source,target,weight\nTFB,TG1,1\nTFA,TG2,1\nTFB,TG3,1\n"),
        ("net.csv", "gene,TF\nTG1,TFB\nTG2,TFA\nTG3,TFB\n"),
        ("net.tsv", "TFB\tTG1\t+\nTFA\tTG2\t-\nTFB\tTG3\t+\n"),
        ("net.gmt", "TFB\t\tTG1\tTG3\nTFA\t\tTG2\n"),
        ("matrix.csv", ",TFA,TFB\nTG1,0,1\nTG2,1,0\nTG3,0,1\n"),
    ],
)
def test_a_network_as_a_list_gives_the_end_that_is_asked_for(saved, name, text):
    data = grnkit.read(table_of(GENES), regulators=saved(text, name), targets=saved(text, name))

    assert (data.regulators, data.targets) == (("TFA", "TFB"), ("TG1", "TG2", "TG3"))


@pytest.mark.parametrize(
    "text",
    [
        "TF_ID\tGene_ID\tFamily\nTFA_P01\tTFA\tNAC\nTFB_P01\tTFB\tMYB\n",
        "gene,is_TF\nTFA,TRUE\nTG1,FALSE\nTFB,TRUE\n",
        "id,symbol,alias\n1,TFA,TG1\n2,TFB,x\n3,TFC,y\n",
    ],
)
def test_a_table_of_factors_is_no_network(saved, text):
    assert grnkit.read(table_of(GENES), regulators=saved(text)).regulators == ("TFA", "TFB")


def test_a_go_annotation_file_gives_the_transcription_factors(tmp_path):
    rows = [
        ("TFA", "enables", "0000981", ""),
        ("BEE1", "contributes_to", "0016987", "old|TFB"),
        ("TG1", "NOT|enables", "0003700", ""),
        ("TG2", "enables", "0003677", ""),
        ("ABSENT", "enables", "0003700", "TG2"),
    ]
    lines = [
        f'DB\tP{at}\t{symbol}\t{how}\tGO:{term}\tPMID:1\tIDA\t\tF\t5"-thing\t{synonyms}\tprotein\ttaxon:1\t20200101\tDB\t\t\n'
        for at, (symbol, how, term, synonyms) in enumerate(rows)
    ]
    (tmp_path / "a.gaf.gz").write_bytes(gzip.compress("".join(["!gaf-version: 2.2\n!\n", *lines]).encode()))

    assert grnkit.read(table_of(GENES), regulators=tmp_path / "a.gaf.gz").regulators == ("TFA", "TFB")


ROLES = {
    ("TFA", "TFA", "TFB"): [
        "TF",
        "regulator",
        "source_genesymbol",
        "From",
        "Regulatory Gene",
        "reg",
        "Gene1",
    ],
    ("TG1", "TG2", "TG3"): ["target", "TG", "Target gene", "to", "regulated_name", "gene", "Gene2"],
    ("0.25", "3", "0.5"): ["score", "Weight", "MI", "importance", "z-score", "oomph"],
    ("+", "-", ""): ["sign", "Type", "effect", "Mode of regulation", "what"],
}
BYSTANDERS = {
    "PMID": ("3000", "2000", "1000"),
    "comment": ("seen twice", "", "in liver, too"),
    "motif_id": ("M1", "M2", "M3"),
    "family": ("bZIP", "bZIP", "MYB"),
    "distance": ("10", "-200", "3000"),
}


@given(data=st.data(), separator=st.sampled_from("\t,;"), case=st.sampled_from([str, str.upper, str.lower]))
def test_order_synonyms_and_bystanders_do_not_change_a_reading(tmp_path_factory, data, separator, case):
    columns = [(data.draw(st.sampled_from(synonyms)), cells) for cells, synonyms in ROLES.items()]
    columns += data.draw(st.lists(st.sampled_from(list(BYSTANDERS.items())), unique=True))
    table = pd.DataFrame({case(heading): cells for heading, cells in data.draw(st.permutations(columns))})
    table.to_csv(path := tmp_path_factory.mktemp("edges") / "edges.txt", sep=separator, index=False)

    assert weights(read_gold(path, GENES)) == {"TFA+TG1": 0.25, "TFA-TG2": 3, "TFB?TG3": 0.5}
    assert ranked(path) == ["TFA-TG2", "TFB?TG3", "TFA+TG1"]


@pytest.mark.parametrize(
    ("case", "option", "file", "count"),
    [
        ("celloracle-base-grn", "prior", "base.csv", 6),
        ("regulator-names-differ", "prior", "network_tf_gene.txt", 3),
        ("regulon-sets", "prior", "regulons.gmt", 9),
        ("wgcna-undirected", "prior", "edges.txt", 14),
        ("coded-signs-as-non-edges", "gold", "gold.tsv", 9),
        ("edge-list-as-regulators", "regulators", "net.csv", 2),
    ],
)
def test_reported_inputs_beside_their_data(shared, case, option, file, count):
    folder = shared.parent / "cases" / case
    data = grnkit.read(folder / "expr.tsv", **({} if option == "gold" else {option: folder / file}))

    if option == "regulators":
        assert data.regulators == ("TFA", "TFB")
    else:
        assert len(weights(data.priors[0] if data.priors else read_gold(folder / file, data.genes))) == count


@pytest.mark.parametrize(
    ("file", "edges"),
    [
        ("omnipath-columns/net.tsv", "TFB+TG1 TFC-TG2 TFA+TG3 TFB-TG4 TFC+TG5 TFA-TG6"),
        ("score-column-ignored/network.txt", "TFB?TG3 TFB?TG4 TFA?TG2 TFA?TG1"),
        ("sif-with-spaces/multi.sif", "node1?node2 node2?node3 node2?node4 node2?node5"),
        ("target-column-first/grn.csv", "TFB?TG3 TFA?TG2 TFA?TG1"),
        ("targets-listed-in-one-cell/ctx.csv", "TFA?TG3 TFA?TG1 TFB?TG4 TFA?TG2"),
    ],
)
def test_reported_edge_lists(shared, file, edges):
    assert ranked(shared.parent / "cases" / file) == edges.split()
