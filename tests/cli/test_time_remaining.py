"""The estimate of the time remaining, on a simulated clock."""

from types import SimpleNamespace

import numpy as np
import pytest

from grnkit.cli import progress


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.mark.parametrize("workers", [1, 2, 8, 32])
@pytest.mark.parametrize("compiling", [0, 300])
@pytest.mark.parametrize("restored", [0, 5000])
def test_it_is_within_a_factor_of_two_after_a_tenth(clock, workers, compiling, restored):
    seconds = np.random.default_rng(0).uniform(8, 12, (384 // workers, workers))  # of each block of 10
    ends = np.sort(seconds.cumsum(axis=0).ravel())
    watcher = progress.Lines()
    watcher.start("Fitting", restored + 3840, restored)
    clock.now = compiling
    watcher.restart_clock()

    for end in ends:
        clock.now = compiling + end
        watcher.advance(10)
        if 0.1 < end / ends[-1] < 0.8:
            assert 0.5 < watcher.remaining().total_seconds() / (ends[-1] - end) < 2


def test_saved_rounds_do_not_count_as_speed(clock, capsys):
    watcher = progress.Lines()
    watcher.start("Fitting", 1000, 0)
    watcher.restore(800)
    clock.now = 10
    watcher.advance(100)

    assert capsys.readouterr().err.splitlines() == [
        "Resuming from saved work: 800 of 1,000 targets are done (fitting).",
        "Fitting: 900 of 1,000 targets, 0:00:10 remaining in this step",
    ]
