"""The trainer on a real Dask cluster, on loopback."""

import socket
import threading

import psutil
import pytest

from ai.parallel import cluster
from ai.parallel.cluster import open_workers
from ai.parallel.workers import WorkerLostError, Workers
from ai.runs.training import Training
from ai.search.method import Settings
from assets.files import InputError
from physics.course import Course
from tests.wine import skip_dask_in_wine

skip_dask_in_wine()


def test_a_cluster_gives_the_same_champion_and_survives_a_lost_worker(small, road, monkeypatch, short_trials):
    from distributed import LocalCluster

    settings, alone = Settings(population=12, seed=5), Workers(0)
    here = Training(Course(small, road), settings, alone)
    for _ in range(4):
        here.step()

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as local:
        nannies = list(local.workers.values())
        for nanny in nannies:
            nanny.instantiate = None  # a killed worker stays dead
        with open_workers(1, local.scheduler_address) as workers:
            assert workers.count == 2
            for kind in (RuntimeError, OSError, ImportError, InputError):
                with pytest.raises(kind, match=r"^the job's own words$"):
                    workers.map(exec, [("raise error", {"error": kind("the job's own words")})])
            there = Training(Course(small, road), settings, workers)
            killer = threading.Timer(0.1, psutil.Process(nannies[0].pid).kill)
            killer.start()
            for _ in range(4):
                there.step()
                killer.join()
            assert (there.checkpoint, there.conclude()) == (here.checkpoint, here.conclude())
            assert workers.count == 1

            monkeypatch.setattr(cluster, "DESERTED_S", 0)
            psutil.Process(nannies[1].pid).kill()
            with pytest.raises(WorkerLostError, match="no worker"):
                there.step()
            assert there.checkpoint == here.checkpoint


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_S", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(InputError, match=f"--scheduler {address}: cannot connect"):
            open_workers(1, address)
