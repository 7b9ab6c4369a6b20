"""The Task that most methods build on."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np

from grnkit.core.arrays import Array, is_sparse
from grnkit.core.component import require_finite
from grnkit.core.dataset import Dataset
from grnkit.core.execution.blocks import Arrays, Block
from grnkit.core.execution.interruption import stop_if_interrupted
from grnkit.core.execution.run import Run, Task
from grnkit.core.interfaces.inference import Model
from grnkit.core.problem import Problem, Problems

_FACT = "fact:"


@attrs.frozen(kw_only=True)
class ProblemTask(Task):
    """A task that solves each of a Model's problems on its own."""

    model: Model

    def prepare(self, data: Dataset, run: Run) -> Problems:
        with self.model.attributing_errors():
            problems = self.model.problems(data, run)
            if problems.targets != data.targets or problems.inputs.names != self.model.input_names(data):
                raise ValueError("its problems are not over data.targets and its own input_names")
            rows = problems.inputs.values.shape[0]
            require_finite("weights", problems.weights, (rows,))
            if not is_sparse(problems.responses):
                require_finite("responses", problems.responses, (rows, len(data.targets)), data.targets)
        return problems

    @abstractmethod
    def solve_one(self, problem: Problem, random: np.random.Generator) -> Mapping[str, Any]:
        """Return named numbers or arrays."""

    def problem(self, shared: Any, index: int) -> Problem:
        return shared[index]

    def solve(self, shared: Any, block: Block) -> Arrays:
        results = []
        for index, target in zip(block.indices, block.names, strict=True):
            stop_if_interrupted()
            results.append(self.solve_one(self.problem(shared, index), block.random(target)))
        facts = {_FACT + name: values[block.indices] for name, values in shared.facts.items()}
        return {**facts, **{name: np.array([result[name] for result in results]) for name in results[0]}}

    @staticmethod
    def facts(result: Arrays) -> dict[str, Array]:
        """Pick the Model's facts about each target out of a result, for ``Network.target_facts``."""
        return {name.removeprefix(_FACT): values for name, values in result.items() if name.startswith(_FACT)}
