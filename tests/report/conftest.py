import json
import os
import shutil

import numpy as np
import pytest

import grnkit
from grnkit.core import Dataset, EdgeList, Samples
from tests.report.browsing import Page

QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync --window-size=1440,1000"


@pytest.fixture(scope="package")
def result(tmp_path_factory):
    """`default` on 12 simulated genes, with time courses, knockouts and a gold standard."""
    folder = tmp_path_factory.mktemp("simulated") / "data"
    grnkit.simulate(seed=3, genes=12, series=3, out=folder)
    grnkit.infer(folder, gold=folder / "gold.tsv", out=folder.parent / "out", workers=1)
    return grnkit.Result(folder.parent / "out")


@pytest.fixture(scope="package")
def treated(tmp_path_factory):
    """`default` on counts with a prior. A drug turns on DRIVER, and a complex with no RNA has targets too.

    Each of ten regulators has 30 targets, of which the prior lists 20.
    """
    random = np.random.default_rng(0)
    regulators = ["DRIVER", *(f"TF{n}" for n in range(1, 9)), "COMPLEX"]
    targets = [f"T{n}" for n in range(300)]
    states = [
        (drug, time, copy) for drug in ("control", "drug") for time in (0, 1, 2, 4) for copy in range(4)
    ]
    activity = random.normal(size=(len(states), 10)) * 0.4
    activity[:, 0] += [0.6 * time * (drug == "drug") for drug, time, _ in states]
    logs = np.c_[activity[:, :9], np.repeat(activity, 30, axis=1)] + random.normal(size=(32, 309)) * 0.15
    samples = Samples.build(
        [f"{drug}_{time}_{copy}" for drug, time, copy in states],
        condition=[drug for drug, _, _ in states],
        series=[f"{drug}_{copy}" for drug, _, copy in states],
        time=[time for _, time, _ in states],
    )
    listed = [n for n in range(300) if n % 30 < 20]
    data = Dataset.build(
        random.poisson(500 * 2**logs).astype(float),
        [*regulators[:9], *targets],
        samples,
        regulators=regulators[:9],
        priors=(EdgeList.build([regulators[n // 30] for n in listed], [targets[n] for n in listed], 1, 1),),
        scale="counts",
        notes=("Times are in h.",),
    )
    grnkit.infer(data, out=(out := tmp_path_factory.mktemp("treated")), workers=1)
    return grnkit.Result(out)


@pytest.fixture
def stored(result, tmp_path):
    """Return a function that stores any network as a result."""
    from grnkit.io.results.result import write_result

    def store(network, data, gold=None, **record):
        record = {**result.record, "scores": {}, "score_notes": [], "warnings": [], **record}
        write_result(tmp_path, network, data, gold, result.recipe_path.read_text(), record)
        return grnkit.Result(tmp_path)

    return store


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")) or not (driver := shutil.which("chromedriver")):
        pytest.skip("chromium and chromedriver are not on the PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in QUIET.split() + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture(scope="package")
def pages():
    """The page of each result, which is written once."""
    return {}


@pytest.fixture
def page(browser, pages, tmp_path):
    """Whatever a test does, the page must log no error and ask the network for nothing."""
    browser.get_log("performance")
    yield Page(browser, tmp_path / "downloads", pages)
    assert [entry["message"] for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = {e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"}
    assert all(url.startswith(("data:", "blob:", "file:")) for url in asked)
