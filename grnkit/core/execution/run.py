"""The services that Methods and Models get, and the Tasks that they hand to it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from typing import Any, ClassVar, Protocol

import attrs
import numpy as np

from grnkit.core.arrays import Array, Bools, Ints, read_only
from grnkit.core.component import Component
from grnkit.core.dataset import Dataset
from grnkit.core.execution.blocks import Arrays, Block
from grnkit.core.execution.cache import Cache
from grnkit.core.execution.checkpoints import Checkpoints
from grnkit.core.execution.progress import PartOfStep, Progress
from grnkit.core.execution.threads import Executor, Threads
from grnkit.core.keys import digest, settings_digest
from grnkit.core.network import Network, require_network


class Task(ABC):
    """A frozen attrs object that can be keyed by its fields and sent to a worker."""

    label: ClassVar[str] = "Fitting"  # for the progress bar

    def prepare(self, data: Dataset, run: Run) -> Any:
        """Return what all blocks share. It runs once, and not at all if the result is cached."""
        return data

    def block_size(self, data: Dataset) -> int:
        """Blocks follow from the data alone, so the number of workers cannot change a result."""
        return max(1, min(len(data.targets) // 100, 20_000 // len(data.samples), 50))

    @abstractmethod
    def solve(self, shared: Any, block: Block) -> Arrays:
        """Return named arrays with a row per target of the block, alike in shape for every block."""


class SupportsInfer(Protocol):
    """What a Run needs of a Method, whose interface is built on Run."""

    def infer(self, data: Dataset, run: Run) -> Network: ...

    def attributing_errors(self) -> AbstractContextManager[None]: ...


@attrs.frozen(kw_only=True)
class Run:
    """``Run(seed=0)`` is enough to call a Method or a Model by hand."""

    seed: int = 0
    _executor: Executor = attrs.field(factory=Threads)
    _cache: Cache = attrs.field(factory=Cache)
    _checkpoints: Checkpoints | None = None
    _progress: Progress = attrs.field(factory=Progress)
    _replicates: tuple[int, ...] = ()

    def network(self, method: SupportsInfer, data: Dataset, replicate: int = 0) -> Network:
        """Run a method. Each ``replicate`` above 0 draws other random numbers, and is not kept."""
        run = self
        if replicate:
            run = attrs.evolve(self, cache=Cache(), replicates=(*self._replicates, replicate))
        with method.attributing_errors():
            network = method.infer(data, run)
            require_network(network, data.regulators, data.targets, data.unmeasured_regulators)
        return network

    def random(self, component: Component, replicate: int = 0) -> np.random.Generator:
        """Return a stream for draws that belong to no single target, such as a resampling."""
        return np.random.default_rng([self._entropy(component), replicate])

    def per_target(self, task: Task, data: Dataset) -> Arrays:
        """Solve a task for all of ``data.targets``. Returns read-only arrays with a row per target."""
        key = digest((task, data.fingerprint, self.seed, self._replicates))
        if (result := self._cache.get(key)) is None:
            result = {name: read_only(values) for name, values in self._solve(task, data, key).items()}
            self._cache.put(key, result)
        elif isinstance(self._progress, PartOfStep):
            self._progress.advance(len(data.targets))
        return result

    @contextmanager
    def in_steps(self, label: str, total: int) -> Iterator[Run]:
        """Yield a Run whose calls of ``per_target`` show as one step, of ``total`` targets in all."""
        self._progress.start(label, total, 0)
        try:
            yield attrs.evolve(self, progress=PartOfStep(self._progress))
        finally:
            self._progress.finish()

    def _entropy(self, owner: object) -> int:
        return int(settings_digest((owner, str(self.seed), self._replicates)), 16)

    def _solve(self, task: Task, data: Dataset, key: str) -> Arrays:
        result: dict[str, Array] = {}
        done = np.zeros(len(data.targets), bool)

        def store(targets: Ints | range, arrays: Arrays) -> None:
            for name, values in arrays.items():
                if name not in result:
                    result[name] = np.empty((len(done), *values.shape[1:]), values.dtype)
                if values.shape != (len(targets), *result[name].shape[1:]):
                    raise ValueError(f"{type(task).__name__} returned {name!r} with shape {values.shape}")
                result[name][targets] = values.astype(result[name].dtype, casting="same_kind", copy=False)
            done[targets] = True

        for saved in self._checkpoints.restore(key) if self._checkpoints else ():
            store(*saved)
        blocks = self._blocks(task, data, done)
        shared = task.prepare(data, self) if blocks else None
        with ExitStack() as stack:
            self._progress.start(task.label, len(done), int(done.sum()))
            stack.callback(self._progress.finish)
            if blocks:
                record = self._checkpoints and stack.enter_context(self._checkpoints.recording(key, result))
                for block, arrays in stack.enter_context(closing(self._executor.map(task, shared, blocks))):
                    store(block.indices, arrays)
                    if record:
                        record(block.indices)
                    self._progress.advance(len(block.indices))
        return result

    def _blocks(self, task: Task, data: Dataset, done: Bools) -> list[Block]:
        size, entropy = task.block_size(data), self._entropy(task)
        spans = (slice(start, start + size) for start in range(0, len(done), size))
        return [
            Block(indices=range(len(done))[span], names=data.targets[span], entropy=entropy)
            for span in spans
            if not done[span].all()
        ]
