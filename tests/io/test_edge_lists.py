"""Gold standards, priors, other tools' edges, and the names that join them to the data."""

import numpy as np
import pandas as pd
import pytest

import grnkit
from grnkit import InputError
from grnkit.io.edges.reading import read_gold, read_network

DATA = pd.DataFrame(np.random.default_rng(0).random((5, 4)), columns=list("ABCD"))


def edges(listed):
    parts = zip(listed.regulators, listed.targets, listed.weights, listed.signs, strict=True)
    return {listed.genes[r] + "?+-"[sign] + listed.genes[t] for r, t, weight, sign in parts if weight}


@pytest.mark.parametrize(
    "text",
    [
        "A\tB\nA\tC\nB\tD\n",
        "target,A,B,Total\nB,1,0,1\nC,1,0,1\nD,0,1,1\nTotal,2,1,3\n",
        "A B 1\nA C 1\nC A 0\nB D 1\n",
        "Known edges\r\n\r\nA;B;1,0\r\n A ; C ;1,0\r\n\r\nB;D;1,0\r\nB;D;1,0\r\n",
        "\ufeffTF,Target\nA,B\nA,C\nB,D\n",
        "TARGET,REGULATOR,known\nB,A,TRUE\nC,A,TRUE\nD,B,TRUE\nA,D,FALSE\n",
        "first,second,third\nA,B,1\nA,C,1\nB,D,1\n",
        ",TF,target,importance\n0,A,B,3\n1,A,C,2\n2,B,D,1\n",
        "0,A,B,3\n1,A,C,2\n2,B,D,1\n",
        "# from a database\nA\tB\tUnknown\t123\nA\tC\tUnknown\t0\nB\tD\tUnknown\t7\n",
        "A pd B C\nB pd D\nE\n",
        "A\tB\nB\t1\t0\nC\t1\t0\nD\t0\t1\n",
        "B,A,target\n0,1,B\n0,1,C\n1,0,D\n",
        "regulator,B,C,D\nA,1,1,0\nB,0,0,1\n",
        ",A,B,C,D\nA,0,0,0,0\nB,1,0,0,0\nC,1,0,0,0\nD,0,1,0,0\n",
    ],
)
def test_every_form_of_a_gold_standard_reads_alike(saved, text):
    assert edges(read_gold(saved(text), list("ABCD"))) == {"A?B", "A?C", "B?D"}


@pytest.mark.parametrize(
    "text",
    [
        "Gene1,Gene2,Type\nA,B,+\nA,C,-\n",
        "A\tB\t+\nA\tC\t-\n",
        "source,target,mor\nA,B,1\nA,C,-1\n",
        "A\tB\tActivation\t123\nA\tC\tRepression\t456\n",
        "tf,confidence,target,mor\nA,A,B,1\nA,C,C,-1\n",
        "1)id\t2)RegulatorGeneName\t3)regulatedName\t4)function\nx\tA\tB\t+\ny\tA\tC\t-\n",
        "A\tactivates\tB\nA\tinhibits\tC\n",
        "target,A\nB,0.5\nC,-2\n",
    ],
)
def test_signs_are_kept(saved, text):
    assert edges(read_gold(saved(text))) == {"A+B", "A-C"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X,Y\n", "--gene-names"),
        ("A,B,1\nA,C,high\n", "line 2: 'high'"),
        ("A,B,NA\nA,C,1\n", "line 1"),
        ("B,A,name\n0,1,B\n1,0,C\n0,1,D\n", "first column"),
        ("A\nB\n", "a regulator and a target"),
        (",B,C,D\nA,1,1,0\nB,0,0,1\n", "wrong way round"),
        (",A,B\nA,0,1\nB,0,0\n", "either way round"),
    ],
)
def test_a_gold_standard_that_cannot_be_used_is_refused_with_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_gold(saved(text), list("ABCD"))


def test_string_files_are_undirected_and_named_through_protein_info(saved):
    links = saved(
        "protein1 protein2 textmining combined_score\n9606.P1 9606.P2 7 900\n", "9606.protein.links.v12.txt"
    )
    with pytest.raises(InputError, match=r"protein\.info"):
        grnkit.read(DATA, prior=links)
    saved(
        "#string_protein_id\tpreferred_name\tprotein_size\n9606.P1\tA\t5\n9606.P2\tB\t6\n",
        "9606.protein.info.v12.txt",
    )
    export = saved(
        "#node1\tnode2\tnode1_string_id\tcombined_score\nA\tB\t9606.P1\t0.9\n", "string_interactions.tsv"
    )

    for prior in grnkit.read(DATA, prior=[links, export]).priors:
        assert (edges(prior), prior.directed, prior.weights.tolist()) == ({"A?B", "B?A"}, False, [0.9, 0.9])


@pytest.mark.parametrize("text", ["B,A\nC,A\nD,A\n", ",B,C,D\nA,1,1,1\nE,0,0,0\n"])
def test_a_prior_the_wrong_way_round_is_refused(saved, text):
    with pytest.raises(InputError, match="wrong way round"):
        grnkit.read(DATA, regulators=["A"], prior=saved(text))


def test_symbols_join_ids_to_lists_priors_knockouts_and_gold(saved):
    ids = [f"ENSG0000000000{number}" for number in range(4)]
    table = DATA.set_axis([f"{gene}.7" for gene in ids], axis=1).assign(knockout=["", "", "", "", "JUN"])
    names = saved(
        "Gene name,Gene stable ID\n"
        + "".join(f"{s},{i}\n" for s, i in zip(["FOS", "JUN", "MYC", "MYC"], ids, strict=True))
    )

    data = grnkit.read(table, gene_names=names, regulators=["FOS", ids[1]], prior=[("FOS", "JUN")])

    first, second, third, fourth = data.genes
    assert data.regulators == (first, second)
    assert data.samples.knockout[-1] == (second,)
    assert edges(data.priors[0]) == {f"{first}?{second}"}
    assert edges(read_gold([("FOS", "MYC")], data.genes, data.symbols)) == {
        f"{first}?{third}",
        f"{first}?{fourth}",
    }


@pytest.mark.parametrize(
    "text",
    [
        "A\nC\nZ\n",
        "\ufeffTF\r\n A \r\n\r\nC\r\n",
        '"A"\n"C"\n',
        "A, C",
        "My list\n\nA\nC\n",
        "id,symbol,Is TF?\n1,A,Yes\n2,B,No\n3,C,Yes\n",
    ],
)
def test_a_regulator_list_saved_any_way(saved, text):
    assert grnkit.read(DATA, regulators=saved(text)).regulators == ("A", "C")


@pytest.mark.parametrize(
    "text",
    [
        "C\tA\t1\nA\tB\t1\nB\tC\t1\n",
        "C\tA\nA\tB\nB\tC\n",
        "A\tB\t0.5\nC\tA\t0.9\nB\tC\t0.1\n",
        "Gene1\tGene2\tEdgeWeight\nB\tC\t0.1\nC\tA\t-0.9\nA\tB\t0.5\nA\tB\t0.01\n",
        "target\tregulator\tcombined_confidences\nA\tC\t0.9\nB\tA\t0.5\nC\tB\t0.1\n",
        '"","regulatoryGene","targetGene","weight"\n"1","C","A",3\n"2","A","B",2\n"3","B","C",1\n',
    ],
)
def test_other_tools_edges_keep_their_ranking(saved, text):
    table = read_network(saved(text)).edges()

    assert list(table.regulator + table.target) == ["CA", "AB", "BC"]
