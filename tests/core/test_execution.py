import signal
import threading
import time
from typing import ClassVar

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grnkit.core import Method, Network, Run, Task, stop_if_interrupted
from grnkit.core.execution.cache import Cache
from grnkit.core.execution.checkpoints import Checkpoints
from grnkit.core.execution.threads import Threads
from tests.toy_data import random_data

DATA = random_data(genes=9, regulators=["G1", "G2", "G3"])


@attrs.frozen
class Draw(Task):
    scale: float = 1
    solved: ClassVar[list] = []
    failing: ClassVar[set] = set()

    def block_size(self, data):
        return 2

    def solve(self, shared, block):
        if self.failing.intersection(block.names):
            raise RuntimeError("planned")
        self.solved.extend(block.names)
        return {"draw": np.array([self.scale * block.random(name).random(3) for name in block.names])}


@attrs.frozen
class Drawn(Method):
    def infer(self, data, run):
        return Network(
            regulators=data.regulators, targets=data.targets, scores=run.per_target(Draw(), data)["draw"].T
        )


@pytest.fixture(autouse=True)
def _fresh():
    Draw.solved.clear()
    Draw.failing.clear()


def draws(run, data=DATA, task=None):
    return run.per_target(task or Draw(), data)["draw"]


@given(st.integers(1, 4), st.sets(st.integers(0, 8), min_size=1))
def test_workers_and_other_targets_do_not_change_a_targets_draws(workers, chosen):
    subset = attrs.evolve(DATA, targets=tuple(DATA.targets[index] for index in sorted(chosen)))
    assert np.array_equal(draws(Run(executor=Threads(workers)), subset), draws(Run())[sorted(chosen)])


def test_seed_and_replicate_change_the_draws():
    runs = [(0, 0), (1, 0), (0, 1), (0, 2), (2**70, 0), (2**70 + 1, 0)]
    assert (
        len({Run(seed=seed).network(Drawn(), DATA, replicate).scores[0, 0] for seed, replicate in runs}) == 6
    )


def test_equal_work_runs_once_across_runs_but_replicates_are_not_kept():
    cache = Cache()
    draws(Run(cache=cache), task=Draw(1))
    draws(Run(cache=cache), task=Draw(1.0))
    assert len(Draw.solved) == 9
    for _ in range(2):
        Run(cache=cache).network(Drawn(), DATA, replicate=1)
    assert len(Draw.solved) == 27


def test_the_cache_stays_within_its_size():
    run = Run(cache=Cache(max_bytes=300))
    for scale in (1, 2, 2, 1):
        draws(run, task=Draw(scale))
    assert len(Draw.solved) == 27


@pytest.fixture
def interrupted(tmp_path):
    """Checkpoints of a run that failed at its last target."""
    checkpoints = Checkpoints(tmp_path, {"grnkit": "1"}, interval=0)
    Draw.failing.add("G9")
    with pytest.raises(RuntimeError, match="planned"):
        draws(Run(checkpoints=checkpoints))
    Draw.failing.clear()
    Draw.solved.clear()
    return checkpoints


def test_a_failed_run_continues_to_the_same_result(interrupted):
    resumed = draws(Run(checkpoints=interrupted))
    assert Draw.solved == ["G9"]
    assert np.array_equal(resumed, draws(Run()))


def test_saved_work_is_not_used_for_other_data_settings_seeds_or_versions(interrupted):
    draws(Run(checkpoints=interrupted), attrs.evolve(DATA, values=DATA.values + 1))
    draws(Run(checkpoints=interrupted), task=Draw(2))
    draws(Run(checkpoints=interrupted, seed=1))
    draws(Run(checkpoints=attrs.evolve(interrupted, versions={"grnkit": "2"})))
    assert len(Draw.solved) == 36


def test_damage_anywhere_in_a_checkpoint_cannot_change_the_result(interrupted):
    expected, path = draws(Run()), next(interrupted.folder.iterdir())
    saved = {file: file.read_bytes() for file in interrupted.folder.iterdir()}
    whole = saved[path]
    for at in range(0, len(whole), 7):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            for file in set(interrupted.folder.iterdir()) - set(saved):
                file.unlink()
            path.write_bytes(damaged)
            assert np.array_equal(draws(Run(checkpoints=interrupted)), expected)


def test_a_worker_stops_once_its_run_is_given_up():
    stopped = threading.Event()

    @attrs.frozen
    class Endless(Task):
        def solve(self, shared, block):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            try:
                for _ in range(3000):
                    stop_if_interrupted()
                    time.sleep(0.01)
            finally:
                stopped.set()

    with pytest.raises(KeyboardInterrupt):
        Run().per_target(Endless(), attrs.evolve(DATA, targets=("G1",)))

    assert stopped.wait(10)
