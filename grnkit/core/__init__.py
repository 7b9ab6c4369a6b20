"""The shared vocabulary. It is public, as are the modules `formulas`, `matrices` and `plateaus`."""

from grnkit.core.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    Matrix,
    append_columns,
    column,
    dense,
    is_sparse,
    robust_spread,
    spread_out,
)
from grnkit.core.component import Component, require_finite
from grnkit.core.dataset import Dataset, Scale
from grnkit.core.edge_list import EdgeList
from grnkit.core.errors import ComponentError, InputError, counted, did_you_mean, some
from grnkit.core.execution.blocks import Arrays, Block
from grnkit.core.execution.cache import Cache
from grnkit.core.execution.interruption import stop_if_interrupted
from grnkit.core.execution.progress import Progress
from grnkit.core.execution.run import Run, SupportsInfer, Task
from grnkit.core.hooks import hookimpl
from grnkit.core.interfaces.courses import Smoothed, Smoother, Transform
from grnkit.core.interfaces.discrete import (
    MAX_LEVELS,
    MAX_RULE_INPUTS,
    DiscreteProblem,
    Discretizer,
    Found,
    Levels,
    Rule,
    RuleSet,
    Searcher,
    UpdateRule,
)
from grnkit.core.interfaces.evaluation import Evaluation, Evaluator
from grnkit.core.interfaces.exporting import Exporter
from grnkit.core.interfaces.inference import Combiner, Method, Model
from grnkit.core.interfaces.prediction import Predictor
from grnkit.core.interfaces.problem_task import ProblemTask
from grnkit.core.interfaces.solvers import Fit, Regressor, Selection, Selector
from grnkit.core.keys import NOT_IN_KEY, NOT_IN_STREAM
from grnkit.core.names import STIMULUS_PREFIX, natural_key, positions, self_pairs
from grnkit.core.network import FittedModel, Network
from grnkit.core.problem import Inputs, Problem, Problems
from grnkit.core.recipes.building import to_table
from grnkit.core.recipes.recipe import Recipe, from_table
from grnkit.core.registry import Registry
from grnkit.core.samples import Samples

__all__ = [
    "MAX_LEVELS",
    "MAX_RULE_INPUTS",
    "NOT_IN_KEY",
    "NOT_IN_STREAM",
    "STIMULUS_PREFIX",
    "Array",
    "Arrays",
    "Block",
    "Bools",
    "Cache",
    "Combiner",
    "Component",
    "ComponentError",
    "Dataset",
    "DiscreteProblem",
    "Discretizer",
    "EdgeList",
    "Evaluation",
    "Evaluator",
    "Exporter",
    "Fit",
    "FittedModel",
    "Floats",
    "Found",
    "InputError",
    "Inputs",
    "Ints",
    "Levels",
    "Matrix",
    "Method",
    "Model",
    "Network",
    "Predictor",
    "Problem",
    "ProblemTask",
    "Problems",
    "Progress",
    "Recipe",
    "Registry",
    "Regressor",
    "Rule",
    "RuleSet",
    "Run",
    "Samples",
    "Scale",
    "Searcher",
    "Selection",
    "Selector",
    "Smoothed",
    "Smoother",
    "SupportsInfer",
    "Task",
    "Transform",
    "UpdateRule",
    "append_columns",
    "column",
    "counted",
    "dense",
    "did_you_mean",
    "from_table",
    "hookimpl",
    "is_sparse",
    "natural_key",
    "positions",
    "require_finite",
    "robust_spread",
    "self_pairs",
    "some",
    "spread_out",
    "stop_if_interrupted",
    "to_table",
]
