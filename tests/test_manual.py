"""The commands in the manual run as they are written."""

import re
from pathlib import Path

import pandas as pd

from tests.manual import run_page

ROOT = Path(__file__).parents[1]


def test_every_step_of_the_tutorial_runs(tmp_path):
    run_page(ROOT / "docs/tutorial.md", tmp_path)

    for name in ("result/report.html", "network.pdf", "predicted.tsv"):
        assert (tmp_path / name).stat().st_size


def write_downloads(shared, folder):
    """Give the airway data and CollecTRI the layouts that their sources have. The gene ids are made up."""
    counts = pd.read_csv(shared / "real/airway/expression.tsv.gz", sep="\t", index_col=0, na_filter=False)
    ids = [f"ENSG{number:011}" for number in range(len(counts))]
    counts.set_axis(pd.Index(ids, name="ensgene")).astype(float).to_csv(folder / "airway_scaledcounts.csv")

    sheet = pd.read_csv(shared / "real/airway/samples.tsv", sep="\t")
    metadata = {
        "id": sheet["sample"],
        "dex": sheet["condition"].replace("dexamethasone", "treated"),
        "celltype": sheet["replicate"],
        "geo_id": [f"GSM{1275862 + row}" for row in sheet.index],
    }
    pd.DataFrame(metadata).to_csv(folder / "airway_metadata.csv", index=False)

    names = pd.DataFrame({"symbol": counts.index, "name": "a protein", "ensembl_gene_id": ids})
    names.insert(0, "hgnc_id", [f"HGNC:{row}" for row in names.index])
    names.to_csv(folder / "hgnc_complete_set.txt", sep="\t", index=False)

    prior = pd.read_csv(shared / "priors/collectri_human.tsv.gz", sep="\t", na_filter=False)
    weights = prior["sign"].map({"+": 1, "-": -1})
    regulons = {"source": prior["regulator"], "target": prior["target"], "weight": weights}
    table = pd.DataFrame(regulons).assign(resources="ExTRI;TRRUST", references="CollecTRI:1")
    table.to_csv(folder / "CollecTRI_regulons.csv", index=False)


def test_the_walkthrough_finds_the_glucocorticoid_receptor(shared, tmp_path):
    write_downloads(shared, tmp_path)

    printed = run_page(ROOT / "docs/walkthrough.md", tmp_path)

    assert re.search(r"NR3C1 +up", printed)
    assert "FKBP5" in printed
    for name in ("airway/report.html", "activity.svg"):
        assert (tmp_path / name).stat().st_size


def test_links_between_the_docs_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links to {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
                assert anchor in slugs, f"{page.name} links to {file}#{anchor}"
