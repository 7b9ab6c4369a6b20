"""The analyses that the report shows, cut down to what is worth drawing."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np
import pandas as pd

from grnkit.analysis.activities import activity
from grnkit.analysis.contrasts import contrasts
from grnkit.analysis.driver_tests import CALLED, drivers
from grnkit.analysis.responding import responses
from grnkit.core import Dataset, InputError, Ints, Network, did_you_mean
from grnkit.report.charts.drivers import activity_spec, responses_spec
from grnkit.report.charts.heat_map import MOST_PANELS
from grnkit.report.figure import Spec

EVERY_CONTRAST = "All contrasts"


@attrs.frozen(eq=False)
class Findings:
    """Each analysis runs when it is first asked for, and raises InputError if the data does not allow it."""

    network: Network
    data: Dataset
    between: Sequence[str] | None = None

    @cached_property
    def activity(self) -> pd.DataFrame:
        return activity(self.network, data=self.data)

    @cached_property
    def drivers(self) -> pd.DataFrame:
        return drivers(self.network, self.between, data=self.data)

    @cached_property
    def responses(self) -> pd.DataFrame:
        return responses(self.network, self.between, data=self.data, fdr=1).astype({"contrast": "category"})

    @cached_property
    def rows(self) -> dict[str, Ints]:
        """The samples of each contrast and, if there are several, first those of all together."""
        each = {contrast.name: np.unique(contrast.rows) for contrast in contrasts(self.data, self.between)}
        if len(each) < 2:
            return each
        samples = self.data.samples
        together = list(samples.courses.values())
        # Beside time courses, a long row of single steady states could not be read.
        if not together or len(set(samples.replicate_group[samples.steady])) <= MOST_PANELS:
            together.append(np.flatnonzero(samples.steady))
        return {EVERY_CONTRAST: np.concatenate(together), **each}

    def contrast(self, name: str | None) -> str:
        """Return the contrast of this name, or else the first."""
        if name is not None and name not in self.rows:
            raise InputError(f"These data have no contrast {name!r}.{did_you_mean(name, self.rows)}")
        return name or next(iter(self.rows))

    def ranked_drivers(self, contrast: str) -> pd.DataFrame:
        """Return the significant drivers first. Of all contrasts, each regulator has its best row."""
        rows = _rows_of(self.drivers, contrast)
        order = np.lexsort((-rows["score"], ~(rows["fdr"] <= CALLED)))
        return rows.iloc[order].drop_duplicates("regulator")

    def ranked_responses(self, contrast: str) -> pd.DataFrame:
        """Return the surest genes first. Of all contrasts together, each gene has its best row."""
        rows = _rows_of(self.responses, contrast)
        order = np.lexsort((-rows["change"].abs(), rows["p_value"], rows["fdr"]))
        return rows.iloc[order].drop_duplicates("gene")

    def activity_spec(self, contrast: str, ranked: pd.DataFrame) -> Spec:
        return activity_spec(self.network, self.data, self.rows[contrast], self.activity, ranked, contrast)

    def responses_spec(self, contrast: str, ranked: pd.DataFrame) -> Spec:
        return responses_spec(self.network, self.data, self.rows[contrast], ranked, contrast)


def _rows_of(table: pd.DataFrame, contrast: str) -> pd.DataFrame:
    return table if contrast == EVERY_CONTRAST else table[table["contrast"] == contrast]
