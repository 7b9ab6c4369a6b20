"""What a Model makes of a data set: one problem per target, all over the same inputs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from threading import RLock
from typing import Any

import attrs
import numpy as np

from grnkit.core.arrays import Array, Bools, Floats, Ints, Matrix, as_matrix, column, read_only
from grnkit.core.names import positions


class Inputs:
    """Rows x named columns, dense or sparse, that every target shares."""

    def __init__(self, values: Matrix, names: Sequence[str] | None = None) -> None:
        self.values = as_matrix(values)
        self.names = tuple(names or (f"x{index}" for index in range(self.values.shape[1])))
        self.position = {name: index for index, name in enumerate(self.names)}
        self._encodings: dict[Callable[[Matrix], Any], Any] = {}
        self._lock = RLock()

    def encoded[Encoded](self, encode: Callable[[Matrix], Encoded]) -> Encoded:
        """Return ``encode(values)``, computed once for all targets and threads."""
        with self._lock:
            if encode not in self._encodings:
                self._encodings[encode] = encode(self.values)
            return self._encodings[encode]

    def __reduce__(self) -> tuple[type, tuple[Matrix, tuple[str, ...]]]:
        return type(self), (self.values, self.names)


@attrs.frozen(kw_only=True, eq=False)
class Problem:
    """Explain one target's ``response`` by the ``candidates`` among the columns of ``inputs``.

    A row of weight 0 must not influence the fit, though it is still predicted.
    """

    inputs: Inputs
    response: Floats
    weights: Floats = attrs.Factory(lambda self: np.ones(len(self.response)), takes_self=True)
    candidates: Bools = attrs.Factory(lambda self: np.ones(len(self.inputs.names), bool), takes_self=True)
    target: str = "target"
    priors: Floats | None = None  # sources x columns, not negative; larger is more likely
    twins: Ints | None = None  # per column, the column to try whenever it is tried
    needs_predictions: bool = False  # when false, a Regressor may save itself the work

    @property
    def edges(self) -> Bools:
        """The candidates without the target itself, which may be an input but is not its own regulator."""
        edges = self.candidates.copy()
        if self.target in self.inputs.position:
            edges[self.inputs.position[self.target]] = False
        return edges

    @property
    def is_empty(self) -> bool:
        """Whether there is no candidate, or no row, to learn from."""
        return not (self.candidates.any() and self.weights.any())


@attrs.frozen(kw_only=True, eq=False)
class Problems:
    """The problems of all targets. ``problems[j]`` is a view, so no target copies the inputs."""

    inputs: Inputs
    targets: tuple[str, ...]
    responses: Matrix = attrs.field(converter=as_matrix)  # rows x targets
    weights: Floats = attrs.field(converter=read_only)
    left_out: Mapping[str, Sequence[int]] = attrs.Factory(dict)  # rows that say nothing about a target
    self_input: bool = False  # whether a target is among its own candidates
    priors: tuple[Array, ...] = ()  # each is columns x targets
    facts: Mapping[str, Array] = attrs.Factory(dict)  # a value per target, such as its decay rate

    @cached_property
    def own_column(self) -> Ints:
        """Where each target stands among the inputs, or -1."""
        return positions(self.targets, self.inputs.names)

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, index: int) -> Problem:
        target, weights = self.targets[index], self.weights.copy()
        if target in self.left_out:
            weights[list(self.left_out[target])] = 0
        candidates = np.ones(len(self.inputs.names), bool)
        if not self.self_input and self.own_column[index] >= 0:
            candidates[self.own_column[index]] = False
        return Problem(
            inputs=self.inputs,
            response=column(self.responses, index),
            weights=weights,
            candidates=candidates,
            target=target,
            priors=np.array([prior[:, index] for prior in self.priors], np.float64) if self.priors else None,
        )
