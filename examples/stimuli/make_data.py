"""Write the simulated files of this example: python make_data.py

The design follows section 5 of Kimura et al. (2020): 11 genes, eight stimuli, series of 10 to 16 points,
and two untreated controls. The values and the reference are simulated; none comes from FANTOM5 or STRING.
"""

from pathlib import Path

import attrs
import numpy as np

import grnkit
from grnkit.io.dataset_files import write_dataset

HERE = Path(__file__).parent
LENGTHS = [11, 16, 16, 13, 16, 10, 10, 10]

simulation = grnkit.simulate(
    genes=11, series=8, points=LENGTHS, stimulus="fading", controls=2, knockouts=0, knockdowns=0, seed=0
)
# The sheet says only whether a stimulus was given, as an experimenter's would.
samples = attrs.evolve(simulation.data.samples, stimulus=np.ceil(simulation.data.samples.stimulus))
write_dataset(attrs.evolve(simulation.data, samples=samples), HERE)

genes = np.array(simulation.gold.genes)
pairs = sorted(
    {tuple(sorted(pair)) for pair in genes[np.c_[simulation.gold.regulators, simulation.gold.targets]]}
)
lines = ["protein1 protein2 combined_score", *(f"{first} {second} 900" for first, second in pairs)]
(HERE / "reference.txt").write_text("\n".join(lines) + "\n")
