"""Run a contract's properties, and report the smallest input on which one fails."""

import inspect
import textwrap
import traceback
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from itertools import count
from typing import Any

import hypothesis
import pytest
from hypothesis import HealthCheck, Phase
from hypothesis import strategies as st
from hypothesis.errors import HypothesisException, Unsatisfiable

from grnkit.core import Component, ComponentError, InputError, did_you_mean
from grnkit.testing.contracts import contract_for
from grnkit.testing.contracts.base import Breach, Contract
from grnkit.testing.values import shown
from grnkit.testing.variants import variants

type Subject = Component | type[Component] | Sequence[Component]


_MAX_SHRINKS = 300  # calls; Hypothesis alone would spend minutes on a costly component


class _SmallEnough(BaseException):
    """Ends the shrinking. Hypothesis would take an Exception for one more failure."""


class ContractError(AssertionError):
    """A component does not have a property that its interface promises."""


def contract(
    *subjects: Subject,
    examples: int = 40,
    seed: int | None = 0,
    expected_failures: Mapping[str, str] | None = None,
    using: type[Contract[Any]] | None = None,
) -> Callable[..., None]:
    """Return a pytest function with a case for each property of each class or instance.

    Assign it to a name that starts with ``test``. ``expected_failures`` maps a property to the reason why it
    does not hold. The other keywords are those of ``verify``.
    """
    reasons, cases = expected_failures or {}, []
    for subject in subjects:
        for name in properties(subject, using):
            marks = [pytest.mark.xfail(reason=reasons[name], strict=True)] if name in reasons else []
            cases.append(pytest.param(subject, name, id=f"{_instances(subject)[0].name}-{name}", marks=marks))
    _require_known(list(reasons), [str(case.values[1]) for case in cases])

    @pytest.mark.parametrize(("subject", "name"), cases)
    def test(subject: Subject, name: str) -> None:
        __tracebackhide__ = True
        verify(subject, name, examples=examples, seed=seed, using=using)

    return test


def properties(subject: Subject, using: type[Contract[Any]] | None = None) -> list[str]:
    """Name the properties that a component must have."""
    components = _instances(subject)
    return (using or contract_for(components[0])).properties(components)


def verify(
    subject: Subject,
    *names: str,
    examples: int = 40,
    seed: int | None = 0,
    using: type[Contract[Any]] | None = None,
) -> None:
    """Check these properties, or all, and raise ContractError at the first that fails.

    Each is tried on up to ``examples`` inputs; with ``seed=None`` they are new every time. ``using`` is the
    Contract of an interface of your own.
    """
    __tracebackhide__ = True
    components = _instances(subject)
    terms = using or contract_for(components[0])
    known = terms.properties(components)
    _require_known(names, known)
    for name in names or known:
        _verify(terms, components, name, examples, seed)


def _instances(subject: Subject) -> Sequence[Component]:
    if isinstance(subject, type):
        return variants(subject)
    return [subject] if isinstance(subject, Component) else subject


def _require_known(names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"There is no property {name!r}.{did_you_mean(name, known)}")


def _verify(
    terms: type[Contract[Any]], components: Sequence[Component], name: str, examples: int, seed: int | None
) -> None:
    __tracebackhide__ = True
    check, shrinks = getattr(terms, name), count(1)
    failures: list[tuple[Component, dict[str, Any], Exception]] = []
    refusals: Counter[str] = Counter()
    components = [component for component in components if check.when(component)]

    @hypothesis.settings(
        max_examples=max(1, round(examples * terms.effort * check.effort)),
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
    )
    @hypothesis.given(st.sampled_from(components), st.fixed_dictionaries(terms.strategies(name)))
    def attempt(component: Component, arguments: dict[str, Any]) -> None:
        if failures and next(shrinks) > _MAX_SHRINKS:
            raise _SmallEnough
        try:
            check(terms(component), **deepcopy(arguments))
        except InputError as refusal:  # refusing an input, with a reason, is within the contract
            refusals[str(refusal)] += 1
            hypothesis.reject()
        except HypothesisException:
            raise
        except Exception as error:
            failures.append((component, arguments, error))
            raise

    heading = f"The {components[0].interface().__name__} {components[0].name!r} fails `{name}`."
    try:
        (attempt if seed is None else hypothesis.seed(seed)(attempt))()
    except (Exception, _SmallEnough) as error:
        if not failures and not isinstance(error, Unsatisfiable):
            raise
    else:
        return
    if not failures and check.may_refuse:
        return
    if not failures:
        why = "".join(f" The commonest reason: {reason}" for reason, _ in refusals.most_common(1))
        raise ContractError(f"{heading}\nIt took none of the inputs, so nothing was tested.{why}")
    component, arguments, cause = failures[-1]  # each is smaller than the one before
    inputs = {"component": component, **arguments}
    given = "\n".join(f"{key} = {shown(value)}" for key, value in inputs.items())
    raise ContractError(
        f"{heading}\nExpected: {inspect.getdoc(check)}\nFound: {_described(cause, component)}\n"
        f"Smallest failing input:\n{textwrap.indent(given, '    ')}"
    )


def _described(error: BaseException, component: Component) -> str:
    """Of a crash, give the last line reached in the author's own package: the rest is the kit's."""
    if isinstance(error, Breach):
        return str(error)
    if isinstance(error, ComponentError) and error.__cause__:
        error = error.__cause__
    package = type(component).__module__.partition(".")[0]
    own = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    where = "".join(traceback.StackSummary.extract(iter(own[-1:])).format())
    return f"{type(error).__name__}: {error}\n{where}".rstrip()
