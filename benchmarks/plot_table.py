"""Draw a column of the first table of a page as bars, named by the first column.

python benchmarks/plot_table.py docs/benchmarks/papers.md "Mean AUPR" docs/images/papers.svg
"""

import sys
from itertools import dropwhile, takewhile
from pathlib import Path

from matplotlib import pyplot


def first_table(page: Path) -> list[list[str]]:
    from_table = dropwhile(lambda line: not line.startswith("|"), page.read_text().splitlines())
    lines = takewhile(lambda line: line.startswith("|"), from_table)
    return [[cell.strip(" *").replace("`", "") for cell in line.strip("|").split("|")] for line in lines]


if __name__ == "__main__":
    page, heading, out = sys.argv[1:]
    headings, _, *rows = first_table(Path(page))
    figures = [row[headings.index(heading)] for row in rows]
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(7, 0.7 + 0.25 * len(rows)), layout="constrained")
    bars = axes.barh([row[0] for row in rows], [float(text) for text in figures])
    axes.bar_label(bars, figures, padding=3)
    axes.invert_yaxis()
    axes.set_xlabel(heading)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(out, metadata={"Date": None})
