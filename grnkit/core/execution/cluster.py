"""Solve blocks on an existing Dask cluster. Nothing else imports Dask."""

import pickle
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from queue import Empty, SimpleQueue
from typing import Any

import attrs
from threadpoolctl import threadpool_limits

from grnkit.core.errors import InputError
from grnkit.core.execution.blocks import Arrays, Block, BlockSolver
from grnkit.core.execution.threads import Executor

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60  # how long a scheduler may be without workers, if none has been asked for


@attrs.frozen(eq=False)
class _Work:
    """What is sent to each worker once."""

    task: BlockSolver
    shared: Any
    versions: Mapping[str, str]


@attrs.frozen
class Cluster(Executor):
    client: Any
    versions: Mapping[str, str]  # of every package that the result depends on

    @classmethod
    @contextmanager
    def connected(cls, scheduler: Any, versions: Mapping[str, str]) -> Iterator[Cluster]:
        """``scheduler`` is an address, a cluster such as ``LocalCluster``, or a ``Client``. It stays open."""
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError('A scheduler needs Dask. In the grnkit folder: pip install ".[dask]"') from error
        if isinstance(scheduler, Client):
            yield cls(scheduler, versions)
            return
        if not isinstance(scheduler, str) and not hasattr(scheduler, "scheduler_address"):
            raise InputError(f"A scheduler is an address, a Dask cluster or a Client, but got {scheduler!r}.")
        try:
            client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from error
        with client:
            yield cls(client, versions)

    def map(self, task: BlockSolver, shared: Any, blocks: Sequence[Block]) -> Generator[tuple[Block, Arrays]]:
        import cloudpickle
        import dask

        # An adaptive cluster starts workers only once it has a task, so one goes ahead of the check.
        first = self.client.submit(int, pure=False)
        for _ in self._as_completed([first]):
            self._check_workers()
        # Scattered data is lost with the last worker that has it. The result of a task is made again.
        sent = cloudpickle.dumps(_Work(task, shared, self.versions))
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": 2 * len(sent) + 10**6}):
            work = self.client.submit(pickle.loads, sent, pure=False)
        del sent
        waiting = {self.client.submit(_solve, work, block, pure=False): block for block in blocks}
        try:
            for future in self._as_completed(list(waiting)):
                yield waiting.pop(future), _result(future)
        finally:
            if self.client.status == "running":
                self.client.cancel([*waiting, work])

    def _as_completed(self, futures: list[Any]) -> Iterator[Any]:
        """Yield each future when it is done. Dask's own iterator would wait for ever for a worker."""
        done: SimpleQueue[Any] = SimpleQueue()
        left = len(futures)
        while futures:  # the list must not keep results in the workers' memory
            futures.pop().add_done_callback(done.put)
        last_hope = time.monotonic()
        while left:
            try:
                yield done.get(timeout=1)
                left -= 1
                last_hope = time.monotonic()
            except Empty:
                if self._expects_workers():
                    last_hope = time.monotonic()
                elif time.monotonic() - last_hope > _WORKER_SECONDS:
                    raise InputError(
                        "The Dask scheduler has no workers. Start one: dask worker ADDRESS"
                    ) from None

    def _expects_workers(self) -> bool:
        """Whether there are workers, or some were asked for, as jobs that wait in a batch queue are."""
        if self.client.status != "running":
            raise ConnectionError("The connection to the Dask scheduler was lost.")
        return bool(self.client.nthreads() or getattr(self.client.cluster, "requested", None))

    def _check_workers(self) -> None:
        for package, ours in self.versions.items():
            # A function of the standard library, so that a worker without grnkit can answer too.
            for worker, theirs in self.client.run(version, package, on_error="return").items():
                if not isinstance(theirs, OSError):  # a worker that has just died
                    _compare(f"The Dask worker {worker}", package, theirs, ours)


def _result(future: Any) -> Arrays:
    from distributed import KilledWorker

    if future.cancelled():
        raise ConnectionError("The Dask scheduler dropped the work, or the connection to it was lost.")
    try:
        return future.result()
    except KilledWorker as error:
        raise ConnectionError("The cluster keeps losing its workers, perhaps for lack of memory.") from error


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
