"""The interface for decay rates."""

from abc import abstractmethod

import attrs

from grnkit.core import Component, Dataset, Floats, Model, Problems, Run


@attrs.frozen(kw_only=True, eq=False)
class RateProblems(Problems):
    """Problems whose response is slope + rate x level."""

    levels: Floats  # rows x targets


class Decay(Component):
    """Estimate the rate at which each target's RNA decays."""

    @abstractmethod
    def rates(self, data: Dataset, undecayed: Model, run: Run) -> Floats:
        """Return a rate per target, per unit of time. ``undecayed`` gives RateProblems at rate 0."""
