"""A trial's outcome is the same whichever car drives it, after whatever that car drove before, on whatever thread."""

import threading
from dataclasses import fields

import numpy as np
import pytest

from ai.library import shipped_stable
from ai.parallel.threads import Threads
from ai.search.method import Settings
from ai.search.tuned import Tuned
from ai.trials.trial import FRESH_THEN_WORN, ONE_LAP, GenomeTrials, Outcome, Stint, run_trials
from assets.progress import report
from physics.course import Course
from tracks.track import load_track


@pytest.fixture(scope="module")
def harbour(road):
    return Course(load_track("harbour"), road)


@pytest.fixture(scope="module")
def children(harbour):
    """Changed so much that some hit walls or get stuck."""
    search = Tuned(harbour.track, Settings(population=14, mutation=0.5))
    return search.ask([shipped_stable("harbour", "road").drivers[0].genome], 0, np.random.default_rng(0))


def everything_in(outcomes):
    return [[np.asarray(getattr(each, field.name)).tobytes() for field in fields(Outcome)] for each in outcomes]


@pytest.mark.parametrize("stint", [ONE_LAP, FRESH_THEN_WORN._replace(least_dust=0.3)], ids=["plain", "extremes"])
def test_trials_that_wait_for_a_car_go_as_they_do_alone(harbour, children, stint):
    seeds = [number % 4 for number in range(len(children))]
    alone = [run_trials(harbour, [child], [seed], stint)[0] for child, seed in zip(children, seeds, strict=True)]
    assert any(outcome.barrier_hits for outcome in alone)
    assert len({outcome.simulated_s for outcome in alone}) > len(alone) / 2
    for cars in (1, 5, len(children)):
        assert everything_in(GenomeTrials(harbour, children, seeds, stint, cars).finish()) == everything_in(alone)


def test_threads_give_the_outcomes_that_one_thread_does(harbour, children):
    seeds = range(len(children))
    with Threads(3) as threads:
        shared = threads.trials(harbour, children, seeds, Stint(laps=2))
    assert everything_in(shared) == everything_in(run_trials(harbour, children, seeds, Stint(laps=2)))


def test_threads_keep_the_order_of_jobs_and_pass_on_an_error():
    with Threads(2) as threads:
        assert threads.map(pow, [(2, n) for n in range(9)]) == [2**n for n in range(9)]
        with pytest.raises(ValueError, match="'x'"):
            threads.map(int, [("1",), ("x",)])


def test_ctrl_c_ends_the_jobs_that_threads_are_doing(monkeypatch):
    has_begun = threading.Event()

    def endless():
        has_begun.set()
        while True:
            report("Driving laps")

    def interrupted(*_):
        has_begun.wait()
        raise KeyboardInterrupt

    monkeypatch.setattr("ai.parallel.threads.wait", interrupted)
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt), Threads(2) as threads:
        threads.map(endless, [()] * 3)
    assert set(threading.enumerate()) <= before
