"""Take logarithms."""

from typing import Literal

import attrs
import numpy as np
from attrs.validators import gt

from grnkit.core import Dataset, InputError, Transform
from grnkit.core.matrices import stored, with_stored


@attrs.frozen(kw_only=True)
class Logarithm(Transform):
    """Replace x by log2(1 + x / `pseudocount`), which keeps zeros at zero.

    `when` is "counts" to change only counts, "unlogged" to change linear values such as TPM too,
    or "always".
    """

    name = "log"

    pseudocount: float = attrs.field(default=1.0, validator=gt(0))
    when: Literal["counts", "unlogged", "always"] = "unlogged"

    def apply(self, data: Dataset) -> Dataset:
        if self.when == "counts" and data.scale != "counts":
            return data
        if self.when == "unlogged" and data.scale == "log":
            return data.noting("The values look logged already, so no log was taken; see --values.")
        if (stored(data.values) < 0).any():
            raise InputError(
                "Some values are negative, so they have no log. If they are logs, give --values log."
            )
        logs = stored(data.values) / self.pseudocount
        np.log2(np.add(logs, 1, out=logs), out=logs)
        ratio = "x" if self.pseudocount == 1 else f"x / {self.pseudocount:g}"
        logged = attrs.evolve(data, values=with_stored(data.values, logs), scale="log", log_base=2.0)
        return logged.noting(f"Values were logged: log2(1 + {ratio}).")
