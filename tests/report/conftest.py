import os
import shutil

import pytest

import grnkit
from grnkit.io.writing import write_dataset, write_gold

QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync --window-size=1440,1000"


@pytest.fixture(scope="package")
def result(tmp_path_factory):
    folder, simulation = tmp_path_factory.mktemp("simulated"), grnkit.simulate(seed=3, genes=12, series=3)
    write_dataset(simulation.data, folder)
    write_gold(simulation.gold, folder / "gold.tsv")
    grnkit.infer(folder, gold=folder / "gold.tsv", out=folder / "out", workers=1)
    return grnkit.Result(folder / "out")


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
