"""A benchmark's folder. Each run has a file of its own, and the tables are made from all of them.

So several benchmarks can share a folder, one after another or at the same time, and lose no row.
"""

import hashlib
import json
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import attrs

from grnkit.core import InputError
from grnkit.evaluation.benchmark.code import unchanged
from grnkit.evaluation.benchmark.results import Benchmark, Record
from grnkit.io.results.result import to_json
from grnkit.io.writing import atomic_write, write_table

RUNS, SUMMARY = "runs.tsv", "summary.tsv"
_FIGURES = {".svg", ".html"}


@attrs.frozen
class BenchmarkFolder:
    path: Path

    @property
    def _store(self) -> Path:
        return self.path / ".grnkit-benchmark"

    def open(self) -> list[Record]:
        """Return the stored runs. Before any work is done, refuse a folder that holds others' tables."""
        if not self._store.is_dir():
            self._require_own([RUNS, SUMMARY])
            return []
        with self._locked():
            self._require_own([RUNS, SUMMARY])
            return list(self._records().values())

    def add(self, record: Record) -> None:
        """Keep a run. File names sort by time, so that a later run replaces an earlier one."""
        self._save(record, self._store / "runs" / f"{time.time_ns()}-{uuid4().hex[:8]}.json")

    def write_tables(self, latest: Sequence[Record]) -> None:
        """Write every stored run to runs.tsv and summary.tsv, given those that have just been made."""
        with self._locked():
            kept: dict[Path, Record] = {}
            of_seed_and_case: dict[tuple[int, str], list[Record]] = {}
            for file, record in reversed(self._records().items()):
                newer = of_seed_and_case.setdefault((record.seed, record.case), [])
                if any(record.has_recipe_of(other) and record.has_case_of(other) for other in newer):
                    file.unlink()
                    continue
                newer.append(record)
                kept[file] = record
            for file, record in kept.items():
                if record.status == "ok" and (reason := _why_outdated(record, latest)):
                    kept[file] = attrs.evolve(record, status="outdated", reason=reason, figures={})
                    self._save(kept[file], file)
            whole = Benchmark.of(list(reversed(kept.values())))
            with self._publishing() as scratch:
                write_table(whole.runs, scratch / RUNS)
                write_table(whole.summary, scratch / SUMMARY)

    @contextmanager
    def drawing(self, latest: Benchmark) -> Iterator[tuple[Benchmark, Path]]:
        """Yield the runs that belong in one figure with these, and a folder whose files are then kept."""
        with self._locked(), self._publishing() as scratch:
            alike = [
                record
                for record in self._records().values()
                if (tuple(record.headline), tuple(record.group)) == (latest.headline, latest.group_columns)
                and record.variant.keys() == set(latest.variant_columns) - {"settings", "suite"}
            ]
            yield Benchmark.of(alike) if alike else latest, scratch

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        self._store.mkdir(parents=True, exist_ok=True)
        with FileLock(self._store / "lock"):
            yield

    def _records(self) -> dict[Path, Record]:
        records = {}
        for file in sorted(self._store.glob("runs/*.json")):
            try:
                records[file] = Record(**json.loads(file.read_bytes()))
            except (ValueError, TypeError) as error:
                raise InputError(f"{file} is damaged. Delete it, and that run will be repeated.") from error
        return records

    def _save(self, record: Record, file: Path) -> None:
        with atomic_write(file) as temporary:
            temporary.write_text(to_json(attrs.asdict(record)), encoding="utf-8")

    @contextmanager
    def _publishing(self) -> Iterator[Path]:
        """Yield an empty folder, and then move its files into this one. Hold the lock."""
        with TemporaryDirectory(dir=self._store) as scratch:
            yield Path(scratch)
            files = sorted(Path(scratch).iterdir())
            self._require_own([file.name for file in files])
            for file in files:
                self._receipt(file).touch()
                with atomic_write(self.path / file.name) as temporary:
                    shutil.move(file, temporary)
                # A figure may come as SVG one time and as HTML the next. The earlier one shows old scores.
                for earlier in self.path.glob(f"{file.stem}.*"):
                    is_same_figure = earlier.stem == file.stem and {earlier.suffix, file.suffix} == _FIGURES
                    if is_same_figure and self._receipt(earlier).exists():
                        earlier.unlink()

    def _receipt(self, file: Path) -> Path:
        """Name the empty file which shows that a benchmark wrote exactly this content."""
        with file.open("rb") as content:
            return self._store / f"wrote-{hashlib.file_digest(content, 'sha256').hexdigest()[:32]}"

    def _require_own(self, names: Sequence[str]) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, but a benchmark is written to a folder.")
        for file in (self.path / name for name in names):
            if file.is_file() and not self._receipt(file).exists():
                raise InputError(
                    f"{file} is not grnkit's, or was changed or written by an older version, so it will not"
                    " be replaced. Move it, or choose another folder."
                )


def _why_outdated(record: Record, latest: Sequence[Record]) -> str:
    """Say why a stored run cannot be compared with the latest ones, if it cannot."""
    if any(record.has_case_of(new) and record.case_digest != new.case_digest for new in latest):
        return "The data or its gold standard has changed since this run."
    recipes = {new.recipe_digest for new in latest if record.has_recipe_of(new)}
    is_latest = any(record.code == new.code for new in latest)
    if recipes and (record.recipe_digest not in recipes or not (is_latest or unchanged(record.code))):
        return "The recipe or its code has changed since this run."
    return ""
