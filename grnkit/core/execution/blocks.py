"""The unit of work that a thread or a Dask worker gets."""

from collections.abc import Mapping
from typing import Any, Protocol

import attrs
import numpy as np

from grnkit.core.arrays import Array
from grnkit.core.names import name_hash

type Arrays = Mapping[str, Array]


@attrs.frozen(kw_only=True)
class Block:
    """Consecutive targets, as positions in ``data.targets``."""

    indices: range
    names: tuple[str, ...]
    entropy: int

    def random(self, target: str) -> np.random.Generator:
        """Return the target's own stream, which neither its position nor the other targets affect."""
        return np.random.default_rng([self.entropy, name_hash(target)])


class BlockSolver(Protocol):
    """All that a worker needs of a Task."""

    def solve(self, shared: Any, block: Block) -> Arrays: ...
