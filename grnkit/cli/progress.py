"""Progress on standard error: a bar on a terminal, and a plain line now and then in a log."""

import sys
import time
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from grnkit.core import Progress

_FIRST_GAP, _LONGEST_GAP = 2.0, 60.0  # seconds between lines in a log
_SHORTEST_TIMING = 1.0  # seconds of work before an estimate is shown


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class _Watcher(Progress):
    """Counts the targets of a step, and estimates when it will end."""

    def __init__(self) -> None:
        self._said_resuming = False
        self._computed = 0

    def start(self, label: str, total: int, restored: int) -> None:
        self._label, self._total, self._done = label, total, 0
        self.restart_clock()
        if restored:
            self.restore(restored)

    def restart_clock(self) -> None:
        """Forget the pace so far, as after a wait for the compiler."""
        self._history = [(time.monotonic(), self._computed)]

    def restore(self, targets: int) -> None:
        self._done += targets
        if not self._said_resuming:
            self._said_resuming = True
            count = f"{self._done:,} of {self._total:,} targets"
            _say(f"Resuming from saved work: {count} are done ({self._label.lower()}).")

    def advance(self, targets: int) -> None:
        self._done += targets
        self._computed += targets
        self._history.append((time.monotonic(), self._computed))

    def remaining(self) -> timedelta | None:
        """Go by the pace over the later half of the time so far, or a little more; None if it is too early.

        Many workers finish their blocks in waves, so the pace over any fixed number of blocks would mislead.
        """
        history = self._history  # another thread may restart the clock
        (began, _), (now, computed) = history[0], history[-1]
        if now - began < _SHORTEST_TIMING:
            return None
        since, computed_then = history[bisect(history, ((began + now) / 2,)) - 1]
        if computed == computed_then:
            return None
        seconds_per_target = (now - since) / (computed - computed_then)
        return timedelta(seconds=round(seconds_per_target * max(self._total - self._done, 0)))


class Lines(_Watcher):
    """The first line comes after a few seconds; they then grow rarer, to one a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._gap, self._last = _FIRST_GAP, time.monotonic()

    def advance(self, targets: int) -> None:
        super().advance(targets)
        now, left = time.monotonic(), self.remaining()
        if now - self._last >= self._gap and left is not None:
            self._gap, self._last = min(2 * self._gap, _LONGEST_GAP), now
            _say(f"{self._label}: {self._done:,} of {self._total:,} targets, {left} remaining in this step")


class Bar(_Watcher):
    def start(self, label: str, total: int, restored: int) -> None:
        from rich import progress
        from rich.console import Console

        super().start(label, total, restored)
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            "targets{task.fields[left]}",
            console=Console(stderr=True),
            transient=True,
        )
        self._task = self._bar.add_task(label, total=total, completed=restored, left="")
        self._bar.start()

    def advance(self, targets: int) -> None:
        super().advance(targets)
        left = self.remaining()
        text = "" if left is None else f", {left} remaining in this step"
        self._bar.update(self._task, completed=self._done, left=text)

    def finish(self) -> None:
        self._bar.stop()


@contextmanager
def shown_progress() -> Iterator[Progress]:
    from grnkit.kernels.compiling import on_compiling, on_ready

    watcher = Bar() if sys.stderr.isatty() else Lines()
    with (
        on_compiling(lambda: _say("Compiling kernels for this machine. This only happens once.")),
        on_ready(watcher.restart_clock),
    ):
        yield watcher
