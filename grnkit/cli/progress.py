"""Progress on standard error: a bar on a terminal, and a plain line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from grnkit.core import Progress


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class _Watcher(Progress):
    def __init__(self) -> None:
        self._said_resuming = False

    def start(self, label: str, total: int, restored: int) -> None:
        if restored and not self._said_resuming:
            self._said_resuming = True
            _say(f"Resuming from saved work: {restored:,} of {total:,} targets are done ({label.lower()}).")


class Lines(_Watcher):
    """The first line comes after a few seconds; they then grow rarer, to one a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._gap, self._last = 2.0, time.monotonic()

    def start(self, label: str, total: int, restored: int) -> None:
        super().start(label, total, restored)
        self._label, self._total, self._done = label, total, restored
        self._first: tuple[float, int] | None = None

    def advance(self, targets: int) -> None:
        now = time.monotonic()
        self._done += targets
        # The pace is measured from the first block on, since that one may have waited for a compiler.
        since, done_then = self._first = self._first or (now, self._done)
        if now - self._last >= self._gap and now - since >= 1:
            self._gap, self._last = min(2 * self._gap, 60), now
            left = (now - since) / (self._done - done_then) * (self._total - self._done)
            count = f"{self._done:,} of {self._total:,} targets"
            _say(f"{self._label}: {count}, {timedelta(seconds=round(left))} remaining")


class Bar(_Watcher):
    def start(self, label: str, total: int, restored: int) -> None:
        from rich import progress
        from rich.console import Console

        super().start(label, total, restored)
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            "targets,",
            progress.TimeRemainingColumn(),
            "remaining",
            console=Console(stderr=True),
            transient=True,
            speed_estimate_period=600,
        )
        self._task = self._bar.add_task(label, total=total, completed=restored)
        self._bar.start()

    def advance(self, targets: int) -> None:
        self._bar.advance(self._task, targets)

    def finish(self) -> None:
        self._bar.stop()


@contextmanager
def shown_progress() -> Iterator[Progress]:
    from grnkit.kernels.compiling import on_compiling

    with on_compiling(lambda: _say("Compiling kernels for this machine. This only happens once.")):
        yield Bar() if sys.stderr.isatty() else Lines()
