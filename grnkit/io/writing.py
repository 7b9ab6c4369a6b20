"""Every file that grnkit writes goes through here: all at once or not at all, and never over a user's own."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from grnkit.core import InputError
from grnkit.io.results.protection import protecting as protecting
from grnkit.io.results.protection import remember_as_our_own, require_replaceable

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def atomic_write(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path of the same name, which replaces ``path`` only if the block succeeds."""
    given = Path(path).expanduser()
    final = given.resolve()
    if final.exists() and not final.is_file():
        raise InputError(f"{path} is not an ordinary file; give the name of a file to write.")
    require_replaceable(given)
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        folder = TemporaryDirectory(dir=final.parent, prefix=".writing-")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
    with folder:
        temporary = Path(folder.name, final.name)
        yield temporary
        if final.exists():
            shutil.copymode(final, temporary)  # a private file stays private
        os.replace(temporary, final)
    remember_as_our_own(final)


def write_text(pieces: Iterable[str], path: str | Path) -> None:
    """Write UTF-8 text, compressed if the name ends in .gz, .bz2, .xz or .zst."""
    from xopen import xopen

    with atomic_write(path) as temporary, xopen(temporary, "wt", threads=0, newline="") as file:
        file.writelines(pieces)


def write_table(table: pd.DataFrame, path: str | Path, *, header: bool = True) -> None:
    """Write text without the index: comma-separated if the name says .csv, and otherwise tab-separated."""
    write_tables([table], path, header=header)


def write_tables(
    parts: Iterable[pd.DataFrame],
    path: str | Path,
    *,
    header: bool = True,
    separator: str | None = None,
    missing: str = "",
) -> None:
    """Write one table a part at a time."""
    from grnkit.io.table_text import as_text

    is_csv = ".csv" in Path(str(path).lower()).suffixes
    separator = separator or ("," if is_csv else "\t")
    write_text(as_text(parts, separator, header=header, missing=missing), path)
