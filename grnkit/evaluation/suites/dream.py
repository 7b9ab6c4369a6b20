"""The DREAM3 and DREAM4 in silico challenges, read from a folder that the user has."""

from collections.abc import Iterator
from pathlib import Path

import attrs

from grnkit.core import Evaluator, InputError, did_you_mean
from grnkit.evaluation.evaluators.ranking import Ranking
from grnkit.evaluation.suites.suite import Case, Suite
from grnkit.io.edges.reading import read_gold
from grnkit.io.options import ReadOptions
from grnkit.io.reading import read_dataset


@attrs.frozen(kw_only=True)
class _Challenge(Suite):
    data: Path
    networks: tuple[str, ...]

    def cases(self) -> Iterator[Case]:
        if not self.data.is_dir():
            raise InputError(f"{self.data}: there is no such folder.")
        present = [path.name for path in self.data.iterdir() if path.is_dir() and path.name != "gold"]
        for name in self.networks:
            if name not in present:
                raise InputError(f"{self.data} has no folder {name!r}.{did_you_mean(name, present)}")
        for name in self.networks:
            data = read_dataset(ReadOptions(path=self.data / name))
            gold = read_gold(self.data / "gold" / f"{name}.tsv", data.genes)
            yield Case(name=name, data=data, gold=gold, group={"network": name})

    def evaluators(self) -> tuple[Evaluator, ...]:
        return (Ranking(among="all"),)


@attrs.frozen(kw_only=True)
class Dream3(_Challenge):
    """DREAM3's five networks of 100 genes. `data` holds a folder for each, and gold/NAME.tsv."""

    name = "dream3"
    citation = "Prill et al. (2010), PLoS ONE 5, e9202"
    recipes = ("kimura2020-fast",)

    networks: tuple[str, ...] = ("Ecoli1", "Ecoli2", "Yeast1", "Yeast2", "Yeast3")


@attrs.frozen(kw_only=True)
class Dream4(_Challenge):
    """DREAM4's five networks of 100 genes. `data` holds a folder for each, and gold/NAME.tsv.

    Set `networks` for other folders in that layout, such as size10_1 or multifactorial_1.
    """

    name = "dream4"
    citation = "Marbach et al. (2010), PNAS 107, 6286-6291"
    recipes = ("default", "kimura2020-fast", "dyngenie3", "mcz", "dyngenie3-mcz", "irafnet")

    networks: tuple[str, ...] = tuple(f"size100_{number}" for number in range(1, 6))
