"""The base of everything that a recipe can name."""

from abc import ABC
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

import attrs
import numpy as np

from grnkit.core.dataset import Dataset
from grnkit.core.errors import ComponentError, InputError, some


class Component(ABC):
    """A frozen attrs class whose fields are its schema and whose docstring is its documentation.

    A direct subclass is an interface. A component holds no state and starts no thread.
    """

    name: ClassVar[str]  # what `use` says in a recipe; the class's name unless it is set
    citation: ClassVar[str] = ""
    uses_prior: ClassVar[bool] = False  # whether it reads ``data.priors``; if no part does, the run says so

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    @classmethod
    def interface(cls) -> type[Component]:
        return next(base for base in cls.__mro__ if Component in base.__bases__)

    @classmethod
    def migrated(cls, table: dict[str, Any]) -> dict[str, Any]:
        """Rewrite the keys of a stored recipe that this component no longer has."""
        return table

    def check(self, data: Dataset) -> None:  # noqa: B027
        """Raise InputError if this component cannot use the data. It is called before any work."""

    def caveats(self, data: Dataset) -> Iterable[str]:
        """Give sentences that the user should read beside the result."""
        return ()

    def walk(self) -> Iterator[Component]:
        """Yield this component and all that it is made of."""
        yield self
        kind: type = type(self)
        for field in attrs.fields(kind) if attrs.has(kind) else ():
            value = getattr(self, field.name)
            for part in value if isinstance(value, tuple | list) else (value,):
                if isinstance(part, Component):
                    yield from part.walk()

    @contextmanager
    def attributing_errors(self, target: str = "") -> Iterator[None]:
        """Report any failure inside as this component's, with its package and the target."""
        try:
            yield
        except ComponentError, InputError, MemoryError:
            raise
        except Exception as error:
            who = f"The {self.interface().__name__} {self.name!r} of package {package_of(type(self))}"
            where = f" on target {target}" if target else ""
            raise ComponentError(f"{who} failed{where}: {type(error).__name__}: {error}") from error


def package_of(kind: type) -> str:
    """Return the distribution that a class came from, or else its top-level module."""
    from importlib.metadata import entry_points

    module = kind.__module__.partition(".")[0]
    owners = (
        e.dist.name for e in entry_points(group="grnkit") if e.dist and e.module.split(".")[0] == module
    )
    return next(owners, module)


def require_finite(what: str, values: object, shape: tuple[int, ...], names: Sequence[str] = ()) -> None:
    """Check an array that a component returned. ``names`` label its last axis."""
    if not isinstance(values, np.ndarray):
        raise TypeError(f"its {what} are {type(values).__name__}, not a numpy array")
    if values.shape != shape:
        raise ValueError(f"its {what} have shape {values.shape}, not {shape}")
    if not (finite := np.isfinite(values)).all():
        bad = np.flatnonzero(~finite.reshape(-1, shape[-1]).all(axis=0)).tolist()
        where = f" for {some(names[index] for index in bad)}" if names else ""
        raise ValueError(f"its {what} hold NaN or infinity{where}")


def require_type(value: object, kind: type) -> None:
    """Check what a component returned, inside ``attributing_errors``."""
    if not isinstance(value, kind):
        raise TypeError(f"it returned {type(value).__name__}, not a {kind.__name__}")
