"""A data folder of the first release, used through the commands."""

import pytest

from tests.released.setting import (
    CHANGES,
    DATA,
    apply_change,
    copy_data,
    forget_what_was_loaded,
    physics_is_as_released,
    read,
    signs_of_damage,
)

DRIVERS = {"run-1", "bred-583a5190"}
RIVALS = {driver["id"] for driver in read(DATA / "rivals" / "f2c3a06d06e9.json")["drivers"]}

after_each_change = pytest.mark.parametrize("change", CHANGES)


@pytest.fixture
def change():
    return "no change"


@pytest.fixture(autouse=True)
def released_data(home, change, monkeypatch, tmp_path):
    copy_data(home)
    apply_change(monkeypatch, change, tmp_path)
    forget_what_was_loaded()
    yield
    forget_what_was_loaded()
    assert not signs_of_damage(home)


def test_the_track_is_listed(evolap):
    (mine,) = (track for track in evolap("tracks") if track["id"] == "mine")
    assert (mine["name"], mine["length_m"]) == ("Mine", pytest.approx(342, abs=2))


@pytest.mark.parametrize("change", CHANGES)
def test_the_track_has_the_rivals_that_were_bred_for_it(evolap):
    results = evolap("race --headless --track mine --rivals 3 --laps 1")["results"]
    assert [row["laps"] for row in results] == [1, 1, 1]
    assert {row["driver"] for row in results} <= RIVALS | DRIVERS


@after_each_change
def test_the_edited_waypoints_drive(evolap, home):
    path = home / "tracks" / "waypoints" / "mine-road.json"
    assert evolap("evaluate --track mine --laps 1 --driver", path)["mean_s"] > 0


@after_each_change
def test_both_drivers_are_listed_timed_and_exported(evolap, change):
    rows = evolap("drivers list")
    assert {row["id"]: row["generation"] for row in rows} == {"run-1": 3, "bred-583a5190": 5}
    for row in rows:
        assert (row["track"], row["car"], row["origin"]) == ("mine", "road", "trained")
        assert row["outdated"] == (change != "no change" or not physics_is_as_released())
        assert row["mean_s"] > 0
        assert evolap(f"evaluate --track mine --laps 1 --driver {row['id']}")["mean_s"] > 0
    evolap("drivers export run-1 --out run.json")
    assert read("run.json")["waypoints"][0] == [61.72, 2.25, 13.12, 12.56, 16.95]


@after_each_change
def test_the_run_has_its_history(evolap):
    history = [(row["generation"], round(row["best_s"], 2), round(row["mean_s"], 2)) for row in evolap("history run-1")]
    assert history == [(1, 16.98, 17.52), (2, 16.97, 17.46), (3, 16.81, 17.29)]


def test_the_stopped_run_resumes(evolap):
    before = evolap("history run-1")
    result = evolap("train --track mine --resume --generations 4")
    assert (result["driver"], result["generations"]) == ("run-1", 4)
    assert result["champion_s"] < result["baseline_s"]
    assert evolap("history run-1")[:3] == before


def test_a_run_starts_from_the_record_lap(evolap):
    result = evolap("train --track mine --from best-lap --population 4 --generations 1")
    assert (result["driver"], result["generations"]) == ("run-2", 1)


def test_the_arena_population_goes_on_evolving(evolap):
    released = read(DATA / "arena" / "hunters.json")
    evolap("arena --game hunters --out before.json")
    assert [brain["genes"] for brain in read("before.json")["brains"]] == [b["genes"] for b in released["brains"]]
    assert evolap("arena --headless --keep --seconds 11")["generation"] >= 15
    evolap("arena --game hunters --out after.json")
    assert read("after.json")["history"][:-1] == released["history"]
