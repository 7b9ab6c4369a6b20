"""Recipes x data sets x seeds, with a sweep over any recipe key."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import attrs
import numpy as np

from grnkit.api import recipes as recipe_api
from grnkit.api.catalogue import keys_of, label
from grnkit.api.job import Job
from grnkit.api.recipes import RecipeLike
from grnkit.core import Cache, Dataset, InputError, Progress, Recipe, Registry, did_you_mean, from_table
from grnkit.core.errors import checked_seed
from grnkit.core.keys import digest
from grnkit.core.recipes.recipe import EvaluateOptions
from grnkit.evaluation.benchmark import code
from grnkit.evaluation.benchmark.folder import BenchmarkFolder
from grnkit.evaluation.benchmark.results import Benchmark, Record
from grnkit.evaluation.suites.suite import Case, Suite
from grnkit.io.reading import only_rows

__all__ = ["Benchmark", "benchmark", "suite_table"]

type SuiteLike = str | Path | Sequence[str | Path] | Mapping[str, Any] | Suite


def benchmark(
    suite: SuiteLike,
    recipes: RecipeLike | Iterable[RecipeLike] | Mapping[str, RecipeLike] = (),
    *,
    data: str | Path | Sequence[str | Path] | None = None,
    gold: str | Path | None = None,
    seeds: int | Iterable[int] = 1,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    settings: Mapping[str, Any] | None = None,
    only: Literal["series", "steady"] | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    announce: Callable[[str], None] = lambda _: None,
) -> Benchmark:
    """Run each recipe on each data set of a suite, and score the networks.

    A recipe that cannot use a data set gets the status "unsuited" there, and the other runs go on.

    Parameters
    ----------
    suite
        A Suite's name, such as "dream4" or "confounded"; its table, such as ``{"use": "confounded",
        "genes": 1000}``; a Suite object; or one or more of your own data folders, each with a gold.tsv.
    recipes
        One or more names of recipes or Methods, recipe files, or Recipe or Method objects. A mapping gives
        each a name of your choice. By default, the recipes that the suite names.
    data
        The folder that holds the suite's data sets, if they do not come with grnkit.
    gold
        The name of the gold standard's file in each data folder, if it is not gold.tsv.
    seeds
        How many seeds to run, counting from 0, or the seeds themselves.
    sweep
        Recipe keys, each with the values to try, such as ``{"method.regressor.trees": [100, 1000]}``.
    settings
        Recipe keys to set in every recipe.
    only
        Use only the time series, or only the steady states.
    out
        A folder for runs.tsv and summary.tsv, which also keep the rows of earlier benchmarks there. A
        finished run is repeated only if its recipe, code or data has changed.
    workers
        The number of threads. By default, all free cores.
    progress
        An object that is told of each step within a run.
    announce
        A function that is called with a line of text for each run, such as ``print``.

    Returns
    -------
    Benchmark
        ``runs`` is a DataFrame with a row per run, and ``summary`` one of means and standard deviations.
        Runs on one data set share their work, so `cpu_seconds` counts only what a run had to add.

    Examples
    --------
    >>> _ = grnkit.simulate(genes=6, series=2, out="study")
    >>> result = grnkit.benchmark("study", "mcz", seeds=2)
    >>> result.runs[["recipe", "case", "seed", "status"]]
      recipe   case  seed status
    0    mcz  study     0     ok
    1    mcz  study     1     ok
    """
    registry = Registry.load()
    if isinstance(suite, Suite) and (data or gold):
        raise InputError("Give `data` and `gold` to the Suite object itself.")
    table = suite if isinstance(suite, Suite) else suite_table(suite, registry, {"data": data, "gold": gold})
    chosen = from_table(Suite, table, registry)
    seeds = _seeds(seeds)
    variants = list(_variants(_named(recipes) or _named(chosen.recipes), sweep or {}, settings or {}, chosen))
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers must be 1 or more, but got {workers}.")
    if only not in (None, "series", "steady"):
        raise InputError(f"`only` is 'series' or 'steady', but got {only!r}.")
    folder = None if out is None else BenchmarkFolder(Path(out).expanduser())
    runner = _Runner(chosen, only, folder.open() if folder else [], workers, progress, announce)
    records: list[Record] = []
    try:
        for case in chosen.cases():
            for record in runner.run_case(case, variants, seeds):
                records.append(record)
                if folder:
                    folder.add(record)
    finally:  # after an interruption too, the tables show the runs that finished
        if folder and records:
            folder.write_tables(records)
    if not records:
        raise InputError("There is nothing to run: the benchmark has no case, seed or swept value.")
    if all(record.status == "unsuited" for record in records):
        raise InputError(f"No recipe suits any of the data sets. {records[0].reason}")
    return Benchmark.of(records)


def suite_table(suite: Any, registry: Registry, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return a suite's name or table, or data folders, as a table, with those ``keys`` that are not None."""
    keys = {key: value for key, value in keys.items() if value is not None}
    if "gold" in keys:
        keys["gold"] = str(keys["gold"])
    if isinstance(suite, Mapping):
        return {**suite, **keys}
    names = registry.of(Suite)
    if isinstance(suite, str) and suite.lower() in names:
        required = [key.name for key in keys_of(names[suite.lower()]) if key.default == "required"]
        if "data" in required and "data" not in keys:
            if not Path(suite).is_dir():
                raise InputError(f"The data of {suite!r} does not come with grnkit: give --data FOLDER.")
            keys["data"] = suite
        return {"use": suite, **keys}
    folders = list(suite) if isinstance(suite, Iterable) and not isinstance(suite, str) else [suite]
    for folder in folders:
        if not isinstance(folder, str | PathLike):
            raise InputError(
                f"Expected a Suite or data folders, but got a {type(folder).__name__}. For data in memory,"
                " use grnkit.infer and grnkit.evaluate."
            )
        if not Path(folder).expanduser().is_dir():
            raise InputError(
                f"There is no suite or folder named '{folder}'.{did_you_mean(str(folder), names)}"
            )
    if "data" in keys:
        raise InputError("Name either a suite and its --data, or your own data folders.")
    return {"use": "folders", "data": folders, **keys}


def _seeds(seeds: int | Iterable[int]) -> list[int]:
    if isinstance(seeds, Iterable) and not isinstance(seeds, str):
        return list(dict.fromkeys(map(checked_seed, seeds)))
    if not isinstance(seeds, Integral) or seeds < 1:
        raise InputError(f"`seeds` is a count of 1 or more, or a list of seeds, but got {seeds!r}.")
    return list(range(seeds))


def _named(recipes: Any) -> dict[str, RecipeLike]:
    """Give each recipe the name that it has in the tables."""
    if isinstance(recipes, Mapping):
        return {str(name): recipe for name, recipe in recipes.items()}
    if isinstance(recipes, str) or not isinstance(recipes, Iterable):
        recipes = [] if recipes is None else [recipes]
    named: dict[str, RecipeLike] = {}
    for source in recipes:
        if isinstance(source, str | Path):
            named[str(source)] = source
            continue
        recipe = recipe_api.recipe(source)
        name = label(recipe.method)
        if isinstance(source, Recipe):  # an object may have been changed since it got its name
            name = f"{recipe.name}-{digest((recipe.method, recipe.transforms))[:6]}"
        named[f"{name} #{len(named) + 1}" if name in named else name] = source
    return named


@attrs.frozen(kw_only=True, eq=False)
class _Variant:
    """A recipe with one value of each swept key."""

    recipe: Recipe
    labels: Mapping[str, Any]
    settings: str
    digest: str
    is_reusable: bool
    code: dict[str, str]  # taken before any run, since its author may edit on while the benchmark runs


def _variants(
    recipes: Mapping[str, RecipeLike], sweep: Mapping[str, Any], settings: Mapping[str, Any], suite: Suite
) -> Iterator[_Variant]:
    registry = Registry.load()
    choices = [_swept_values(values) for values in sweep.values()]
    for (name, source), values in itertools.product(recipes.items(), itertools.product(*choices)):
        swept = dict(zip(sweep, values, strict=True))
        recipe = recipe_api.recipe(source, {**settings, **swept}, registry)
        recipe = attrs.evolve(recipe, evaluate=EvaluateOptions(evaluators=suite.evaluators()))
        parts = (recipe.method, *recipe.transforms)
        classes = code.plugin_classes((*parts, *suite.evaluators()))
        labels = {
            key: value if isinstance(value, int | float) else label(value) for key, value in swept.items()
        }
        yield _Variant(
            recipe=recipe,
            labels={"recipe": name, **labels},
            settings=", ".join(f"{key}={label(settings[key])}" for key in sorted(settings)),
            digest=digest((parts, code.class_digest(code.plugin_classes(parts)))),
            is_reusable=all(map(code.is_importable, classes)),
            code=code.code_state((*parts, *suite.evaluators())),
        )


def _swept_values(values: Any) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        values = [values]
    return [value.item() if isinstance(value, np.generic) else value for value in values]


@attrs.frozen
class _Runner:
    suite: Suite
    only: str | None
    stored: Sequence[Record]
    workers: int | None
    progress: Progress | None
    announce: Callable[[str], None]

    def run_case(self, case: Case, variants: Sequence[_Variant], seeds: Sequence[int]) -> Iterator[Record]:
        gold = case.gold and attrs.evolve(case.gold, notes=())
        case_digest = digest((case.data.fingerprint, gold, self.only, self.suite.evaluators()))
        for seed in seeds:
            cache = Cache()
            for variant in variants:
                record = Record(
                    suite=label(self.suite) + (f", only {self.only}" if self.only else ""),
                    variant=variant.labels,
                    settings=variant.settings,
                    group=case.group,
                    case=case.name,
                    seed=seed,
                    headline=self.suite.headline,
                    recipe_digest=variant.digest,
                    case_digest=case_digest,
                )
                yield self._completed(record, case, variant, cache)

    def _completed(self, record: Record, case: Case, variant: _Variant, cache: Cache) -> Record:
        title = ", ".join([case.name, *map(str, variant.labels.values()), f"seed {record.seed}"])
        for earlier in self.stored if variant.is_reusable else ():
            if earlier.repeats(record) and (earlier.code == variant.code or code.unchanged(earlier.code)):
                self.announce(f"{title}: done earlier")
                return attrs.evolve(record, figures=earlier.figures, code=earlier.code)
        self.announce(title)
        try:
            job = Job.plan(self._data(case), variant.recipe, seed=record.seed, gold=case.gold)
            started = time.process_time()
            scores = job.run(workers=self.workers, cache=cache, progress=self.progress)[1]
        except InputError as error:
            return attrs.evolve(record, status="unsuited", reason=str(error))
        figures = {**case.facts, **scores, "cpu_seconds": round(time.process_time() - started, 3)}
        # A plugin may have imported further modules as it ran.
        parts = (job.recipe.method, *job.recipe.transforms, *job.evaluators)
        state = code.code_state(parts) if code.plugin_classes(parts) else {}
        return attrs.evolve(record, figures=figures, code=state | variant.code)

    def _data(self, case: Case) -> Dataset:
        return case.data.take(only_rows(case.data.samples, self.only, case.name))
