"""The size and cost of a report on a whole genome, and the time that each step in it takes a browser.

python benchmarks/report_page.py FOLDER [RESULT ...]

It runs `default` on 20,000 simulated genes in FOLDER, and also measures the report of each RESULT given.
"""

import os
import shutil
import sys
import time
from pathlib import Path

import shapes
from measuring import GRNKIT, measure, report
from selenium import webdriver

# What a reader clicks, in turn. A step that a page does not offer is left out.
STEPS = {
    "open a regulator": "#regulators tbody tr, [data-part] tbody tr",
    "show weaker edges": "#edges [data-key=weaker]",
    "open an edge": "#edges tbody tr",
    "draw the whole network": "#whole",
    "sort all edges by name": "#edges th:nth-child(2) button",
}


def start_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or "chromium"
    for flag in ["--headless", "--window-size=1440,1000", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def processor_seconds(browser: webdriver.Chrome) -> float:
    """Wait until the page is drawn, and return the processor time that its thread has used."""
    while not browser.execute_script(
        "return document.body.dataset.ready && document.body.ariaBusy != 'true'"
    ):
        time.sleep(0.1)
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def measure_report(out: Path) -> None:
    report(f"{out.name}: grnkit report", measure(*GRNKIT, "report", out))
    page = (out / "report.html").resolve()
    report("  report.html", f"{page.stat().st_size / 1e6:.1f} MB")
    with start_browser() as browser:
        browser.get(page.as_uri())
        browser.execute_cdp_cmd("Performance.enable", {})
        before = processor_seconds(browser)
        browser.refresh()  # the count begins only once a page is open
        used = processor_seconds(browser)
        report("  load the page", f"{used - before:.2f} CPU s")
        for step, selector in STEPS.items():
            for found in browser.find_elements("css selector", selector)[:1]:
                browser.execute_script("arguments[0].click()", found)
                before, used = used, processor_seconds(browser)
                report(f"  {step}", f"{used - before:.2f} CPU s")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    options, genome = shapes.short_course(folder / "data", seed=11), folder / "genome"
    gold = ["--gold", folder / "data" / "gold.tsv"]
    report(
        "genome: grnkit run",
        measure(*GRNKIT, "run", "default", *options, *gold, "-o", genome, "--workers", 1),
    )
    for out in (genome, *map(Path, sys.argv[2:])):
        measure_report(out)
