"""One run, from a recipe and data to a network and its folder. The command line takes this path too."""

import platform
import time
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import pandas as pd
import tomli
import tomli_w

from grnkit.api import provenance, recipes
from grnkit.api.preparation import prepare
from grnkit.api.reading import read_with, with_options
from grnkit.api.scoring import Scores, default_evaluator, require_inputs, score
from grnkit.core import (
    Cache,
    Dataset,
    EdgeList,
    Evaluator,
    InputError,
    Network,
    Progress,
    Recipe,
    Registry,
    Run,
    some,
)
from grnkit.core.execution.checkpoints import Checkpoints
from grnkit.core.execution.cluster import Cluster
from grnkit.core.execution.threads import Executor, Threads, available_cores, one_blas_thread
from grnkit.io.edges.reading import read_gold
from grnkit.io.options import ReadOptions
from grnkit.io.results.folder import OutputFolder
from grnkit.io.results.protection import protecting
from grnkit.io.results.result import Result, write_result

_NUMERICAL_PACKAGES = ("grnkit", "numba", "numpy", "scikit-learn", "scipy")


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


@attrs.frozen(kw_only=True, eq=False)
class Job:
    """A run whose inputs have all been read and checked."""

    recipe: Recipe
    data: Dataset
    gold: EdgeList | None
    evaluators: tuple[Evaluator, ...]
    versions: Mapping[str, str]
    inputs: Mapping[str, str]  # the checksum of each file that was read, by its full path
    data_options: Mapping[str, Any]
    recipe_file: Path | None
    seconds: float  # spent on reading and checking

    @classmethod
    def plan(
        cls,
        data: Any,
        source: recipes.RecipeLike,
        *,
        seed: int | None = None,
        settings: Mapping[str, Any] | None = None,
        gold: Any = None,
        data_options: Mapping[str, Any] | None = None,
    ) -> Job:
        """What is given here wins over what the recipe says."""
        started, registry = time.perf_counter(), Registry.load()
        recipe = recipes.recipe(source, settings, registry)
        recipe = recipe if seed is None else attrs.evolve(recipe, seed=seed)
        is_other_data = recipe.data and (data is not None or data_options)
        if not isinstance(data, Dataset):
            given = with_options(recipe.data or ReadOptions(), data, data_options or {})
            data = provenance.remembered(read_with(given), given)
        options, stale = provenance.options_of(data), provenance.changed_since_reading(data)
        if stale:
            data = data.noting(f"After the data was read, {some(path.name for path in stale)} changed.")
        if gold is None and recipe.evaluate.gold:
            gold = recipe.evaluate.gold
            if is_other_data:
                data = data.noting(f"Scores use the recipe's own gold standard, {gold.name}.")
        recipe = attrs.evolve(
            recipe,
            data=options if options and provenance.can_be_saved(options) else None,
            evaluate=attrs.evolve(recipe.evaluate, gold=Path(gold) if isinstance(gold, str | Path) else None),
        )
        files = [*map(Path, data.sources), *filter(None, [recipe.evaluate.gold])]
        inputs = provenance.checksums(file for file in files if file not in stale)
        data = data.noting(*provenance.changed_since_result(_recipe_file(source), inputs))
        edges = None if gold is None else read_gold(gold, data.genes, data.symbols)
        data = prepare(data, recipe)
        if data.priors and not any(part.uses_prior for part in recipe.method.walk()):
            data = data.noting("This recipe does not use the prior; `default` and `irafnet` do.")
        # A recipe may list evaluators for when there is a gold standard, and still run without one.
        evaluators = [e for e in recipe.evaluate.evaluators if edges is not None or not e.needs_gold]
        if edges is not None and not evaluators:
            evaluators = [default_evaluator(edges)]
        versions = {package: version(package) for package in _NUMERICAL_PACKAGES}
        return cls(
            recipe=recipe,
            data=data,
            gold=edges,
            evaluators=tuple(require_inputs(evaluators, edges, data)),
            versions=versions | registry.versions(recipe.method, *recipe.transforms, *evaluators),
            inputs=inputs,
            data_options=provenance.described(options) if options else {},
            recipe_file=_recipe_file(source),
            seconds=time.perf_counter() - started,
        )

    def run(
        self,
        *,
        out: str | Path | None = None,
        workers: int | None = None,
        scheduler: Any = None,
        cache: Cache | None = None,
        progress: Progress | None = None,
    ) -> tuple[Network, Scores]:
        if workers is not None and workers < 1:
            raise InputError(f"The number of workers must be 1 or more, but got {workers}.")
        started, folder = time.perf_counter(), None if out is None else OutputFolder(Path(out))
        with ExitStack() as stack:
            if folder:
                recipe_text = self.recipe.to_toml()  # before the work, in case it cannot be written
                own = self.recipe_file if self.recipe_file and not _is_as_saved(self.recipe_file) else None
                stack.enter_context(protecting(self.data, list(self.inputs), own))
                stack.enter_context(folder.locked())
            executor: Executor = Threads(workers or available_cores())
            if scheduler is not None:
                executor = stack.enter_context(Cluster.connected(scheduler, self.versions))
            stack.enter_context(one_blas_thread())
            run = Run(
                seed=self.recipe.seed,
                executor=executor,
                cache=cache or Cache(),
                checkpoints=Checkpoints(folder.checkpoints, self.versions) if folder else None,
                progress=progress or Progress(),
            )
            # A method never learns where the data came from.
            network = run.network(
                self.recipe.method, attrs.evolve(self.data, sources=(), notes=(), symbols={})
            )
            del run  # its cache may be as large as the network
            notes = dict.fromkeys((*self.data.notes, *network.notes, *_caveats(network)))
            network = attrs.evolve(network, symbols=self.data.symbols, notes=notes)
            inferred = time.perf_counter()
            scores = score(network, self.gold, self.data, self.evaluators)
            if folder:
                timings = {"inference": inferred - started, "evaluation": time.perf_counter() - inferred}
                record = self._record(network, scores, {"reading": self.seconds, **timings})
                with folder.replacing() as fresh:
                    write_result(fresh, network, self.data, self.gold, recipe_text, record)
        return attrs.evolve(network, sources=(*self.data.sources, *self.inputs)), scores

    def _record(self, network: Network, scores: Scores, timings: Mapping[str, float]) -> dict[str, Any]:
        return {
            "recipe": self.recipe.name,
            "seed": self.recipe.seed,
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "versions": {"python": platform.python_version(), "pandas": version("pandas"), **self.versions},
            "inputs": self.inputs,
            "data_options": self.data_options,
            "recipe_file": self.recipe_file and str(self.recipe_file),
            "data_fingerprint": self.data.fingerprint,
            "score_meaning": network.meaning,
            "facts": network.facts,
            "timings": {step: round(seconds, 3) for step, seconds in timings.items()},
            "warnings": list(network.notes),
            "scores": scores,
            "score_notes": list(scores.notes),
        }


def _recipe_file(source: recipes.RecipeLike) -> Path | None:
    path = Path(source).expanduser() if isinstance(source, str | Path) else None
    return path.absolute() if path and path.is_file() else None


def _is_as_saved(recipe: Path) -> bool:
    """A result's own recipe may be run into its folder again, unless comments would be lost with it."""
    text = recipe.read_text(encoding="utf-8-sig")
    return text == tomli_w.dumps(tomli.loads(text))


def _caveats(network: Network) -> list[str]:
    scores = network.scores
    if (
        np.fmin.reduce(scores, axis=None) < np.fmax.reduce(scores, axis=None)
        or network.candidate_counts.sum() < 2
    ):
        return []
    return ["Every edge has the same score: this network holds no information, and its order is arbitrary."]
