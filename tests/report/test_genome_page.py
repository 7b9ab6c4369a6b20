"""A page on 20,000 genes that have symbols, with scores that only rank and a partial gold standard."""

import io

import numpy as np
import pandas as pd
import pytest

from grnkit.core import Dataset, EdgeList, Network, Samples

GENES = [f"ENSMUSG{n:011}" for n in range(20_000)]
REGULATORS = GENES[:20]


@pytest.fixture
def genome(stored):
    random, rows = np.random.default_rng(0), np.arange(240)
    values = random.normal(size=(240, 20_000)).astype(np.float32)
    values[rows % 10 > 4, 100:200] += 2  # the known targets of the first regulator
    samples = Samples.build(map(str, rows), time=rows % 10, condition=[f"c{row // 60}" for row in rows])
    prior = EdgeList.build(np.repeat(REGULATORS, 100), GENES[100:2100])
    symbols = {gene: f"Sym{n}" for n, gene in enumerate(GENES)}
    data = Dataset.build(values, GENES, samples, regulators=REGULATORS, priors=(prior,), scale="log")
    scores = 50 * random.random((20, 20_000))
    network = Network(
        regulators=REGULATORS, targets=GENES, scores=scores, meaning="importance", symbols=symbols
    )
    gold = EdgeList.build([GENES[0]] * 500, GENES[500:1000])
    return stored(network, data, gold, scores={"average_precision": 0.1, "average_precision_chance": 0.1})


def test_a_whole_genome_fits_in_15_megabytes_and_each_step_takes_under_a_second(page, genome):
    network = genome.network
    page.open(genome)
    page.command("Performance.enable", timeDomain="threadTicks")

    def work():
        """Return the processor time of the page's thread, which other work on the machine does not change."""
        return next(
            m["value"]
            for m in page.command("Performance.getMetrics")["metrics"]
            if m["name"] == "TaskDuration"
        )

    def step(action, *arguments):
        before = work()
        outcome = action(*arguments)
        assert work() - before < 1, arguments
        return outcome

    assert (genome.folder / "report.html").stat().st_size < 15e6
    assert "of the 400,000 edges" in page.text("#left-out")
    assert "of the 20,000 genes" in page.text("#left-out")
    assert "not probabilities" in page.text("#selected-means")
    assert "expected to be false" not in page.text("main")

    step(page.click, "#contrast option", "c1 over time")
    assert page.rows("[data-part=drivers]")[0][0] == "Sym0"
    step(page.click, "[data-part=drivers] tbody td")
    assert page.text("#chosen h3") == f"Sym0 {GENES[0]}"
    targets = pd.read_csv(io.StringIO(step(page.download, "#edges button", "Download")[1]), sep="\t")
    expected = network.edges(30_000).query("regulator == @GENES[0]")
    assert targets.target.tolist() == expected.target.tolist()
    assert targets.target_symbol.tolist() == expected.target_symbol.tolist()
    assert set(targets.in_gold_standard) >= {"yes", "not covered"}

    step(page.click, "#edges tbody td")
    step(page.back)
    step(page.click, "#whole")
    step(page.click, "#edges [data-key=weaker]")
    step(page.click, "#edges th button", "Target")
    step(page.type, "#find input", "Sym1999")
    assert page.text("#matches li") == "11 genes match:"

    weakest, best = network.scores[:, -1].argmin(), network.scores[:, -1].argmax()
    page.type("#search", f"sym{best} > sym19999")
    assert [row[:2] for row in page.rows()] == [[f"Sym{best}", "Sym19999"]]
    page.type("#search", f"sym{weakest} > sym19999")
    assert "ranks too low to be on this page" in page.text("#edges .status")
    page.type("#search", "sym19999 > sym1")
    assert "no candidate" in page.text("#edges .status")
    page.type("#search", "sym1 > nothing")
    assert "No gene has “nothing”" in page.text("#edges .status")
