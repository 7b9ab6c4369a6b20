"""Solve blocks on an existing Dask cluster. Nothing else imports Dask."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import attrs
from threadpoolctl import threadpool_limits

from grnkit.core.errors import InputError
from grnkit.core.execution.task import Arrays, Block, Task
from grnkit.core.execution.threads import Executor

_CONNECT_SECONDS, _WORKER_SECONDS, _RESENDS = 10, 60, 3


@attrs.frozen(eq=False)
class _Work:
    """What is sent to each worker once."""

    task: Task
    shared: Any
    versions: Mapping[str, str]


@attrs.frozen
class Cluster(Executor):
    client: Any
    versions: Mapping[str, str]  # of every package that the result depends on

    @classmethod
    @contextmanager
    def connected(cls, scheduler: Any, versions: Mapping[str, str]) -> Iterator[Cluster]:
        """``scheduler`` is an address, or a ``Client``, which stays open."""
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError('A scheduler needs Dask. In the grnkit folder: pip install ".[dask]"') from error
        if not isinstance(scheduler, str):
            yield cls(scheduler, versions)
            return
        try:
            client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from error
        with client:
            yield cls(client, versions)

    def map(self, task: Task, shared: Any, blocks: Sequence[Block]) -> Generator[tuple[Block, Arrays]]:
        from distributed import as_completed

        left = {block.indices.start: block for block in blocks}
        # Dask reruns a lost worker's blocks, but cancels them if the last copy of the data went too.
        for _ in range(_RESENDS):
            self._check_workers()
            [work] = self.client.scatter([_Work(task, shared, self.versions)], broadcast=True, hash=False)
            waiting = {self.client.submit(_solve, work, block, pure=False): block for block in left.values()}
            try:
                for future in as_completed(list(waiting), loop=self.client.loop):
                    block = waiting.pop(future)
                    if not future.cancelled():
                        yield left.pop(block.indices.start), future.result()
            finally:
                if self.client.status == "running":
                    self.client.cancel([*waiting, work])
            if not left:
                return
        raise ConnectionError("The cluster keeps losing its workers, perhaps for lack of memory.")

    def _check_workers(self) -> None:
        if self.client.status != "running":
            raise ConnectionError("The connection to the Dask scheduler was lost.")
        try:
            self.client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError("The Dask scheduler has no workers. Start one: dask worker ADDRESS") from error
        for package, ours in self.versions.items():
            # A function of the standard library, so that a worker without grnkit can answer too.
            for worker, theirs in self.client.run(version, package, on_error="return").items():
                if not isinstance(theirs, OSError):  # a worker that has just died
                    _compare(f"The Dask worker {worker}", package, theirs, ours)


def _compare(worker: str, package: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        has = f"has {package} {theirs}" if isinstance(theirs, str) else f"lacks {package}"
        raise InputError(f"{worker} {has}, but this run uses {package} {ours}. Install the same there.")


@cache
def _set_up_worker(versions: tuple[tuple[str, str], ...]) -> None:
    """A worker may have joined since the others were checked."""
    threadpool_limits(1)
    for package, ours in versions:
        try:
            theirs = version(package)
        except PackageNotFoundError:
            theirs = None
        _compare("A Dask worker", package, theirs, ours)


def _solve(work: _Work, block: Block) -> Arrays:
    _set_up_worker(tuple(work.versions.items()))
    return work.task.solve(work.shared, block)
