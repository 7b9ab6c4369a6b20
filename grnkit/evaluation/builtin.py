"""The built-in Evaluators, Simulators and Suites, offered like anyone's. These names are public."""

from grnkit.core import Component, hookimpl
from grnkit.core.registry import components_among
from grnkit.evaluation.candidates import Candidates, find_candidates
from grnkit.evaluation.evaluators.dynamics import Dynamics
from grnkit.evaluation.evaluators.ranking import Ranking
from grnkit.evaluation.evaluators.reference import Reference
from grnkit.evaluation.evaluators.selected import Selected
from grnkit.evaluation.evaluators.sign import Sign
from grnkit.evaluation.evaluators.structure import Structure
from grnkit.evaluation.simulators.kinetic import Kinetic
from grnkit.evaluation.simulators.simulator import Simulation, Simulator
from grnkit.evaluation.simulators.stepwise import Boolean, Hill, Ternary
from grnkit.evaluation.suites.confounded import Confounded
from grnkit.evaluation.suites.folders import Dream3, Dream4, Folders, Real, Simulators
from grnkit.evaluation.suites.suite import Case, Suite
from grnkit.evaluation.suites.thesis import HillStudy, TernaryStudy

__all__ = [
    "Boolean",
    "Candidates",
    "Case",
    "Confounded",
    "Dream3",
    "Dream4",
    "Dynamics",
    "Folders",
    "Hill",
    "HillStudy",
    "Kinetic",
    "Ranking",
    "Real",
    "Reference",
    "Selected",
    "Sign",
    "Simulation",
    "Simulator",
    "Simulators",
    "Structure",
    "Suite",
    "Ternary",
    "TernaryStudy",
    "find_candidates",
]


@hookimpl
def grnkit_components() -> list[type[Component]]:
    return components_among(globals()[name] for name in __all__)
