from collections.abc import Mapping

import attrs
import numpy as np
from attrs.validators import deep_mapping, ge, instance_of, lt

from grnkit.core import Dataset, Floats, InputError, Model, Run, some
from grnkit.plugins.models.decay.decay import Decay


@attrs.frozen(kw_only=True)
class Fixed(Decay):
    """Use rates that you know: `genes` is a table of gene = rate, and `rate` serves for the rest.

    A rate is ln 2 over the half-life, in the unit of the sample times.
    """

    name = "fixed"

    rate: float = attrs.field(default=0.0, validator=[ge(0), lt(float("inf"))])
    genes: Mapping[str, float] = attrs.field(
        factory=dict, validator=deep_mapping(instance_of(str), ge(0)), hash=False
    )

    def check(self, data: Dataset) -> None:
        if self.genes and not set(self.genes).intersection(data.genes):
            raise InputError(f"The decay rates name no gene of the data: {some(self.genes)}.")

    def rates(self, data: Dataset, undecayed: Model, run: Run) -> Floats:
        return np.array([self.genes.get(target, self.rate) for target in data.targets], np.float64)
