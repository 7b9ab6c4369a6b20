"""Finished work, kept in memory so that equal work runs once."""

from collections import OrderedDict

from grnkit.core.execution.blocks import Arrays


class Cache:
    """Pass one Cache to several runs and they share their work. The least recently used goes first."""

    def __init__(self, max_bytes: int = 200_000_000) -> None:
        self._max_bytes = max_bytes
        self._results: OrderedDict[str, Arrays] = OrderedDict()

    def get(self, key: str) -> Arrays | None:
        if key in self._results:
            self._results.move_to_end(key)
        return self._results.get(key)

    def put(self, key: str, result: Arrays) -> None:
        if _size(result) > self._max_bytes:
            return
        self._results[key] = result
        while sum(map(_size, self._results.values())) > self._max_bytes:
            self._results.popitem(last=False)


def _size(result: Arrays) -> int:
    return sum(values.nbytes for values in result.values())
