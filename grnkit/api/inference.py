"""Infer a network, and load one that was stored."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from grnkit.api import recipes
from grnkit.api.job import Job
from grnkit.core import (
    Cache,
    EdgeList,
    Network,
    Progress,
)
from grnkit.io.results.result import Result


def infer(
    data: Any = None,
    recipe: recipes.RecipeLike = "default",
    *,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    gold: str | Path | pd.DataFrame | EdgeList | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> Network:
    """Infer a gene regulatory network.

    Parameters
    ----------
    data
        A Dataset from ``read``, or anything that ``read`` takes. If it is left out, the recipe's [data]
        table says what to read.
    recipe
        The name of a recipe or of a Method, the path of a TOML file, a Method or a Recipe.
    seed
        The random seed. By default it is the recipe's, which is 0 unless set.
    settings
        Keys of the recipe to override, as in ``{"method.regressor.trees": 200}``.
    gold
        Known edges to score against, as a file or a table. The method never sees them.
    out
        The folder to write the result to. With it, an interrupted run continues where it stopped.
    workers
        The number of threads; by default, all free cores. It never changes the result.
    scheduler
        A Dask address, cluster or ``Client`` that does the work in place of threads.
    cache
        Runs that are given one ``Cache`` share the work that they have in common.
    progress
        An object that is told as each step starts and advances.

    Returns
    -------
    Network
        Scores of regulators x targets. ``edges()`` lists them as a table, best first.

    Examples
    --------
    >>> data = grnkit.simulate(genes=6, series=2).data
    >>> network = grnkit.infer(data, "mcz")
    >>> list(network.edges(top=3).columns[:3])
    ['regulator', 'target', 'score']
    """
    job = Job.plan(data, recipe, seed=seed, settings=settings, gold=gold)
    return job.run(out=out, workers=workers, scheduler=scheduler, cache=cache, progress=progress)[0]


def load(out: str | Path) -> Network:
    """Load the whole network of a result folder.

    Parameters
    ----------
    out
        A folder that ``infer`` or ``grnkit run`` wrote. ``grnkit.Result(out)`` also has its data and record.

    Returns
    -------
    Network
        All of it, even where edges.tsv was cut short.

    Examples
    --------
    >>> _ = grnkit.infer(grnkit.simulate(genes=6, series=2).data, "mcz", out="result")
    >>> len(grnkit.load("result").targets)
    6
    """
    return Result(Path(out)).network
