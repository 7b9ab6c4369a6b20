"""One run, from a recipe and data to a network and its folder. The command line takes this path too."""

import inspect
import platform
import time
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import attrs

from grnkit.api import recipes
from grnkit.api.preparation import prepare
from grnkit.api.provenance import Provenance, remembered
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
)
from grnkit.core.execution.checkpoints import Checkpoints
from grnkit.core.execution.cluster import Cluster
from grnkit.core.execution.threads import Executor, Threads, available_cores, one_blas_thread
from grnkit.evaluation.benchmark import code
from grnkit.io.edges.reading import read_gold
from grnkit.io.options import ReadOptions
from grnkit.io.results.folder import OutputFolder
from grnkit.io.results.protection import checksum, protecting
from grnkit.io.results.result import write_result

_NUMERICAL_PACKAGES = ("grnkit", "numba", "numpy", "scikit-learn", "scipy")


@attrs.frozen(kw_only=True, eq=False)
class Job:
    """A run whose inputs have all been read and checked."""

    recipe: Recipe
    data: Dataset
    gold: EdgeList | None
    evaluators: tuple[Evaluator, ...]
    versions: Mapping[str, str]
    provenance: Provenance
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
            options = with_options(recipe.data or ReadOptions(), data, data_options or {})
            data = remembered(read_with(options), options)
        gold_is_the_recipes = gold is None and recipe.evaluate.gold is not None
        gold = recipe.evaluate.gold if gold is None else gold
        gold_file = Path(gold).expanduser() if isinstance(gold, str | Path) else None
        is_file = isinstance(source, str | Path) and source not in registry.recipes
        provenance = Provenance.of(data, gold_file, Path(str(source)).expanduser() if is_file else None)
        data = data.noting(*provenance.notes)
        if gold_file and gold_is_the_recipes and is_other_data:
            data = data.noting(f"Scores use the recipe's own gold standard, {gold_file.name}.")
        recipe = attrs.evolve(
            recipe, data=provenance.saved_options, evaluate=attrs.evolve(recipe.evaluate, gold=gold_file)
        )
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
            provenance=provenance,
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
                stack.enter_context(protecting(self.provenance.irreplaceable))
                stack.enter_context(folder.locked())
            executor: Executor = Threads(workers or available_cores())
            if scheduler is not None:
                executor = stack.enter_context(Cluster.connected(scheduler, self.versions))
            stack.enter_context(one_blas_thread())
            run = Run(
                seed=self.recipe.seed,
                executor=executor,
                cache=cache or Cache(),
                checkpoints=Checkpoints(folder.checkpoints, self._code()) if folder else None,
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
        return attrs.evolve(network, sources=tuple(map(str, self.provenance.files))), scores

    def _code(self) -> dict[str, str]:
        """Say what saved work depends on. A plugin keeps its version number while its author edits it."""
        plugins = code.plugin_classes([self.recipe.method])
        files = {inspect.getfile(kind) for kind in plugins if code.is_importable(kind)}
        sources = {file: checksum(Path(file)) for file in files if Path(file).is_file()}
        return {**self.versions, **sources, "plugin classes": code.class_digest(plugins)}

    def _record(self, network: Network, scores: Scores, timings: Mapping[str, float]) -> dict[str, Any]:
        return {
            "recipe": self.recipe.name,
            "seed": self.recipe.seed,
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "versions": {"python": platform.python_version(), "pandas": version("pandas"), **self.versions},
            **self.provenance.record(),
            "data_fingerprint": self.data.fingerprint,
            "score_meaning": network.meaning,
            "facts": network.facts,
            "timings": {step: round(seconds, 3) for step, seconds in timings.items()},
            "warnings": list(network.notes),
            "scores": scores,
            "score_notes": list(scores.notes),
        }


def _caveats(network: Network) -> list[str]:
    if not network.is_flat:
        return []
    return ["Every edge has the same score: this network holds no information, and its order is arbitrary."]
