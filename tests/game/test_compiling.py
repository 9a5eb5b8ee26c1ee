"""Kernels are compiled ahead, by processes that show their progress and that end with the game."""

import gc
import subprocess
import sys
import weakref

import psutil
import pytest

from assets.folders import ROOT
from assets.progress import Cancelled, listening
from game.compiling.compilation import Compilation
from game.compiling.tasks import FIRST_RACE, LATER, SOUND, Task, share_out, still_to_do, total_cost_s
from game.screens import loading
from physics.compiling.cache_folder import CACHE

CAR_ART = Task("car_art", 1, 8)

PLAY_AFTER_REHEARSING = """
import gc, pygame
from numba.core.registry import CPUDispatcher
import physics.measure
from game.compiling import rehearsals
from game.compiling.tasks import FIRST_RACE, LATER

def compiled():
    functions = [each for each in gc.get_objects() if type(each) is CPUDispatcher]
    return {(each.__module__, each.__name__, types) for each in functions for types in each.signatures}

def rehearse(tasks):
    for task in tasks:
        getattr(rehearsals, task.name)()
    return compiled()

physics.measure.recall = lambda key: None
rehearsed = rehearse(FIRST_RACE)

from ai.arena.population import GAMES, random_population
from game.arena.match import Match, MatchTerms
from game.race.modes.endurance import Endurance
from game.screens.kit.backdrop import stage
from game.screens.loading import _menu_race
from physics.course import Course
from physics.specs import load_car
from tracks.track import load_track

race = _menu_race(Course(load_track("speedway"), load_car("sports")))
stage(race, (320, 180)).update(0.1)
assert compiled() == rehearsed, [function[:2] for function in compiled() - rehearsed]

rehearsed = rehearse(LATER)
Endurance(race.plan)
for game in GAMES:
    Match(random_population(game, 5, 1), race.models[0], MatchTerms(5, strategy="sentry")).run(0.1)
assert compiled() == rehearsed, [function[:2] for function in compiled() - rehearsed]
"""

START_AND_WAIT = """
import pathlib, sys
from game.compiling.compilation import Compilation
from game.compiling.tasks import FIRST_RACE
Compilation(FIRST_RACE, cache=pathlib.Path(sys.argv[1]))
print(flush=True)
input()
"""


@pytest.fixture
def empty_cache(tmp_path):
    folder = tmp_path / CACHE.name
    folder.mkdir()
    return folder


def test_the_rehearsals_leave_play_nothing_to_compile():
    played = subprocess.run([sys.executable, "-c", PLAY_AFTER_REHEARSING], cwd=ROOT, capture_output=True, text=True)
    assert played.returncode == 0, played.stderr


@pytest.mark.parametrize("processes", [1, 2, 3, 64])
def test_each_task_goes_to_one_process_and_the_sound_comes_first(processes):
    shares = share_out(FIRST_RACE, processes)
    assert sorted(task for share in shares for task in share) == sorted(FIRST_RACE)
    assert (len(shares), shares[0][0]) == (min(processes, len(FIRST_RACE)), SOUND)
    ideal_s = max(total_cost_s(FIRST_RACE) / processes, *(task.cost_s for task in FIRST_RACE))
    assert max(map(total_cost_s, shares)) < 1.2 * ideal_s


def test_a_task_shows_progress_and_is_done_until_one_of_its_files_is_damaged(empty_cache):
    shares = []
    compilation = Compilation([CAR_ART], cache=empty_cache)
    with listening(lambda _, share: shares.append(share)):
        compilation.wait_for([CAR_ART])
    compilation.close()
    assert shares == sorted(shares)
    assert any(0 < share < 1 for share in shares)
    assert still_to_do([CAR_ART, *LATER], empty_cache) == list(LATER)

    files = [path for path in empty_cache.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".nbi", ".nbc", ".txt"}
    for path in files:
        good = path.read_bytes()
        path.write_bytes(good[:-9])
        assert still_to_do([CAR_ART], empty_cache) == [CAR_ART]
        path.write_bytes(good)


def test_nothing_waits_for_a_process_that_failed_or_could_not_start(empty_cache):
    task = Task("no such task", 1, 5)
    for cache in (empty_cache, empty_cache / "missing", None):
        compilation = Compilation([task], cache=cache)
        compilation.wait_for([task])
        assert compilation.share_done == 1
        compilation.close()
    assert still_to_do([task], empty_cache) == [task]


def test_a_wait_can_be_cancelled_and_closing_ends_the_processes(empty_cache):
    def cancel(*_):
        raise Cancelled

    before = set(psutil.Process().children())
    compilation = Compilation(FIRST_RACE, cache=empty_cache)
    started = set(psutil.Process().children()) - before
    with listening(cancel), pytest.raises(Cancelled):
        compilation.wait_for(FIRST_RACE)
    compilation.close()
    assert started
    assert not any(process.is_running() for process in started)


def test_the_processes_end_when_the_game_is_killed(empty_cache):
    command = [sys.executable, "-c", START_AND_WAIT, empty_cache]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        game.stdout.readline()
        children = psutil.Process(game.pid).children(recursive=True)
        game.kill()
    assert children
    while any(map(is_working, children)):
        psutil.wait_procs(children, timeout=0.05)
    assert still_to_do(FIRST_RACE, empty_cache) == list(FIRST_RACE)


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_garbage_of_a_load_that_had_to_compile_is_collected(monkeypatch):
    monkeypatch.setattr(loading, "COMPILED_HERE_S", -1)
    gc.unfreeze()
    usual = gc.get_threshold()
    with loading._exempt_from_collection():
        garbage = type("Cyclic", (), {})
        watched = weakref.ref(garbage)
        del garbage
    assert (watched(), gc.get_threshold(), gc.get_freeze_count() > 0) == (None, usual, True)
