"""A random network of mRNAs and proteins, and its equations."""

from typing import Self

import attrs
import numpy as np

from grnkit.core import Array, Floats, Ints

_STEP = 2.5  # minutes; the fastest rate times this stays under 0.15


@attrs.frozen(kw_only=True, eq=False)
class HillKinetics:
    """With mRNA x and protein y of each gene, both near 1 when the gene is fully on:

        dx/dt = decay * (dose * f(y) - x)          dy/dt = protein_decay * (x - y)

    Each regulator contributes h = y^n / (K^n + y^n), or 1 - h if it represses; K is the edge's `threshold`
    and n its `steepness`. A gene's f runs from its `leak` to 1 with the mean of its h, or with their
    product if it `needs_all` of its regulators at once.
    """

    may_regulate: Ints  # positions among the genes
    regulators: Ints  # genes x slots; `used` says which slots hold an edge
    used: Array
    signs: Array
    threshold: Floats
    steepness: Floats
    needs_all: Array
    leak: Floats
    decay: Floats
    protein_decay: Floats

    @classmethod
    def draw(cls, genes: int, regulators: int, in_degree: float, random: np.random.Generator) -> Self:
        """A few regulators are hubs, as in real networks."""
        may_regulate = random.permutation(genes)[:regulators]
        popularity = 1 / np.arange(1, regulators + 1) ** 0.7
        count = np.minimum(
            1 + random.poisson(in_degree - 1, genes), regulators - np.isin(range(genes), may_regulate)
        )
        slots = max(int(count.max()), 1)
        chosen = np.zeros((genes, slots), np.intp)
        for gene in np.flatnonzero(count):
            odds = popularity * (may_regulate != gene)
            chosen[gene, : count[gene]] = random.choice(
                may_regulate, count[gene], replace=False, p=odds / odds.sum()
            )
        return cls(
            may_regulate=may_regulate,
            regulators=chosen,
            used=np.arange(slots) < count[:, None],
            signs=np.where(random.random(chosen.shape) < 0.6, 1, -1),
            threshold=random.uniform(0.25, 0.65, (genes, slots)),
            steepness=random.uniform(1.5, 4, (genes, slots)),
            needs_all=(random.random(genes) < 0.3) & (count <= 2),
            leak=random.uniform(0.03, 0.2, genes),
            decay=np.log(2) / random.uniform(12, 45, genes),
            protein_decay=np.log(2) / random.uniform(12, 45, genes),
        )

    def production(self, protein: Floats) -> Floats:
        bound = 1 - 1 / (1 + (protein[..., self.regulators] / self.threshold) ** self.steepness)
        effect = np.where(self.signs > 0, bound, 1 - bound)
        mean = effect.sum(axis=-1, where=self.used) / np.maximum(self.used.sum(axis=-1), 1)
        level = np.where(self.needs_all | ~self.used[:, 0], effect.prod(axis=-1, where=self.used), mean)
        return self.leak + (1 - self.leak) * level

    def advance(
        self,
        state: Floats,
        minutes: float,
        dose: Floats,
        shift: Floats,
        noise: float,
        random: np.random.Generator,
    ) -> Floats:
        """Integrate (mRNA, protein) x experiments x genes by Euler-Maruyama, with chemical Langevin noise.

        ``dose`` scales transcription (0 is a knockout); ``shift`` is a stimulus's shift of f.
        """
        steps = int(np.ceil(minutes / _STEP))
        rates = np.array([self.decay, self.protein_decay])[:, None] * minutes / max(steps, 1)
        for _ in range(steps):
            made = rates * np.array([dose * np.clip(self.production(state[1]) + shift, 0, 1.5), state[0]])
            lost = rates * state
            fluctuation = noise * np.sqrt(made + lost) * random.standard_normal(state.shape) if noise else 0
            state = np.maximum(state + made - lost + fluctuation, 0)
        return state
