"""What the commands that breed and keep drivers do: their JSON keys, options, defaults and exit statuses."""

import csv
import shutil
import time
from pathlib import Path

import pytest

from ai.parallel.workers import WorkerLostError
from ai.runs.training import Training
from assets.folders import CARS, CIRCUITS
from tests.released.setting import has_keys, read, ship_cars, write
from tests.wine import skip_dask_in_wine

SMALL = "--population 4 --generations 1"
DRIVER_KEYS = "id name track car style generation mean_s best_s worst_s valid_share jump_m2 origin"
HISTORY_KEYS = "generation best_s mean_s best_jump_m2 mean_jump_m2"


@pytest.fixture(autouse=True)
def only_the_oval(one_oval):
    """Training is quick there."""


@pytest.fixture
def one_car(monkeypatch, tmp_path):
    ship_cars(monkeypatch, tmp_path / "cars", {"road": read(CARS / "road.json")})


@pytest.fixture(scope="module")
def scheduler():
    """A Dask cluster of threads in this process, on loopback."""
    skip_dask_in_wine()
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options) as cluster:
        yield cluster.scheduler_address


def before_each_generation(monkeypatch, act):
    step = Training.step

    def act_and_step(training, *arguments, **options):
        act(training)
        return step(training, *arguments, **options)

    monkeypatch.setattr(Training, "step", act_and_step)


def bred_with(path):
    return [read(path)[key] for key in ("track", "car", "style", "method", "population", "seed", "mutation")]


def test_train_and_its_defaults(evolap):
    result = evolap("train --generations 1 --out plain.json")
    assert has_keys([result], "driver generations laps simulated_s baseline_s champion_s jump_m2 migrants")
    assert (result["driver"], result["generations"], result["migrants"]) == ("run-1", 1, 0)
    assert bred_with("plain.json") == ["foothills", "road", "balanced", "tuned", 192, 0, 1]
    fields = "format id name generation fingerprint mean_s best_s worst_s valid_share jump_m2 timed_with waypoints"
    assert has_keys([read("plain.json")], fields)


def test_the_options_of_train_and_resuming_with_them(evolap):
    options = "--car sports --style cautious --method classic --seed 3 --mutation 0.5 --waypoints 24 --workers 2"
    evolap(f"train {options} {SMALL}")
    result = evolap("train --car sports --resume --generations 2 --out resumed.json")
    assert (result["driver"], result["generations"]) == ("run-1", 2)
    assert bred_with("resumed.json") == ["foothills", "sports", "cautious", "classic", 4, 3, 0.5]
    assert len(read("resumed.json")["waypoints"]) == 24

    Path("pool").mkdir()
    child = evolap("train --car sports --from resumed.json --population 4 --seconds 0.1 --shared pool")
    assert child["driver"] == "run-2"
    assert child["generations"] >= 1
    (published,) = Path("pool").glob("foothills-sports-cautious-*-run-2.json")
    assert read(published)["style"] == "cautious"


def test_training_takes_a_minute_unless_told_otherwise(evolap, monkeypatch):
    clock_s = [time.monotonic()]

    def take_a_while(_training):
        clock_s[0] += 14

    monkeypatch.setattr(time, "monotonic", lambda: clock_s[0])
    before_each_generation(monkeypatch, take_a_while)
    monkeypatch.setattr(Training, "judging_s", 0.0)
    assert evolap("train --population 4")["generations"] == 4, "a fifth would end after 70 s"


@pytest.mark.parametrize(("ending", "status"), [(KeyboardInterrupt, 130), (WorkerLostError, 1)])
def test_a_run_that_is_cut_short_has_its_exit_status_and_is_saved(evolap, monkeypatch, ending, status):
    def end_after_two(training):
        if training.generation == 2:
            raise ending("cut short")

    before_each_generation(monkeypatch, end_after_two)
    result = evolap("train --population 4 --generations 5", status=status)
    if ending is KeyboardInterrupt:
        assert (result["generations"], result["baseline_s"], result["champion_s"]) == (2, None, None)
    assert [row["generation"] for row in evolap("history run-1")] == [1, 2]


def test_queue_and_its_defaults(evolap, scheduler):
    (row,) = evolap(f"queue {SMALL} --out bred --scheduler {scheduler}")
    assert has_keys([row], "track car style driver generations baseline_s champion_s jump_m2 note")
    assert bred_with("bred/foothills-road-balanced.json") == ["foothills", "road", "balanced", "tuned", 4, 0, 1]

    done, skipped = evolap(f"queue {SMALL} --resume --styles balanced stunt")
    assert (done["driver"], skipped["driver"]) == ("run-1", None)
    assert "jump" in skipped["note"]
    assert "jump" in evolap(f"queue {SMALL} --styles stunt", status=2)


def test_a_driver_is_listed_renamed_exported_deleted_and_imported(evolap):
    evolap("train --population 4 --generations 2")
    name = "Zoë " + "x" * 56
    assert evolap("drivers rename run-1", name).items() >= {"driver": "run-1", "name": name}.items()
    (row,) = evolap("drivers list --track foothills --car road")
    assert has_keys([row], f"{DRIVER_KEYS} outdated")
    assert (row["name"], row["origin"], row["outdated"]) == (name, "trained", False)
    assert evolap("drivers list --car sports") == []
    assert evolap("evaluate --laps 1 --driver", name) == evolap("evaluate --laps 1 --driver run-1")

    assert has_keys(evolap("history run-1 --out history.csv"), HISTORY_KEYS)
    header, *generations = csv.reader(Path("history.csv").read_text("utf-8-sig").splitlines())
    assert (header[:5], len(generations)) == (HISTORY_KEYS.split(), 2)

    assert evolap("drivers export run-1 --out kept.json").items() >= {"driver": "run-1", "out": "kept.json"}.items()
    assert evolap("drivers delete run-1")["driver"] == "run-1"
    assert evolap("drivers list") == []

    (imported,) = evolap("drivers import kept.json")
    assert has_keys([imported], f"{DRIVER_KEYS} new")
    assert (imported["origin"], imported["new"]) == ("imported", True)
    (again,) = evolap("drivers import missing.json kept.json", status=2)
    assert (again["id"], again["new"]) == (imported["id"], False)

    write("bare.json", {"waypoints": read("kept.json")["waypoints"]})
    (bare,) = evolap("drivers import bare.json --track foothills --car sports")
    assert (bare["track"], bare["car"]) == ("foothills", "sports")


def test_the_manuals_queue(evolap):
    rows = evolap(f"queue --tracks all --cars road,sports --styles all --seconds 30 {SMALL}")
    wanted = {(car, style) for car in ("road", "sports") for style in ("cautious", "balanced", "reckless")}
    assert {(row["car"], row["style"]) for row in rows if row["driver"]} == wanted


def test_a_cluster_trains_the_same_driver(evolap, scheduler):
    there = evolap(f"train --scheduler {scheduler} --population 800 {SMALL}")
    assert evolap(f"train {SMALL}")["champion_s"] == there["champion_s"]


def test_breed_writes_a_field_and_keeps_one_that_is_up_to_date(evolap, one_car, scheduler, monkeypatch):
    least = {"POPULATION": 4, "GENERATIONS": 1, "SHARED_GENERATIONS": 1, "SIDE_GENERATIONS": 1, "WET_GENERATIONS": 1}
    for name, value in least.items():
        monkeypatch.setattr(f"ai.runs.breeding.{name}", value)
    rows = evolap(f"breed --out assets/drivers --scheduler {scheduler}")
    assert has_keys(rows, "track car drivers baseline_s champion_s")
    path = Path("assets/drivers/foothills-road.json")
    assert len(read(path)["drivers"]) == rows[0]["drivers"] >= 3

    written = path.stat().st_mtime_ns
    assert evolap("breed --out assets/drivers --workers 1") == rows
    assert path.stat().st_mtime_ns == written


def test_school_writes_racecraft(evolap, one_car, scheduler):
    shutil.copyfile(CIRCUITS / "foothills.json", "circuits/foothills.json")  # the shipped drivers need their own road
    result = evolap("school --out assets/racecraft.json --rounds 1 --workers 1")
    assert has_keys([result], "races genes")
    assert read("assets/racecraft.json").items() >= {"seed": 0, "races": 2, "genes": result["genes"]}.items()
    assert evolap(f"school --out there.json --rounds 1 --seed 0 --scheduler {scheduler}") == result
