import attrs
import numpy as np
from attrs.validators import ge, le

from grnkit.core import Array, Arrays, Block, Dataset, Method, Network, Run, Task
from grnkit.plugins.methods.evidence import CORRELATION
from grnkit.plugins.methods.profiles import Profiles, edge_probabilities, some_genes


@attrs.frozen(kw_only=True)
class Coexpression(Method):
    """Score an edge by correlation beyond what global factors, such as growth or stress, give to any pair.

    Samples are decorrelated first: each principal component of all genes is divided by its spread to the
    power `flatten`, so 0 is plain correlation. A target's correlations are then divided by their own root
    mean square, since few of its candidates are real. A heavy-tailed likelihood ratio makes the result z a
    probability: Student's t with 10 degrees of freedom, 3 times as wide for an edge as for none.
    Time is ignored. Of over 2,000 samples, 2,000 are used.
    """

    name = "coexpression"

    flatten: float = attrs.field(default=0.6, validator=[ge(0), le(1)])

    def infer(self, data: Dataset, run: Run) -> Network:
        result = run.per_target(_Correlate(self.flatten), data)
        return Network(
            regulators=data.regulators,
            targets=data.targets,
            scores=result["score"].T,
            meaning="probability",
            edge_facts={"correlation": result["correlation"].T},
            edge_labels={"correlation": CORRELATION},
        )


@attrs.frozen
class _Correlate(Task):
    label = "Correlating"

    flatten: float

    def block_size(self, data: Dataset) -> int:
        return 200

    def prepare(self, data: Dataset, run: Run) -> tuple[Profiles, Array, float]:
        profiles, sample = Profiles.of(data, self.flatten), some_genes(data, 300)
        regulators = profiles(data.regulators)
        typical = profiles.without_own(profiles(sample).T @ regulators, sample)
        return profiles, regulators, float(np.nanmean(typical**2))

    def solve(self, shared: tuple[Profiles, Array, float], block: Block) -> Arrays:
        profiles, regulators, typical = shared
        correlations = profiles.without_own(profiles(block.names).T @ regulators, block.names)
        signs = np.sign(np.nan_to_num(correlations)).astype(np.int8) % 3
        return {"score": edge_probabilities(correlations, typical), "correlation": signs}
