"""Where blocks are solved: the interface, and threads on this machine."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager
from functools import lru_cache
from threading import Event
from typing import Any

import attrs
from threadpoolctl import ThreadpoolController

from grnkit.core.execution.blocks import Arrays, Block, BlockSolver
from grnkit.core.execution.interruption import given_up


class Executor(ABC):
    @abstractmethod
    def map(self, task: BlockSolver, shared: Any, blocks: Sequence[Block]) -> Generator[tuple[Block, Arrays]]:
        """Yield each block with its result, in any order. Closing the generator drops the rest."""


def available_cores() -> int:
    """Count the cores that CPU affinity and container limits leave us."""
    from joblib import cpu_count

    return cpu_count()


def one_blas_thread() -> AbstractContextManager[object]:
    """Our workers are the one level of parallelism."""
    return _controller(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _controller(modules_loaded: int) -> ThreadpoolController:
    """Finding the libraries takes milliseconds, and only an import can add one."""
    return ThreadpoolController()


@attrs.frozen
class Threads(Executor):
    """Threads share one copy of the data; the kernels release the interpreter's lock."""

    workers: int = 1

    def map(self, task: BlockSolver, shared: Any, blocks: Sequence[Block]) -> Generator[tuple[Block, Arrays]]:
        # Even one worker gets a thread, so that the main one is free to answer Ctrl-C.
        over = Event()
        pool = ThreadPoolExecutor(self.workers, "grnkit", initializer=given_up.set, initargs=(over,))
        try:
            with one_blas_thread():
                waiting = {pool.submit(task.solve, shared, block): block for block in blocks}
                for future in as_completed(waiting):
                    yield waiting.pop(future), future.result()
        finally:
            over.set()
            pool.shutdown(wait=False, cancel_futures=True)
