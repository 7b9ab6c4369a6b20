"""Finished targets, saved as a run goes so that the same command can continue."""

import time
import uuid
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import attrs
import numpy as np

from grnkit.core.arrays import Ints
from grnkit.core.execution.blocks import Arrays
from grnkit.core.keys import digest

_TARGETS, _NAMES = "__targets__", "__names__"


@attrs.frozen
class Checkpoints:
    """A folder of .npz files, each named after its work's key and the package versions."""

    folder: Path
    versions: Mapping[str, str]
    interval: float = 1.0  # seconds between saves

    def _prefix(self, key: str) -> str:
        return digest((key, self.versions))

    def restore(self, key: str) -> Iterator[tuple[Ints, Arrays]]:
        """Yield saved targets and their results. A torn file fails its checksums, and is removed."""
        for path in sorted(self.folder.glob(f"{self._prefix(key)}-*.npz")):
            try:
                with zipfile.ZipFile(path) as archive:
                    if archive.testzip() is not None:
                        raise zipfile.BadZipFile
                with np.load(path) as stored:
                    arrays = dict(stored)
                targets, names = arrays.pop(_TARGETS), arrays.pop(_NAMES).tolist()
                if sorted(arrays) != names:  # a damaged index can hide a member
                    raise KeyError(names)
            except zipfile.BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError:
                path.unlink()
            else:
                yield targets, arrays

    def save(self, key: str, result: Arrays, targets: Ints) -> None:
        """Save consecutive targets, which takes no copy of their results."""
        self.folder.mkdir(parents=True, exist_ok=True)
        arrays = {name: values[targets[0] : targets[-1] + 1] for name, values in result.items()}
        arrays |= {_TARGETS: targets, _NAMES: np.array(sorted(arrays))}
        np.savez(self.folder / f"{self._prefix(key)}-{uuid.uuid4().hex}.npz", allow_pickle=False, **arrays)

    @contextmanager
    def recording(self, key: str, result: Arrays) -> Iterator[Callable[[range], None]]:
        """Give a function to call with each finished block of ``result``. What is left is saved on exit."""
        unsaved: list[int] = []
        last_save = time.monotonic()

        def flush() -> None:
            nonlocal last_save
            if unsaved:
                targets = np.sort(unsaved)
                for consecutive in np.split(targets, np.flatnonzero(np.diff(targets) > 1) + 1):
                    self.save(key, result, consecutive)
                unsaved.clear()
            last_save = time.monotonic()

        def record(targets: range) -> None:
            unsaved.extend(targets)
            if time.monotonic() - last_save >= self.interval:
                flush()

        try:
            yield record
        except BaseException:
            with suppress(OSError):  # the first failure is the one to report
                flush()
            raise
        flush()
