"""Suites whose data sets are folders on the user's disk, each with a gold standard."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

import attrs
from attrs.validators import min_len

from grnkit.core import Evaluator, InputError, did_you_mean, natural_key, some
from grnkit.evaluation.candidates import Among
from grnkit.evaluation.evaluators.ranking import Ranking
from grnkit.evaluation.evaluators.selected import Selected
from grnkit.evaluation.suites.suite import Case, Suite
from grnkit.io.edges.reading import read_gold
from grnkit.io.options import ReadOptions
from grnkit.io.reading import read_dataset

# What grnkit, the Inferelator and BEELINE call a gold standard, without the ending. The first found is used.
_GOLD_NAMES = ("gold", "gold_standard", "goldstandard", "refnetwork", "groundtruthnetwork")
_WHERE_GOLD_IS = "Put gold.tsv in the folder, or give the file's name with --gold."


def _gold_file(folder: Path, name: str | None) -> Path | None:
    """Find the gold standard in a data folder or, as DREAM has it, beside the folder as gold/NAME.tsv."""
    if name is not None:
        return next(filter(Path.is_file, [folder / name, Path(name).expanduser()]), None)
    files = sorted(filter(Path.is_file, folder.iterdir()))
    for stem in _GOLD_NAMES:
        found = [file for file in files if file.name.lower().partition(".")[0] == stem]
        if len(found) > 1:
            raise InputError(f"{folder} holds both {some(f.name for f in found)}. Name one with --gold.")
        if found:
            return found[0]
    beside = folder.absolute().parent / "gold" / f"{folder.absolute().name}.tsv"
    return beside if beside.is_file() else None


def _subfolders(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder.")
    inside = [path for path in folder.iterdir() if path.is_dir() and not path.name.startswith(".")]
    return sorted(inside, key=lambda path: natural_key(path.name))


def _subfolders_with_gold(folder: Path, gold: str | None) -> list[Path]:
    return [inner for inner in _subfolders(folder) if _gold_file(inner, gold)]


def _read_cases(folders: list[Path], gold: str | None) -> Iterator[Case]:
    """Find every gold standard before the first run, and read one data set at a time."""
    files = {}
    for folder in folders:
        if (file := _gold_file(folder, gold)) is None:
            raise InputError(f"{folder} has no gold standard. {_WHERE_GOLD_IS}")
        files[Path(os.path.abspath(folder))] = file
    # Folders of one name, such as a/data and b/data, are told apart by the folders that they are in.
    shared = os.path.commonpath(folder.parent for folder in files)
    names_differ = len({folder.name for folder in files}) == len(files)
    for folder, file in files.items():
        name = folder.name if names_differ else folder.relative_to(shared).as_posix()
        data = read_dataset(ReadOptions(path=folder))
        data = attrs.evolve(data, sources=(*data.sources, str(file)))
        edges = read_gold(file, data.genes, data.symbols)
        yield Case(name=name, data=data, gold=edges, group={"network": name})


@attrs.frozen(kw_only=True)
class Folders(Suite):
    """Your own data sets: each folder in `data` is one, or has one in each of its subfolders.

    A folder is read as `grnkit run --data` reads it. Its gold standard is the file named `gold` or, if that
    is unset, gold.tsv, gold_standard.tsv or BEELINE's refNetwork.csv. `among` is as for `ranking`.
    """

    name = "folders"
    headline = ("average_precision", "auroc", "selected_precision", "selected_recall")

    data: tuple[Path, ...] = attrs.field(validator=min_len(1))
    gold: str | None = None
    among: Among = "auto"

    def cases(self) -> Iterator[Case]:
        folders = []
        for folder in self.data:
            inside = _subfolders_with_gold(folder, self.gold)
            folders += inside if inside and not _gold_file(folder, self.gold) else [folder]
        return _read_cases(folders, self.gold)

    def evaluators(self) -> tuple[Evaluator, ...]:
        return Ranking(among=self.among), Selected(among=self.among)


@attrs.frozen(kw_only=True)
class _Collection(Suite):
    """Published data sets, as subfolders of `data`. With no `networks`, all that have a gold standard."""

    among: ClassVar[Among] = "all"

    data: Path
    networks: tuple[str, ...] = ()
    gold: str | None = None

    def cases(self) -> Iterator[Case]:
        root = self.data / self.name if (self.data / self.name).is_dir() else self.data
        present = [folder.name for folder in _subfolders(root)]
        for name in self.networks:
            if name not in present:
                raise InputError(f"{root} has no folder {name!r}.{did_you_mean(name, present)}")
        folders = [root / name for name in self.networks] or _subfolders_with_gold(root, self.gold)
        if not folders:
            raise InputError(f"No subfolder of {root} has a gold standard. {_WHERE_GOLD_IS}")
        return _read_cases(folders, self.gold)

    def evaluators(self) -> tuple[Evaluator, ...]:
        return Ranking(among=self.among), Selected(among=self.among)


@attrs.frozen(kw_only=True)
class Dream3(_Collection):
    """DREAM3's five networks of 100 genes. `data` holds a folder for each, and gold/NAME.tsv."""

    name = "dream3"
    citation = "Prill et al. (2010), PLoS ONE 5, e9202"
    recipes = ("kimura2020-fast",)

    networks: tuple[str, ...] = ("Ecoli1", "Ecoli2", "Yeast1", "Yeast2", "Yeast3")


@attrs.frozen(kw_only=True)
class Dream4(_Collection):
    """DREAM4's five networks of 100 genes. `data` holds a folder for each, and gold/NAME.tsv.

    Set `networks` for other folders in that layout, such as size10_1 or multifactorial_1.
    """

    name = "dream4"
    citation = "Marbach et al. (2010), PNAS 107, 6286-6291"
    recipes = ("default", "kimura2020-fast", "dyngenie3", "mcz", "dyngenie3-mcz", "irafnet")

    networks: tuple[str, ...] = tuple(f"size100_{number}" for number in range(1, 6))


@attrs.frozen(kw_only=True)
class Real(_Collection):
    """Real experiments, scored among the regulators and targets of each gold standard.

    A gold standard from experiments says nothing of the genes that it leaves out, so these are not scored.
    Each subfolder of `data` that has a gold.tsv is one data set. `networks` names the subfolders to use, and
    `gold` another file in them.
    """

    name = "real"
    among = "gold-targets"
    headline = ("average_precision", "selected_true", "selected_precision")


@attrs.frozen(kw_only=True)
class Simulators(_Collection):
    """Data from other groups' simulators, such as BoolODE and SERGIO, scored over all pairs of genes.

    Each subfolder of `data` that has a gold.tsv is one data set. `networks` names the subfolders to use, and
    `gold` another file in them.
    """

    name = "simulators"
    headline = ("average_precision", "selected_precision", "selected_recall")
