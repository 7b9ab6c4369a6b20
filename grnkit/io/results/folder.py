"""Replace the result in a folder all at once, touching no file that is not ours.

New files are written to .grnkit/writing, and one rename to .grnkit/ready makes them the result. They are
then moved into place one by one. If that is cut short, ``locate`` still finds each, and the next run
finishes the move.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import attrs

from grnkit.core import InputError, some
from grnkit.io.results.layout import (
    EDGES,
    FILES,
    GOLD,
    RECORD,
    REPORT,
    WORK,
    holds_result,
)
from grnkit.io.results.protection import is_our_own, require_no_input


@attrs.frozen
class OutputFolder:
    path: Path

    @property
    def checkpoints(self) -> Path:
        return self.path / WORK / "checkpoints"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system frees the lock even if this process is killed."""
        from filelock import FileLock, Timeout

        self._refuse_foreign_files()
        is_new = not self.path.exists()
        lock = FileLock(self.path / WORK / "lock", timeout=0)
        try:
            (self.path / WORK).mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout as error:
            raise InputError(
                f"Another run is writing to {self.path}. Wait, or choose another folder."
            ) from error
        except OSError as error:
            raise InputError(f"{self.path} cannot be the output folder: {error.strerror}.") from error
        try:
            self._move_into_place()
            yield
        except BaseException:
            if is_new and not holds_result(self.path) and not any(self.checkpoints.glob("*")):
                shutil.rmtree(self.path / WORK, ignore_errors=True)
                with suppress(OSError):  # someone has put a file there since
                    self.path.rmdir()
            raise
        finally:
            lock.release()

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """Yield an empty folder whose files become the result if the block succeeds. Hold the lock."""
        writing = self.path / WORK / "writing"
        shutil.rmtree(writing, ignore_errors=True)
        writing.mkdir()
        try:
            yield writing
            self._refuse_foreign_files()
            writing.rename(writing.with_name("ready"))
        finally:
            shutil.rmtree(writing, ignore_errors=True)
        self._move_into_place()
        shutil.rmtree(self.checkpoints, ignore_errors=True)

    def _move_into_place(self) -> None:
        ready = self.path / WORK / "ready"
        if not ready.exists():
            return
        # While the edges wait, nothing has moved: what is there now describes the result being replaced.
        if (ready / EDGES).exists() and (self.path / RECORD).exists():
            (self.path / GOLD).unlink(missing_ok=True)
            if (self.path / REPORT).is_file() and is_our_own(self.path / REPORT):
                (self.path / REPORT).unlink()
        for name in FILES:
            if (ready / name).exists():
                os.replace(ready / name, self.path / name)
        ready.rmdir()

    def _refuse_foreign_files(self) -> None:
        if not holds_result(self.path) and (taken := [n for n in FILES if os.path.lexists(self.path / n)]):
            raise InputError(
                f"{self.path} holds {some(taken)}, but no grnkit result, and a run would overwrite that."
                " Choose another folder."
            )
        for name in FILES:
            require_no_input(self.path / name)
        page = self.path / REPORT
        if holds_result(self.path) and page.is_file() and not is_our_own(page):
            raise InputError(
                f"{page} is not as grnkit wrote it, and a new run removes the earlier report."
                " Move it, or choose another folder."
            )
