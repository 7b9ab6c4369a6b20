"""What every component promises, and the means to write what one interface adds."""

import pickle
from collections.abc import Callable, Generator, Mapping, Sequence
from copy import deepcopy
from typing import Any, ClassVar

import attrs
import tomli
import tomli_w
from hypothesis.strategies import SearchStrategy

from grnkit.api.preparation import prepare
from grnkit.core import (
    Arrays,
    Block,
    Component,
    Dataset,
    Inputs,
    Problem,
    Recipe,
    Run,
    from_table,
    to_table,
)
from grnkit.core.execution.blocks import BlockSolver
from grnkit.core.execution.threads import Executor, Threads
from grnkit.testing.values import differences
from grnkit.testing.variants import registry_with

ROUNDING = 1e-6


class _Inline(Executor):
    """On inputs this small, starting threads would take longer than the work."""

    def map(self, task: BlockSolver, shared: Any, blocks: Sequence[Block]) -> Generator[tuple[Block, Arrays]]:
        for block in blocks:
            yield block, task.solve(shared, block)


def new_run(seed: int, workers: int = 1) -> Run:
    return Run(seed=seed, executor=Threads(workers) if workers > 1 else _Inline())


class Breach(AssertionError):
    """What a property found."""


def require(condition: object, found: str) -> None:
    """Fail the property, unless the condition holds."""
    if not condition:
        raise Breach(found)


def require_same(first: Any, second: Any, what: str = "result", tolerance: float = ROUNDING) -> None:
    """Fail the property at the first difference between two results, however deep."""
    for difference in differences(first, second, tolerance, what):
        raise Breach(difference)


def holds[Check: Callable[..., None]](
    *,
    when: Callable[[Any], bool] = lambda component: True,
    usual: bool = False,
    effort: float = 1,
    may_refuse: bool = False,
    **strategies: SearchStrategy[Any],
) -> Callable[[Check], Check]:
    """Mark a method of a Contract as a property. Its docstring says what is expected.

    It is called with a value from each strategy, and with ``usual`` from the contract's ``arguments`` too.
    It is for the components of which ``when`` is true. ``effort`` scales the number of inputs tried.
    A component that refuses every input fails, unless ``may_refuse`` says that these need not suit it.
    """

    def mark(check: Check) -> Check:
        vars(check).update(
            when=when, usual=usual, effort=effort, may_refuse=may_refuse, strategies=strategies
        )
        return check

    return mark


class Contract[Kind: Component]:
    """The properties of an interface. A subclass sets ``arguments``, defines ``call``, and adds its own."""

    interface: ClassVar[type[Component]] = Component
    arguments: ClassVar[Mapping[str, SearchStrategy[Any]] | None] = None  # the keywords of ``call``
    effort: ClassVar[float] = 1  # less where a call is costly

    def __init__(self, component: Kind) -> None:
        self.component = component

    def call(self, *args: Any, **arguments: Any) -> Any:
        """Use the component once, and return the result."""
        raise NotImplementedError

    def validate(self, *args: Any, **arguments: Any) -> None:
        """Given a result and the keywords of ``call``, ``require`` that it has the promised form."""

    @classmethod
    def properties(cls, components: Sequence[Component]) -> list[str]:
        """Name those that apply to any of the components, in the order of their definition."""
        members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
        return [
            name
            for name, check in members.items()
            if hasattr(check, "usual")
            and any(map(check.when, components))
            and not (check.usual and cls.arguments is None)
        ]

    @classmethod
    def strategies(cls, name: str) -> dict[str, SearchStrategy[Any]]:
        check = getattr(cls, name)
        return {**((cls.arguments or {}) if check.usual else {}), **check.strategies}

    def accepted(self, data: Dataset, whole: Component | None = None) -> Dataset:
        """Return the data as a run hands it over. InputError says that a run would refuse it."""
        return prepare(data, Recipe(method=whole or self.component, transforms=()))  # type: ignore[arg-type]

    @holds()
    def is_frozen(self) -> None:
        """It is an `attrs.frozen` class, so that threads can share it."""
        require(attrs.has(type(self.component)), "it is no attrs class")
        try:
            deepcopy(self.component).name = "changed"  # type: ignore[misc]
        except attrs.exceptions.FrozenError:
            return
        except AttributeError:
            pass
        raise Breach("it is not frozen")

    @holds()
    def is_documented(self) -> None:
        """It has a docstring, which `grnkit show` prints."""
        require(type(self.component).__doc__, "it has none")

    @holds()
    def pickles(self) -> None:
        """It survives pickling, which takes it to the workers of a cluster."""
        require_same(self.component, pickle.loads(pickle.dumps(self.component)), "component", 0)

    @holds()
    def survives_toml(self) -> None:
        """A saved recipe builds an equal component."""
        registry = registry_with(*(type(part) for part in self.component.walk()))
        text = tomli_w.dumps(to_table(self.component))
        try:
            rebuilt = from_table(self.component.interface(), tomli.loads(text), registry)
        except ValueError as error:
            raise Breach(f"its own table is refused: {error}") from error
        require_same(self.component, rebuilt, "component", 0)

    @holds(usual=True, effort=2)
    def gives_a_valid_result(self, **arguments: Any) -> None:
        """It returns what its interface describes, or refuses the input with InputError."""
        self.validate(self.call(**arguments), **arguments)

    @holds(usual=True, effort=0.5)
    def same_seed_same_result(self, **arguments: Any) -> None:
        """Equal inputs and an equal seed give exactly the same result."""
        again = deepcopy(arguments)
        require_same(deepcopy(self.call(**arguments)), self.call(**again), tolerance=0)

    @holds(usual=True, effort=0.5)
    def leaves_input_unchanged(self, **arguments: Any) -> None:
        """A call changes neither its arguments nor the component."""
        given = {"component": self.component, **arguments}
        before = deepcopy(given)
        self.call(**arguments)
        require_same(before, given, "input", 0)


class MatrixContract[Kind: Component](Contract[Kind]):
    """For an interface that may be given sparse values."""

    @holds(usual=True)
    def sparse_equals_dense(self, **arguments: Any) -> None:
        """Sparse storage gives the result of dense storage."""
        sparse = {name: as_sparse(value) for name, value in arguments.items()}
        require_same(self.call(**arguments), self.call(**sparse))


def as_sparse(value: Any) -> Any:
    from scipy.sparse import csc_array

    if isinstance(value, Dataset):
        return attrs.evolve(value, values=csc_array(value.values))
    if isinstance(value, Problem):
        return attrs.evolve(value, inputs=Inputs(csc_array(value.inputs.values), value.inputs.names))
    return value
