"""Folders whose files are known by their names."""

from pathlib import Path
from typing import Any

import attrs

from grnkit.core import InputError, natural_key, some
from grnkit.io.options import ReadOptions
from grnkit.io.readers.dream import dream_files

# Option -> the names that grnkit, BEELINE, the Inferelator and DREAM5 give that file, without its endings.
_STEMS = {
    "path": ("expression", "expressiondata", "*expression_data"),
    "samples": ("samples", "pseudotime", "meta_data", "*chip_features"),
    "regulators": ("regulators", "tf_names", "*transcription_factors"),
    "targets": ("targets",),
    "gene_names": ("gene_names",),
}
VALUES_FILE = "values.txt"
PRIOR_FILE = "prior_{}.tsv"
_ENDINGS = (".tsv", ".csv", ".txt", ".xlsx", ".h5ad", ".gz", ".bz2", ".xz", ".zip")


def with_folder_files(options: ReadOptions) -> ReadOptions:
    """Name the files of a folder in the options that the user left open. A DREAM folder stays the path."""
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
    for option, stems in _STEMS.items():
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
    if "path" not in found and not dream_files(folder):
        raise InputError(
            f"{folder} holds no data that is known by its name: expression.tsv, BEELINE's ExpressionData.csv,"
            " or DREAM's files. Give --data the table itself."
        )
    if options.values is None and (folder / VALUES_FILE).is_file():
        found["values"] = (folder / VALUES_FILE).read_text(errors="replace").strip()
    priors = sorted(folder.glob(PRIOR_FILE.format("[0-9]*")), key=lambda path: natural_key(path.name))
    return attrs.evolve(options, prior=options.prior or tuple(priors), **found)
