"""The interface behind ``grnkit benchmark``."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import ClassVar

import attrs

from grnkit.core import Component, Dataset, EdgeList, Evaluator


@attrs.frozen(kw_only=True, eq=False)
class Case:
    """One data set of a Suite, with a name of its own. ``gold`` is None if no Evaluator needs one.

    Cases with an equal ``group``, such as ``{"genes": 50}``, are summarised together. ``facts`` are figures
    about the data itself, which are reported beside the scores.
    """

    name: str
    data: Dataset
    gold: EdgeList | None
    group: Mapping[str, str | int]
    facts: Mapping[str, float] = attrs.Factory(dict)


class Suite(Component):
    """A series of data sets with gold standards."""

    recipes: ClassVar[tuple[str, ...]] = ("default",)  # what runs unless the user names others
    headline: ClassVar[tuple[str, ...]] = ("aupr", "auroc")  # the figures to print; the files hold them all

    @abstractmethod
    def cases(self) -> Iterator[Case]:
        """Yield the same cases on every call."""

    @abstractmethod
    def evaluators(self) -> tuple[Evaluator, ...]:
        """Return what scores every recipe on every case."""
