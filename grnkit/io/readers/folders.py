"""Folders whose files are known by their names."""

from pathlib import Path
from typing import Any

import attrs

from grnkit.core import InputError, natural_key, some
from grnkit.io.headings import FOLDER_FILES
from grnkit.io.options import ReadOptions

VALUES_FILE = "values.txt"
PRIOR_FILE = "prior_{}.tsv"
_ENDINGS = (".tsv", ".csv", ".txt", ".xlsx", ".xls", ".parquet", ".h5ad", ".gz", ".bz2", ".xz", ".zip")


def with_folder_files(options: ReadOptions) -> ReadOptions:
    """Name the files of a folder in the options that the user left open. With no table, it stays the path."""
    folder = options.path
    if not isinstance(folder, Path) or not folder.is_dir():
        return options
    try:
        files = sorted(
            path for path in folder.iterdir() if path.is_file() and path.suffix.lower() in _ENDINGS
        )
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}.") from error
    found: dict[str, Any] = {}
    for option, stems in FOLDER_FILES.items():
        if option == "path" or getattr(options, option) is None:
            matches = [
                f for f in files for stem in stems if Path(f.name.lower().split(".")[0] or "_").match(stem)
            ]
            if len(matches) > 1:
                flag = "--data" if option == "path" else f"--{option.replace('_', '-')}"
                raise InputError(
                    f"{folder} holds both {some(f.name for f in matches)}. Name one with {flag}."
                )
            found |= {option: matches[0]} if matches else {}
    if options.values is None and (folder / VALUES_FILE).is_file():
        found["values"] = (folder / VALUES_FILE).read_text(errors="replace").strip()
    priors = sorted(folder.glob(PRIOR_FILE.format("[0-9]*")), key=lambda path: natural_key(path.name))
    return attrs.evolve(options, prior=options.prior or tuple(priors), **found)
