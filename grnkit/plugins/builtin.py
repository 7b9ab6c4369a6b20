"""The built-in components and recipes, offered through the same hooks as anyone's. These names are public."""

from pathlib import Path

from grnkit.core import Component, hookimpl
from grnkit.core.registry import components_among
from grnkit.plugins.combiners.average import Average
from grnkit.plugins.combiners.product import Product
from grnkit.plugins.combiners.prune_and_mix import PruneAndMix
from grnkit.plugins.combiners.rank_average import RankAverage
from grnkit.plugins.discretizers.clusters import Clusters
from grnkit.plugins.discretizers.simple import AsGiven, Quantiles, Threshold
from grnkit.plugins.methods.associate import Associate
from grnkit.plugins.methods.blend import Blend
from grnkit.plugins.methods.coexpression import Coexpression
from grnkit.plugins.methods.combine import Combine
from grnkit.plugins.methods.false_discovery import FalseDiscovery
from grnkit.plugins.methods.kinetic.beliefs import Beliefs
from grnkit.plugins.methods.kinetic.design import Design
from grnkit.plugins.methods.kinetic.edge_priors import EdgePrior, Hubs, Perturbations
from grnkit.plugins.methods.kinetic.fitted import Effects
from grnkit.plugins.methods.kinetic.integrated_ode import IntegratedOde
from grnkit.plugins.methods.kinetic.single_effects import SingleEffects
from grnkit.plugins.methods.kinetic.sparse_effects import SparseEffects
from grnkit.plugins.methods.knockout_z import KnockoutZ
from grnkit.plugins.methods.null import Null
from grnkit.plugins.methods.onset import Onset
from grnkit.plugins.methods.prior_knowledge.known_edges import KnownEdges
from grnkit.plugins.methods.prior_knowledge.regulons import Regulons
from grnkit.plugins.methods.regress import Regress
from grnkit.plugins.methods.resample import Resample
from grnkit.plugins.methods.search import Search
from grnkit.plugins.methods.select import Select
from grnkit.plugins.models.decay.decay import Decay, RateProblems
from grnkit.plugins.models.decay.fixed import Fixed
from grnkit.plugins.models.decay.golden_section import GoldenSection
from grnkit.plugins.models.decay.range import Range
from grnkit.plugins.models.lagged import Lagged
from grnkit.plugins.models.ode import Ode
from grnkit.plugins.models.rule_predictor import Rules
from grnkit.plugins.models.rules.gate import Gate
from grnkit.plugins.models.rules.table import Table
from grnkit.plugins.models.static import Static
from grnkit.plugins.models.weights.automatic import Automatic
from grnkit.plugins.models.weights.plateaus import Plateau, Plateaus
from grnkit.plugins.models.weights.weighting import Equal, Given, Weighting
from grnkit.plugins.priors.given import GivenPrior
from grnkit.plugins.priors.interactions import Interactions
from grnkit.plugins.priors.knockouts import Knockouts
from grnkit.plugins.priors.source import PriorSource
from grnkit.plugins.priors.time_series import TimeSeries
from grnkit.plugins.regressors.boosting import Boosting
from grnkit.plugins.regressors.forests import ExtraTrees, RandomForest, VariableRandomTrees
from grnkit.plugins.regressors.scikit_learn import ScikitLearn
from grnkit.plugins.searchers.exhaustive import Exhaustive
from grnkit.plugins.searchers.swap import Swap
from grnkit.plugins.selectors.mifs import MutualInformation
from grnkit.plugins.selectors.shadow import Shadow
from grnkit.plugins.smoothers.finite_difference import FiniteDifference
from grnkit.plugins.smoothers.local_linear import LocalLinear
from grnkit.plugins.smoothers.spline import Spline
from grnkit.plugins.smoothers.whittaker import Whittaker
from grnkit.plugins.transforms.batches import AdjustBatches
from grnkit.plugins.transforms.cell_types import FindCellTypes
from grnkit.plugins.transforms.fade_stimuli import FadeStimuli
from grnkit.plugins.transforms.filters import LevelFilter, VarianceFilter
from grnkit.plugins.transforms.logarithm import Logarithm
from grnkit.plugins.transforms.missing import Impute
from grnkit.plugins.transforms.scaling import Scaling
from grnkit.plugins.transforms.size_factors import SizeFactors
from grnkit.plugins.transforms.starts_as_steady import StartsAsSteady

__all__ = [
    "AdjustBatches",
    "AsGiven",
    "Associate",
    "Automatic",
    "Average",
    "Beliefs",
    "Blend",
    "Boosting",
    "Clusters",
    "Coexpression",
    "Combine",
    "Decay",
    "Design",
    "EdgePrior",
    "Effects",
    "Equal",
    "Exhaustive",
    "ExtraTrees",
    "FadeStimuli",
    "FalseDiscovery",
    "FindCellTypes",
    "FiniteDifference",
    "Fixed",
    "Gate",
    "Given",
    "GivenPrior",
    "GoldenSection",
    "Hubs",
    "Impute",
    "IntegratedOde",
    "Interactions",
    "KnockoutZ",
    "Knockouts",
    "KnownEdges",
    "Lagged",
    "LevelFilter",
    "LocalLinear",
    "Logarithm",
    "MutualInformation",
    "Null",
    "Ode",
    "Onset",
    "Perturbations",
    "Plateau",
    "Plateaus",
    "PriorSource",
    "Product",
    "PruneAndMix",
    "Quantiles",
    "RandomForest",
    "Range",
    "RankAverage",
    "RateProblems",
    "Regress",
    "Regulons",
    "Resample",
    "Rules",
    "Scaling",
    "ScikitLearn",
    "Search",
    "Select",
    "Shadow",
    "SingleEffects",
    "SizeFactors",
    "SparseEffects",
    "Spline",
    "StartsAsSteady",
    "Static",
    "Swap",
    "Table",
    "Threshold",
    "TimeSeries",
    "VariableRandomTrees",
    "VarianceFilter",
    "Weighting",
    "Whittaker",
]


@hookimpl
def grnkit_components() -> list[type[Component]]:
    return components_among(globals()[name] for name in __all__)


@hookimpl
def grnkit_recipes() -> list[Path]:
    return sorted((Path(__file__).parent / "recipes").glob("*.toml"))
