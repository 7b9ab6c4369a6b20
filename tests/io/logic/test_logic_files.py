import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grnkit
from grnkit.core import InputError, Rule, RuleSet
from grnkit.core.formulas import level_formula, terms_by_level
from grnkit.io.exporters.logic import write_bnet, write_sbml_qual
from grnkit.io.exporters.logic.bnet import read_bnet
from grnkit.io.exporters.logic.identifiers import identifiers
from tests.plugins.discrete_cases import series_data

MODELS = (
    "arellano_rootstem davidich_yeast faure_cellcycle grieco_mapk irons_yeast klamt_tcr krumsiek_myeloid"
    " tournier_apoptosis"
)
AWKWARD = ["NKX2-5", "NKX2_5", "nkx2.5", "7SK", "T", "targets", "pi", "time", "<b>&", "αβ"]


def formulas(path):
    """A reader that shares nothing with ours: each rule becomes a Python expression."""
    lines = [line.split(",") for line in re.sub(r"#.*", "", path.read_text()).splitlines() if "," in line]
    python = str.maketrans({"!": " not ", "&": " and ", "|": " or "})
    return {gene.strip(): rule.translate(python).strip() for gene, rule in lines[1:]}


def names_in(*rules):
    return sorted(set(re.findall(r"[A-Za-z_]\w*", " ".join(rules))) - {"not", "and", "or"})


def sbml_step(path):
    """Read a file with libsbml, and return its update as a function of levels by identifier."""
    libsbml = pytest.importorskip("libsbml")
    document = libsbml.readSBMLFromFile(str(path))
    document.checkConsistency()
    assert not [document.getError(at).getMessage() for at in range(document.getNumErrors())]

    def value(node, state):
        parts = [value(node.getChild(at), state) for at in range(node.getNumChildren())]
        if not parts:
            return node.getInteger() if node.isInteger() else state[node.getName()]
        operators = {"and": all, "or": any, "not": lambda p: not p[0], "eq": lambda p: p[0] == p[1]}
        return operators[node.getName()](parts)

    def step(state):
        for transition in document.getModel().getPlugin("qual").getListOfTransitions():
            fired = [
                t.getResultLevel() for t in transition.getListOfFunctionTerms() if value(t.getMath(), state)
            ]
            assert len(fired) < 2
            yield fired[0] if fired else transition.getDefaultTerm().getResultLevel()

    return step


@pytest.mark.parametrize("model", MODELS.split())
def test_published_rules_of_up_to_three_inputs_come_back(shared, model, tmp_path):
    source = shared / "boolean" / f"{model}.bnet"
    data = grnkit.simulate("bnet", file=source).data
    write_bnet(grnkit.infer(data, "exhaustive", settings={"method.model.self": True}), tmp_path / "out.bnet")
    ours = formulas(tmp_path / "out.bnet")
    for gene, rule in formulas(source).items():
        if len(names_in(rule)) <= 3:
            names = names_in(rule, ours[gene])
            for levels in product((0, 1), repeat=len(names)):
                state = dict(zip(names, levels, strict=True))
                assert eval(ours[gene], {}, state) == eval(rule, {}, state), gene


@pytest.mark.parametrize(("recipe", "levels"), [("midni", 2), ("mibni", 2), ("exhaustive", 2), ("midni", 3)])
def test_other_readers_take_the_same_steps(recipe, levels, tmp_path):
    random = np.random.default_rng(0)
    values = random.integers(0, levels, (25, len(AWKWARD)))
    values[:, 0], values[:, 1], values[1:, 2] = 1, 0, values[:-1, 3] & values[:-1, 4]
    network = grnkit.infer(series_data(values, genes=AWKWARD, stimuli={"heat": np.arange(25) % 2}), recipe)
    rules = RuleSet.of(network)
    write_sbml_qual(network, tmp_path / "model.sbml")
    table = pd.read_csv(tmp_path / "model.sbml.names.tsv", sep="\t")
    assert sorted(table.gene) == sorted([*AWKWARD, "input:heat"])
    readers = [sbml_step(tmp_path / "model.sbml")]
    if levels == 2:
        write_bnet(network, tmp_path / "model.bnet")
        readers.append(
            lambda state: [eval(rule, {}, state) for rule in formulas(tmp_path / "model.bnet").values()]
        )
    for state in random.integers(0, rules.levels.counts, (30, len(table))):
        following = rules.step(state)
        assert [following[rules.levels.index[gene]] for gene in AWKWARD[:2]] == [1, 0]
        for step in readers:
            assert list(step(dict(zip(table.identifier, state.tolist(), strict=True)))) == following.tolist()


def test_an_sbml_inputs_sign_is_how_the_rule_answers_it(tmp_path):
    pytest.importorskip("libsbml")
    (tmp_path / "model.bnet").write_text("aa, bb & !cc\nbb, aa & !cc | !aa & cc\ncc, 1\n")
    data = grnkit.simulate("bnet", file=tmp_path / "model.bnet").data
    write_sbml_qual(grnkit.infer(data, "exhaustive"), tmp_path / "model.sbml")
    signs = re.findall(r'sign="(\w+)"', (tmp_path / "model.sbml").read_text())
    assert signs == ["positive", "negative", "dual", "dual"]


def test_what_cannot_be_exported_is_named_and_nothing_is_written(tmp_path):
    data = grnkit.simulate("ternary", genes=5).data
    with pytest.raises(InputError, match=r"three or more levels: G\d.*sbml-qual"):
        write_bnet(grnkit.infer(data, "midni"), tmp_path / "model.bnet")
    with pytest.raises(InputError, match="holds no rules"):
        write_sbml_qual(grnkit.infer(data, "micrat"), tmp_path / "model.sbml")
    assert not list(tmp_path.iterdir())


@given(st.lists(st.text("aA-_2é", max_size=3), unique=True))
def test_identifiers_are_safe_and_distinct(names):
    ids = identifiers(names)
    assert len({name.lower() for name in ids}) == len(names)
    assert all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_]+", name) for name in ids)


@given(st.lists(st.integers(1, 3), max_size=4), st.integers(0, 1000))
def test_terms_hold_exactly_where_the_rule_gives_their_level(counts, seed):
    random, patterns = np.random.default_rng(seed), np.array(list(product(*map(range, counts))), np.int8)
    seen = patterns[random.random(len(patterns)) < 0.8]
    rule = Rule(patterns=seen, outputs=random.choice(3, len(seen), p=[0.2, 0.7, 0.1]), default=0)
    cases = terms_by_level(rule, np.array(counts))
    for pattern, level in zip(patterns, rule.apply(patterns), strict=True):
        holding = [k for k, terms in cases.items() if any(all(pattern[p] in t[p] for p in t) for t in terms)]
        assert holding == ([level] if level else [])


def test_a_ternary_rule_in_words():
    rule = Rule(patterns=np.array([[0, 1], [0, 2], [1, 0]]), outputs=np.array([2, 2, 0]), default=0)
    assert level_formula(rule, ["A", "B"], np.array([2, 3])) == "2 if A = 0 and B in {1, 2}; otherwise 0"


def test_a_bnet_file_as_people_save_it(tmp_path):
    text = "# model\r\nTargets,Factors\r\n\r\nin , !(x1|in)&TRUE # note\r\nx1,\t0 | free\r\n"
    (tmp_path / "model.bnet").write_text(text, encoding="utf-8-sig")
    model = read_bnet(tmp_path / "model.bnet")
    assert model.genes == ("in", "x1", "free")
    assert model.step(np.array([[0, 0, 1], [0, 1, 0]], bool)).tolist() == [[1, 1, 1], [0, 0, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a, b\na, c", "line 2: a has a second rule"),
        ("a; b", "a comma"),
        ("# nothing", "no rules"),
        *(
            (f"a, {formula}", "not a formula")
            for formula in ["", "b &", "b c", "b(c)", "()", "b + c", "(" * 999]
        ),
    ],
)
def test_a_bad_bnet_file_is_refused_with_its_line(text, cause, tmp_path):
    (tmp_path / "model.bnet").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_bnet(tmp_path / "model.bnet")
