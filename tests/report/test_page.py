"""The four answers, and the work that a reader does in the page."""

import io
from xml.etree import ElementTree

import attrs
import numpy as np
import pandas as pd
import pytest

import grnkit
from grnkit.core import Dataset, Samples
from tests.toy_data import random_data, square_network

pytest.importorskip("selenium")
from selenium.webdriver import ActionChains, Keys

ODD_NAMES = ["</script><b>x", "<!--<script>", "a'b\"c&amp;\\", "constructor", "{{ 7 * 7 }}", "=1+1", "β > γ"]  # noqa: RUF001


def selected_edges(result):
    edges = result.network.edges(selected_only=True)
    return edges[~edges.regulator.isin(result.network.stimuli)]


def read(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


def test_a_cold_reader_learns_what_was_selected_and_how_much_is_false(page, result):
    page.open(result)
    edges = selected_edges(result)

    assert page.shows("#headline")
    assert page.text("#headline") == f"{len(edges)} edges selected"
    false = round((1 - edges.score).sum())
    assert (f"About {false} " if false else "Less than one") in page.text("#summary")
    assert "at most 20% of the edges are expected to be false" in page.text("#selected-means")
    counts = [int(row[1]) for row in page.rows("#regulators")]
    assert counts == edges.regulator.value_counts().tolist()
    assert f"{result.record['scores']['average_precision']:.3f}" in page.text("#accuracy svg")
    best = grnkit.suggest(result).iloc[0]
    assert page.text("#next td a") == best.regulator
    assert page.text("#next .reason") == best.reason


def test_each_answer_leads_to_the_next(page, treated):
    page.open(treated)
    check = treated.network.facts["self_check"]

    assert "These data bear the prior out" in page.text("#self-check")
    assert f"{check['average_precision']:.3f}" in page.text("[data-figure=self-check]")
    assert {"control", "drug"} <= set(page.texts("[data-figure=samples] text"))

    page.click("#overview .onward a")
    assert page.shows("#drivers")
    page.click("#contrast option", "drug vs control")
    assert page.rows("[data-part=drivers]")[0][0] == "DRIVER"
    assert {"DRIVER", "control", "drug", "Time (h)"} <= set(page.texts("[data-part=drivers] text"))

    page.click("[data-part=drivers] tbody td")
    assert page.shows("#chosen")
    assert page.text("#chosen h3") == "DRIVER"
    assert "A driver, ▲ up: drug" in page.text("#chosen")
    edges = selected_edges(treated).query("regulator == 'DRIVER'")
    known = edges[edges.known]
    assert page.texts("#chosen h4")[:2] == [
        f"New targets {len(edges) - len(known) or 'none'} selected",
        f"Known targets {len(known)} selected",
    ]

    page.click("#chosen .chips a[href*='origin=known']")
    assert [row[1] for row in page.rows()] == known.target.head(15).tolist()
    page.click("#edges tbody td")
    assert page.text("#chosen h3") == f"DRIVER → {known.target.iloc[0]}"
    assert known.evidence.iloc[0] in page.texts("#chosen dd")
    assert {"Time (h)", "DRIVER expression (log2)"} <= set(page.texts("#evidence text"))

    page.click("#edges .onward a")
    assert page.shows("#next")


def test_a_regulator_with_no_rna_has_targets_and_says_why_it_has_no_plot(page, treated):
    page.open(treated, "#targets?gene=COMPLEX")

    assert "RNA was not measured" in page.text("#evidence")
    page.click("#chosen .chips a[href*=regulator]")
    assert page.text("#chosen h3").startswith("COMPLEX")
    assert page.measured_points() == 32


def test_a_whole_filtered_list_can_be_downloaded_and_copied(page, treated):
    page.open(treated)
    expected = selected_edges(treated).query("regulator == 'DRIVER'")

    page.type("#search", "driver >")
    name, text = page.download("#edges button", "Download")

    assert (name, len(page.rows())) == ("edges_driver_targets.tsv", 15)
    assert read(text).target.tolist() == expected.target.tolist()
    assert read(text).known.tolist() == expected.known.tolist()
    np.testing.assert_allclose(read(text).score, expected.score, rtol=5e-3)
    assert page.copy("#edges") == text
    page.click("#edges th button", "Target")
    numbers = [int(row[1][1:]) for row in page.rows()]
    assert numbers == sorted(int(name[1:]) for name in expected.target)[:15]
    assert page.copy("#methods").startswith(page.text("#paragraph"))


def test_every_figure_is_saved_as_svg_under_its_own_name(page, result):
    page.open(result, "#targets?gene=G1&around=1&weaker=1")
    count = len(page.boxes("figure .save"))

    saved = dict(page.download("figure .save", place=place) for place in range(count))

    assert len(saved) == len(page.boxes("figure svg"))
    assert {"samples.svg", "roc.svg", "G1.svg", "network_around_G1.svg", "suggestions.svg"} <= saved.keys()
    assert all(ElementTree.fromstring(text).findall(".//{*}text") for text in saved.values())


def test_a_neighbourhood_has_only_selected_edges_and_back_returns_to_the_last_gene(page, result):
    edges = selected_edges(result)
    gene = edges.regulator.mode()[0]
    own = edges[(edges.regulator == gene) | (edges.target == gene)]
    page.open(result)

    page.click("#regulators td", gene)
    assert page.drawn_edges() == len(own)
    assert set(page.drawn_genes()) == {*own.regulator, *own.target}
    for head in page.boxes("#network .head path"):
        x, y = head["x"] + head["width"] / 2, head["y"] + head["height"] / 2
        assert not any(
            b["left"] < x < b["right"] and b["top"] < y < b["bottom"] for b in page.boxes(".node path")
        )

    neighbour = own.query("regulator == @gene").target.iloc[0]
    page.press_at(page.middle_of_gene(neighbour))
    assert page.text("#chosen h3") == neighbour
    assert page.measured_points() == len(result.data.samples)
    shared = page.value("location.href")

    page.back()
    assert (page.text("#chosen h3"), page.drawn_edges()) == (gene, len(own))
    page.click("#map [data-key=weaker]")
    assert page.drawn_edges() > len(own)

    page.visit(shared)
    assert page.text("#chosen h3") == neighbour
    assert page.shows("#chosen")
    assert f"around {neighbour}" in page.text("#caption")


def test_the_wheel_scrolls_and_tab_leaves_the_table(page, result):
    page.open(result)
    point = page.middle_of_gene(page.drawn_genes()[0])
    before = page.value("scrollY")
    spread = "document.querySelector('#network .name').getBBox().width"
    width = page.value(spread)

    page.command("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=-100, modifiers=2, **point)
    page.until(f"{spread} > {1.2 * width}")
    assert page.value("scrollY") == before
    page.command("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=100, **point)
    page.until(f"scrollY > {before}")

    page.value("document.querySelector('#edges tbody tr').focus()")
    ActionChains(page.browser).send_keys(Keys.DOWN, Keys.ENTER).perform()
    page.settle()
    assert page.texts("#chosen h3 a") == page.rows()[1][:2]
    ActionChains(page.browser).send_keys(Keys.TAB).perform()
    assert page.value("document.activeElement.closest('table')") is None


@pytest.mark.parametrize("name", ["result", "treated"])
def test_on_a_phone_a_tap_opens_a_gene_and_nothing_is_cut_off(page, request, name):
    page.open(request.getfixturevalue(name), phone=True)
    gene = page.drawn_genes()[-1]

    page.tap(page.middle_of_gene(gene))

    assert page.text("#chosen h3") == gene
    assert page.shows("#chosen h3")
    assert page.value("document.documentElement.scrollWidth") == 390
    assert all(box["left"] >= 0 and box["right"] <= 390 for box in page.boxes("figure svg, .key-label text"))
    assert min(page.each("figure svg", "e.clientWidth / e.viewBox.baseVal.width")) > 0.85


def test_a_partial_name_lists_every_match(page, result):
    page.open(result)

    page.type("#find input", "1\n")
    assert page.texts("#matches li") == ["5 genes match:", "G1", "G10", "G11", "G12", "input:S1"]
    assert page.value("location.hash") == ""

    page.click("#matches a", "G11")
    assert page.text("#chosen h3") == "G11"
    page.type("#find input", "g1\n")
    assert page.text("#chosen h3") == "G1"


def test_where_nothing_is_selected_the_page_says_so_first_and_recommends_nothing(page, stored):
    verdict = "No edge is selected, since five samples are too few. Add conditions."
    scores = np.random.default_rng(0).random((6, 6)) / 10
    network = square_network(scores, selected=scores > 1, meaning="probability", facts={"verdict": verdict})
    page.open(stored(network, random_data(series=0)))

    assert page.each("main > :not(noscript)", "e.id")[0] == "nothing-selected"
    assert verdict in page.text("#nothing-selected")
    assert (page.drawn_edges(), page.rows(), page.rows("#next")) == (0, [], [])
    page.click("#edges .status a")
    assert page.drawn_edges() == 30
    assert "regulator" not in page.texts("#network .key-label text")


def test_a_driver_with_no_selected_edge_leads_to_its_known_targets_and_an_experiment(page, treated, stored):
    network = attrs.evolve(treated.network, selected=np.zeros_like(treated.network.selected))
    page.open(stored(network, treated.data))

    page.click("#summary a", "DRIVER")

    assert set(page.drawn_genes()) == {"DRIVER", *(f"T{n}" for n in range(20))}
    assert page.rows("#next")[0][0] == "DRIVER"


def test_scores_that_are_undefined_are_left_out(page, result, stored):
    scores = {"aupr": None, "aupr_chance": None, "precision": 0.5, "precision_chance": None}
    page.open(stored(result.network, result.data, scores=scores))

    assert page.texts("#accuracy .facts div") == ["precision 0.500"]
    assert "undefined" not in page.text("main")


def test_odd_names_stay_text_and_a_rule_has_a_key(page, tmp_path):
    random, rows = np.random.default_rng(0), np.arange(40)
    values = random.integers(2, size=(40, 7)) + 0.5
    values[1:, 1], values[1:, 5] = values[:-1, 0], values[:-1, 2]
    samples = Samples.build(
        map(str, rows),
        time=rows % 20,
        series=np.array(ODD_NAMES)[3 * (rows // 20)],
        knockout=[""] * 39 + ODD_NAMES[2:3],
    )
    grnkit.infer(Dataset.build(values, ODD_NAMES, samples), "exhaustive", out=tmp_path / "out", workers=1)
    page.open(grnkit.Result(tmp_path / "out"))

    assert "'=1+1" in read(page.download("#edges button", "Download")[1]).target.tolist()
    for name in ODD_NAMES[::-1]:
        page.type("#find input", name + "\n")
        assert (page.text("#chosen h3"), page.measured_points()) == (name, 40)
    page.press_at(page.middle_of_gene(ODD_NAMES[1]))
    assert ODD_NAMES[0] in page.text("#chosen .rule")
    assert "! is not, & is and, | is or" in page.text("#chosen")
    assert "consistency is the share" in page.text("#chosen")
    assert page.value("document.scripts.length") == 4
    assert not any(text.startswith("x") for text in page.texts("b"))


def test_a_figure_that_fails_leaves_the_rest_of_the_page(page, result, stored, monkeypatch):
    monkeypatch.setattr("grnkit.report.charts.samples.principal_components", lambda *_: 1 / 0)

    with pytest.warns(RuntimeWarning, match="plot of the samples"):
        page.open(stored(attrs.evolve(result.network, model=None), result.data))

    assert "failed to make the plot of the samples" in page.text("#overview")
    assert page.drawn_edges() == len(selected_edges(result))
