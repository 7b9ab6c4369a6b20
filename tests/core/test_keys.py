import threading
from fractions import Fraction

import attrs
import numpy as np
import pandas as pd
import pytest

from grnkit.core import InputError
from grnkit.core.keys import digest


class Opaque:
    def __init__(self, value):
        self.value = value

    def __repr__(self):
        return "Opaque(...)"


@attrs.frozen
class Holder:
    value: object


def changed_in_the_middle(number):
    values = np.zeros((2000, 40))
    values[1000, 20] = number
    return values


@pytest.mark.parametrize(
    "make",
    [
        lambda n: pd.DataFrame(changed_in_the_middle(n)),
        lambda n: pd.Series(changed_in_the_middle(n).ravel()),
        lambda n: np.array([None, changed_in_the_middle(n)], object),
        lambda n: np.ma.masked_array([1.0, 2.0], [n == 1, False]),
        lambda n: frozenset({"a", Fraction(n, 3)}),
        lambda n: 2**70 + n,
        lambda n: lambda: n,
        Opaque,
    ],
)
def test_values_that_print_alike_are_keyed_by_their_content(make):
    assert digest(Holder(make(1))) == digest(Holder(make(1)))
    assert digest(Holder(make(1))) != digest(Holder(make(2)))


def test_a_value_without_content_to_key_is_refused():
    with pytest.raises(InputError, match="lock, which cannot be pickled"):
        digest(Holder(threading.Lock()))
