"""The files of a result folder."""

import json
from pathlib import Path

FORMAT = "grnkit result"
RECORD, EDGES, RECIPE = "run.json", "edges.tsv", "recipe.toml"
NETWORK, DATA, GOLD = "network.npz", "data.npz", "gold.npz"
FILES = (EDGES, RECIPE, NETWORK, DATA, GOLD, RECORD)  # in the order in which they move into place
REPORT = "report.html"
WORK = ".grnkit"  # the lock, checkpoints, and a new result on its way into place


def locate(folder: Path, name: str) -> Path:
    """Find a result's file, even if the run was killed while its files moved into place."""
    waiting = folder / WORK / "ready" / name
    return waiting if waiting.exists() else folder / name


def holds_result(folder: Path) -> bool:
    try:
        return bool(json.loads(locate(folder, RECORD).read_bytes())["format"] == FORMAT)
    except OSError, ValueError, KeyError, TypeError:
        return False
