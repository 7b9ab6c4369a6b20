"""The contract of each interface."""

from typing import Any

from grnkit.core import Component
from grnkit.testing.contracts import courses, discrete, evaluation, files, methods, models, networks, solvers
from grnkit.testing.contracts.base import Contract
from grnkit.testing.variants import host_of

CONTRACTS: tuple[type[Contract[Any]], ...] = tuple(
    terms
    for module in (courses, discrete, evaluation, files, methods, models, networks, solvers)
    for terms in vars(module).values()
    if isinstance(terms, type) and terms.__module__ == module.__name__ and "interface" in vars(terms)
)


def contract_for(component: Component) -> type[Contract[Any]]:
    """An interface without a contract of its own is tested inside a Method that takes it, if there is one."""
    for terms in CONTRACTS:
        if isinstance(component, terms.interface):
            return terms
    return methods.PartContract if host_of(component) else Contract
