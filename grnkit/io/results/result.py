"""Everything that a run leaves behind, in memory and on disk."""

import json
import math
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import attrs
import numpy as np

from grnkit.core import Dataset, EdgeList, InputError, Network, some
from grnkit.io.results import layout
from grnkit.io.results.archive import load_archive, save_archive
from grnkit.io.results.folder import OutputFolder
from grnkit.io.table_text import as_text

# Version 2 added fields to the archives. Each has a default, so version 1 opens as it is.
FORMAT_VERSION = 2
MAX_EDGES = 2_000_000  # in edges.tsv; network.npz is never cut
_RECORD_KEYS = {
    "recipe": str,
    "seed": int,
    "finished": str,
    "versions": dict,
    "inputs": dict,
    "data_fingerprint": str,
    "score_meaning": str,
    "timings": dict,
    "warnings": list,
    "scores": dict,
    "score_notes": list,
    "edges": dict,
    "has_gold": bool,
    "format_version": int,
}


def write_result(
    folder: Path,
    network: Network,
    data: Dataset,
    gold: EdgeList | None,
    recipe: str,
    record: Mapping[str, Any],
) -> None:
    with ThreadPoolExecutor(1) as beside:  # for a genome, each of the two takes about a second
        archived = beside.submit(save_archive, network, folder / layout.NETWORK)
        rows, columns = network.ranking(MAX_EDGES)
        with (folder / layout.EDGES).open("w", encoding="utf-8", newline="") as file:
            file.writelines(as_text(network.edge_tables(rows, columns), "\t"))
        archived.result()
    (folder / layout.RECIPE).write_text(recipe, encoding="utf-8")
    save_archive(data, folder / layout.DATA)
    if gold is not None:
        save_archive(gold, folder / layout.GOLD)
    candidates = int(network.candidate_counts.sum())
    edges = {"candidates": candidates, "written": len(rows), "cut": len(rows) < candidates}
    whole = {"format": layout.FORMAT, "format_version": FORMAT_VERSION, **record, "edges": edges}
    (folder / layout.RECORD).write_text(
        to_json({**whole, "has_gold": gold is not None}) + "\n", encoding="utf-8"
    )


def to_json(value: Any) -> str:
    """Write strict JSON, in which an undefined figure is null."""

    def plain(part: Any) -> Any:
        if isinstance(part, Mapping):
            return {key: plain(item) for key, item in part.items()}
        if isinstance(part, tuple | list):
            return [plain(item) for item in part]
        part = part.item() if isinstance(part, np.generic) else part
        return None if isinstance(part, float) and not math.isfinite(part) else part

    return json.dumps(plain(value), indent=2, allow_nan=False)


@attrs.frozen
class Result:
    """A result folder. Each part is read when it is first asked for."""

    folder: Path = attrs.field(converter=Path)

    def __attrs_post_init__(self) -> None:
        if not layout.holds_result(self.folder):
            why = "it has no run.json of grnkit's" if self.folder.is_dir() else "there is no such folder"
            if any(OutputFolder(self.folder).checkpoints.glob("*")):
                why = "its run has not finished; the same command continues it"
            raise InputError(f"{self.folder} is not a result: {why}.")
        version = self.record.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(f"{self.folder} has format version {version}, which needs a newer grnkit.")
        faulty = [key for key, kind in _RECORD_KEYS.items() if not isinstance(self.record.get(key), kind)]
        if faulty:
            raise InputError(f"{self.folder / layout.RECORD} is damaged: it has no valid {some(faulty)}.")

    @cached_property
    def record(self) -> Mapping[str, Any]:
        """The contents of run.json."""
        return json.loads(layout.locate(self.folder, layout.RECORD).read_bytes())

    @property
    def recipe_path(self) -> Path:
        return layout.locate(self.folder, layout.RECIPE)

    @cached_property
    def network(self) -> Network:
        return attrs.evolve(self._load(layout.NETWORK), sources=(str(self.folder.resolve()),))

    @cached_property
    def data(self) -> Dataset:
        """The data as the method got it, after transforms."""
        return self._load(layout.DATA)

    @cached_property
    def gold(self) -> EdgeList | None:
        return self._load(layout.GOLD) if self.record["has_gold"] else None

    def _load(self, name: str) -> Any:
        try:
            return load_archive(layout.locate(self.folder, name))
        except (OSError, BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self.folder / name} is missing or damaged: {error}") from error
