"""Against a real scheduler and workers on loopback."""

import socket
import subprocess
import sys
import time

import pytest

import grnkit
from grnkit.core import InputError, Progress, Run
from grnkit.core.execution import cluster
from tests.toy_data import FEW_TREES, random_data

distributed = pytest.importorskip("distributed")
DATA = random_data(genes=40)


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    address, processes = free_address(), []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", address.rpartition(":")[2])
        for _ in range(2):
            scratch = str(tmp_path_factory.mktemp("worker"))
            start("worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", scratch)
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_result_even_if_a_worker_dies(dask):
    client, workers = dask

    class Killer(Progress):
        def advance(self, targets):
            workers[0].kill()

    local = grnkit.infer(DATA, "kimura2019", settings=FEW_TREES).edges()
    by_address = grnkit.infer(DATA, "kimura2019", settings=FEW_TREES, scheduler=client.scheduler.address)
    disturbed = grnkit.infer(DATA, "kimura2019", settings=FEW_TREES, scheduler=client, progress=Killer())

    assert by_address.edges().equals(local)
    assert disturbed.edges().equals(local)
    assert workers[0].poll() is not None


@pytest.mark.parametrize(
    ("versions", "message"),
    [
        ({"grnkit": "0.0"}, "has grnkit .*, but this run uses grnkit 0.0"),
        ({"my-plugin": "1"}, "lacks my-plugin"),
    ],
)
def test_a_worker_with_other_packages_is_named(dask, versions, message):
    run = Run(executor=cluster.Cluster(dask[0], versions))
    with pytest.raises(InputError, match=f"worker tcp://127.0.0.1.* {message}"):
        run.network(grnkit.recipe("genie3").method, DATA)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with pytest.raises(InputError, match="No Dask scheduler answers at tcp://127"):
        grnkit.infer(DATA, "genie3", scheduler=free_address())


@pytest.fixture
def empty_cluster():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "protocol": "tcp://",
        "processes": False,
        "threads_per_worker": 1,
    }
    with distributed.LocalCluster(n_workers=0, **options) as local:
        yield local


def test_an_adaptive_cluster_gets_a_task_before_it_has_a_worker(empty_cluster):
    empty_cluster.adapt(minimum=0, maximum=1, interval="100ms")

    network = grnkit.infer(DATA, "genie3", settings=FEW_TREES, scheduler=empty_cluster)

    assert network.edges().equals(grnkit.infer(DATA, "genie3", settings=FEW_TREES).edges())


def test_the_last_worker_may_be_replaced(empty_cluster):
    class Replacer(Progress):
        done = 0

        def advance(self, targets):
            self.done += targets
            if self.done == 1:
                empty_cluster.scale(0)
                while empty_cluster.workers:
                    time.sleep(0.05)
                empty_cluster.scale(1)

    empty_cluster.scale(1)
    network = grnkit.infer(DATA, "genie3", settings=FEW_TREES, scheduler=empty_cluster, progress=Replacer())

    assert network.edges().equals(grnkit.infer(DATA, "genie3", settings=FEW_TREES).edges())


def test_a_scheduler_that_never_gets_a_worker_is_given_up(empty_cluster, monkeypatch):
    monkeypatch.setattr(cluster, "_WORKER_SECONDS", 0.1)
    with pytest.raises(InputError, match="no workers"):
        grnkit.infer(DATA, "genie3", settings=FEW_TREES, scheduler=empty_cluster)
