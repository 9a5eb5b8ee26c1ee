"""The data folder that commit 5eec7ab wrote, used through the commands."""

import csv
from pathlib import Path

import pytest

from tests.released.folder_5eec7ab import DATA, copied_data
from tests.released.setting import CHANGES, read

REPLAY = "20270101-080612-2289"
DRIVERS = {
    "run-1": ("Comet", "paddock", "road", 15),
    "run-2": ("Ayrton", "clover", "rally", 5),
    "bred-43527b7c": ("Quartz", "paddock", "kestrel", 63),
}
"""Each driver's racing name, track, car and generation."""
CLOVER_RALLY_FINGERPRINT = "bade749fd1b7"
RECORD_LAPS = {
    ("clover", "rally"): "clover-rally-970e92fb6a19/00037857.json",
    ("clover", "road"): "clover-road-9e2d19f35e1e/00036448.json",
    ("crossover", "road"): "crossover-road-8a19b2f05285/00044253.json",
    ("paddock", "kestrel"): "paddock-kestrel-87ca31396452/00023701.json",
}
SECOND_BEST_LAP = "paddock-kestrel-87ca31396452/00023702.json"

after_each_change = pytest.mark.parametrize("change", CHANGES)


@pytest.fixture
def change():
    return "no change"


@pytest.fixture(autouse=True)
def released_data(home, change, monkeypatch, tmp_path):
    with copied_data(home, change, monkeypatch, tmp_path):
        yield


def csv_rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def assert_record_is(lap_file, evolap, track, car):
    evolap(f"telemetry record --track {track} --car {car} --out {track}-{car}.csv")
    rows = csv_rows(f"{track}-{car}.csv")
    stored_x_m = [point[1] for point in read(DATA / "laps" / lap_file)["points"]]
    assert [float(row["x_m"]) for row in rows] == pytest.approx(stored_x_m, abs=0.002)
    assert {row["driver"] for row in rows} == {"Robin"}


def test_the_track_and_the_car_are_listed(evolap):
    (paddock,) = (track for track in evolap("tracks") if track["id"] == "paddock")
    assert paddock["length_m"] == pytest.approx(513, abs=2)
    (kestrel,) = evolap("cars --car kestrel")
    assert kestrel["name"] == "Kestrel"
    assert 0 < kestrel["zero_to_60_s"] < 10


@after_each_change
def test_the_track_and_the_car_have_the_rivals_that_were_bred_for_them(evolap):
    stored = read(DATA / "rivals" / "e937d5100dd3.json")
    bred = {driver["id"] for driver in stored["drivers"] + stored["forebears"]}
    results = evolap("race --headless --track paddock --car kestrel --rivals 3 --laps 1")["results"]
    assert [row["laps"] for row in results] == [1, 1, 1]
    assert {row["driver"] for row in results} <= bred


@after_each_change
def test_the_three_drivers_are_listed_with_their_results(evolap, change):
    rows = {row["id"]: row for row in evolap("drivers list")}
    assert {key: (row["races_as"], row["track"], row["car"], row["generation"]) for key, row in rows.items()} == DRIVERS
    assert all(row["mean_s"] > 0 for row in rows.values())
    assert (rows["run-2"]["starts"], rows["run-2"]["wins"]) == (2, 2)
    assert rows["run-1"]["outdated"] or change == "no change"


def test_a_driver_is_outdated_only_if_the_shipped_rivals_have_been_bred_again(evolap):
    evolap("drivers export cautious --track clover --car rally --out shipped.json")
    was_bred_again = read("shipped.json")["fingerprint"] != CLOVER_RALLY_FINGERPRINT
    (ayrton,) = evolap("drivers list --track clover --car rally")
    assert ayrton["outdated"] == was_bred_again


@after_each_change
@pytest.mark.parametrize("driver", DRIVERS)
def test_a_driver_races(evolap, driver):
    name, track, car, _ = DRIVERS[driver]
    (row,) = evolap(f"race --headless --track {track} --car {car} --laps 1 --drivers {driver}")["results"]
    assert (row["name"], row["driver"], row["laps"]) == (name, driver, 1)


def test_a_driver_is_exported_by_name_with_its_genes(evolap):
    (entered,) = read(DATA / "championships" / "20270101-080617-3f04.json")["guests"]
    evolap("drivers export Ayrton --track clover --car rally --out ayrton.json")
    exported = read("ayrton.json")
    assert (exported["waypoints"], exported["technique"]) == (entered["waypoints"], entered["technique"])


def test_the_bot_races(evolap):
    (row,) = evolap("race --headless --track paddock --car kestrel --laps 1 --drivers mybot.py")["results"]
    assert (row["name"], row["laps"], row["retired"]) == ("mybot", 1, None)


@after_each_change
def test_both_runs_have_their_histories(evolap):
    classic, tuned = evolap("history run-1"), evolap("history run-2")
    assert [row["generation"] for row in classic] == list(range(1, 16))
    assert [round(row["mean_s"], 2) for row in classic[:3]] == [31.41, 30.72, 29.94]
    assert [round(row["best_s"], 2) for row in tuned] == [33.88, 33.93, 33.9, 33.87, 33.97]


@pytest.mark.parametrize("run", ["run-1", "run-2"])
def test_a_run_resumes(evolap, run):
    _, track, car, generation = DRIVERS[run]
    before = evolap(f"history {run}")
    result = evolap(f"train --track {track} --car {car} --resume --generations {generation + 1}")
    assert (result["driver"], result["generations"]) == (run, generation + 1)
    assert result["champion_s"] > 0
    assert evolap(f"history {run}")[:-1] == before


def test_each_record_lap_gives_telemetry(evolap):
    for (track, car), lap_file in RECORD_LAPS.items():
        assert_record_is(lap_file, evolap, track, car)


def test_the_second_best_lap_stands_in_for_a_lost_record(evolap, home):
    (home / "laps" / RECORD_LAPS["paddock", "kestrel"]).unlink()
    assert_record_is(SECOND_BEST_LAP, evolap, "paddock", "kestrel")


@after_each_change
def test_the_replay_gives_telemetry(evolap):
    evolap(f"telemetry {REPLAY} --out race.csv")
    rows = csv_rows("race.csv")
    assert {row["driver"] for row in rows} == {"Robin", "Ayrton", "Finch", "mybot"}
    own = [row for row in rows if row["driver"] == "Robin"]
    assert float(own[-1]["time_s"]) == pytest.approx(37.86, abs=0.1)
    assert max(float(row["throttle_share"]) for row in own) == 1


def test_the_replay_is_filmed(evolap):
    assert evolap(f"film {REPLAY} --start 10 --seconds 0.2 --out race.gif")["frames"] > 1
    assert Path("race.gif").read_bytes().startswith(b"GIF89a")


@after_each_change
@pytest.mark.parametrize("game", ["hunters", "scavengers"])
def test_an_arena_population_goes_on_evolving(evolap, game):
    released = read(DATA / "arena" / f"{game}.json")
    evolap(f"arena --game {game} --out before.json")
    assert [brain["genes"] for brain in read("before.json")["brains"]] == [b["genes"] for b in released["brains"]]
    assert evolap(f"arena --headless --game {game} --keep --seconds 11")["generation"] >= 16
    evolap(f"arena --game {game} --out after.json")
    assert read("after.json")["history"][:-1] == released["history"]
