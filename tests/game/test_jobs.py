import os
import threading
import time

import psutil
import pytest

from assets.files import InputError
from assets.progress import report
from game.jobs import Jobs, Queue

PATIENCE_S = 120


@pytest.fixture
def told():
    return []


@pytest.fixture
def jobs(told, forked_workers):
    jobs = Jobs(told.append)
    yield jobs
    jobs.close()


def test_a_result_arrives_on_the_thread_that_delivers_and_only_once(jobs):
    arrivals = []
    job = jobs.run(threading.get_ident, lambda worker: arrivals.append((worker, threading.get_ident())))
    assert job.wait(PATIENCE_S) and job.pending and not arrivals
    jobs.deliver()
    jobs.deliver()
    ((worker, receiver),) = arrivals
    assert worker != receiver == threading.get_ident()
    assert not job.pending and not jobs.busy


def test_work_reports_progress_and_ends_at_the_report_after_a_cancel(jobs, told):
    reported, arrivals = threading.Event(), []

    def endless():
        while True:
            report("Counting", 0.25)
            reported.set()

    job = jobs.run(endless, arrivals.append)
    never_started = jobs.run(lambda: arrivals.append("started"))
    assert reported.wait(PATIENCE_S) and job.progress == ("Counting", 0.25)
    never_started.cancel()
    job.cancel()
    assert never_started.wait(PATIENCE_S)
    jobs.deliver()
    assert arrivals == told == []


def test_any_work_waits_for_earlier_saves_but_not_for_other_queues(jobs):
    disk, gate, stuck = [], threading.Event(), threading.Event()
    jobs.run(stuck.wait, queue=Queue.PAINTING)
    jobs.save(lambda: (gate.wait(), disk.append("saved")))
    reading = jobs.run(lambda: list(disk), queue=Queue.LOADING)
    assert not reading.wait(0.05)
    gate.set()
    assert reading.wait(PATIENCE_S) and reading.result() == ["saved"]
    stuck.set()


def test_errors_are_told_and_unexpected_ones_are_logged(jobs, told, home):
    def refuse():
        raise InputError("no such track")

    handled = []
    jobs.run(refuse)
    jobs.run(refuse, failed=handled.append)
    jobs.run(lambda: 1 / 0).wait(PATIENCE_S)
    jobs.deliver()
    assert told[0] == str(handled[0]) == "no such track"
    assert len(told) == 2 and "ZeroDivisionError" in (home / "errors.log").read_text("utf-8")


def test_closing_finishes_the_saves(jobs):
    disk = []
    for number in range(20):
        jobs.save(lambda number=number: (time.sleep(0.001), disk.append(number)))
    jobs.close()
    assert disk == list(range(20))


def test_a_workers_progress_reaches_its_job(jobs):
    job = jobs.drive(lambda workers: workers.map(report, [("Finding the baseline", 0.5)]))
    assert job.wait(PATIENCE_S) and job.progress == ("Finding the baseline", 0.5)


def test_cancelling_ends_a_busy_worker_and_the_next_job_gets_a_new_one(jobs, told):
    def process_id(workers):
        return workers.map(os.getpid, [()])[0]

    def sleep(workers):
        sleeping.set()
        workers.map(time.sleep, [(10 * PATIENCE_S,)])

    sleeping = threading.Event()
    first, sleeper, second = jobs.drive(process_id), jobs.drive(sleep), jobs.drive(process_id)
    assert sleeping.wait(PATIENCE_S)
    sleeper.cancel()
    assert second.wait(PATIENCE_S)
    jobs.deliver()
    assert not psutil.pid_exists(first.result()) and psutil.pid_exists(second.result())
    assert told == []
