"""Parts of the page that may be missing, without taking the rest with them."""

import warnings
from collections.abc import Callable

import attrs

from grnkit.core import InputError


@attrs.frozen
class Attempt[Value]:
    value: Value | None = None
    why_not: str = ""

    def then[Next](self, make: Callable[[Value], Next]) -> Attempt[Next]:
        """Attempt a part that is made from this one."""
        value = self.value
        return Attempt(why_not=self.why_not) if value is None else attempt("a figure", lambda: make(value))


def attempt[Value](what: str, make: Callable[[], Value]) -> Attempt[Value]:
    """Return a part, or the reason why it is missing. A reason other than the data also gives a warning."""
    try:
        return Attempt(make())
    except InputError as error:
        return Attempt(why_not=str(error))
    except Exception as error:
        reason = f"grnkit failed to make {what}: {type(error).__name__}: {error}"
        warnings.warn(reason, RuntimeWarning, stacklevel=2)
        return Attempt(why_not=reason)
