import logging
import os
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from running import toy
from running.faults import Fault, Square, Stall, eventually, gone, stalled

from checks.errors import InputError
from checks.options import Options
from checks.running import cache, cluster, fingerprints
from checks.running.execute import execute
from checks.running.keys import keys

pytestmark = pytest.mark.usefixtures("folder")
LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
LOCAL |= {"silence_logs": logging.CRITICAL}


@pytest.fixture(scope="module")
def address():
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as started:
        yield started.scheduler_address


def test_a_cluster_gives_the_local_result(address, lemmacheck, folder):
    arguments = ["check", *toy.write(folder, "z^4+1", "z^4-1"), "--format=json", "--no-cache", "--effort=quick"]
    local = lemmacheck(*arguments)[:2]
    assert local[0] == 1
    assert lemmacheck(*arguments, "--scheduler", address)[:2] == local


def test_a_worker_killed_in_mid_run_loses_nothing(address, folder):
    tasks = [Stall(str(folder / "mark")), Fault("crashes"), *map(Square, range(10))]
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(execute, tasks, Options(scheduler=address))
        ours, dasks = stalled("mark")
        os.kill(dasks, signal.SIGKILL)
        resumed, crashed, *squares = running.result()
    assert resumed == {"stalled": True}
    assert "crashed" in crashed["failure"]
    assert squares == [{"square": k * k} for k in range(10)]
    assert eventually(lambda: gone(ours))


def test_workers_with_other_code_are_refused(address, monkeypatch):
    monkeypatch.setattr(fingerprints, "of_engine", lambda: "another version")
    with pytest.raises(InputError, match="another version"):
        execute([Square(1)], Options(scheduler=address))


def test_outcomes_are_kept_under_the_libraries_that_computed_them(address, monkeypatch):
    real = cluster.libraries_on(address)
    execute([Square(3)], Options(scheduler=address))
    monkeypatch.setattr(fingerprints, "of_libraries", lambda: "those of the client")
    (key,) = keys([Square(3)])
    assert cache.load(real + key) == {"square": 9}
    assert cache.load("those of the client" + key) is None


def test_a_lost_scheduler_is_no_verdict(folder, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with LocalCluster(n_workers=0, **LOCAL) as lost, ThreadPoolExecutor(1) as thread:
        running = thread.submit(execute, [Square(1), Square(2)], Options(scheduler=lost.scheduler_address))
        assert eventually(lambda: lost.scheduler.tasks)
        lost.close()
        with pytest.raises(InputError, match="scheduler was lost"):
            running.result(60)


def test_no_scheduler_answers(lemmacheck, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        status, _, error = lemmacheck("claim", "1<2", f"--scheduler=tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert status == 2 and "no Dask scheduler answers" in error


def test_without_dask(lemmacheck, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, error = lemmacheck("claim", "1<2", "--scheduler=unused")
    assert status == 2 and "extra `cluster`" in error
