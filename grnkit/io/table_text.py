"""A DataFrame as lines of text, several times as fast as pandas' `to_csv`, and safe in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import orjson
import pandas as pd

_NUMBER = r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z"
# Neither a sign alone nor a number is a formula. Text that looks escaped already is escaped again.
_FORMULA = re.compile(rf"'+[=+\-@]|(?!{_NUMBER})[=+\-@].", re.DOTALL)


def as_text(
    parts: Iterable[pd.DataFrame], separator: str, *, header: bool = True, missing: str = ""
) -> Iterator[str]:
    """Yield the lines of each part of one table, without the index. Truth is written true and false."""
    for number, part in enumerate(parts):
        if header and number == 0:
            yield separator.join(_cell(heading, separator) for heading in part.columns) + "\n"
        columns = [cells_of(column, separator, missing) for _, column in part.items()]
        yield "\n".join([*map(separator.join, zip(*columns, strict=True)), ""])


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula. The readers take it off."""
    return f"'{text}" if _FORMULA.match(text) else text


def cells_of(column: pd.Series, separator: str, missing: str = "") -> list[str]:
    """Spell a column's values. Text is quoted if it holds the separator."""
    is_number = column.dtype in (np.float32, np.float64, np.int64)
    if is_number and len(column) and not np.isinf(column.to_numpy()).any():
        # orjson writes the shortest digits that read back exactly, and null for NaN.
        listed = orjson.dumps(np.ascontiguousarray(column), option=orjson.OPT_SERIALIZE_NUMPY).decode()
        return listed[1:-1].replace("null", missing).split(",")
    codes, distinct = pd.factorize(column)  # a missing value gets the code -1
    spelled = [_cell(value, separator) for value in distinct.tolist()]
    return np.array([*spelled, missing], object)[codes].tolist()


def _cell(value: object, separator: str) -> str:
    if isinstance(value, bool | np.bool):
        return "true" if value else "false"
    text = inert(value) if isinstance(value, str) else str(value)
    if separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
