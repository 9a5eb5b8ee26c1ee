"""What the commands that list, time, race and draw do: their JSON keys, options and defaults."""

import math
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from assets.folders import ROOT
from game.cli import main
from tests.released.player import WINDOW_SIZE, closing_on_sight_of
from tests.released.setting import EXAMPLES, has_keys, read, ring, write

TRACKS = {"foothills", "canyon", "dirt", "grandprix", "harbour", "quarry", "rallycross", "speedway"}
CARS = {"road", "muscle", "sports"}


def test_tracks(evolap):
    rows = evolap("tracks")
    assert has_keys(rows, "id name length_m corners")
    assert {row["id"] for row in rows} >= TRACKS


def test_cars(evolap):
    rows = evolap("cars")
    assert has_keys(rows, "id name zero_to_60_s top_speed_mph braking_60_0_m skidpad_g envelope")
    assert has_keys(rows[0]["envelope"], "speed_ms accel_ms2 brake_ms2 lateral_ms2")
    assert rows[0]["envelope"][0]["speed_ms"] == 0
    assert {row["id"] for row in rows} >= CARS
    assert evolap("cars --car sports") == [row for row in rows if row["id"] == "sports"]


def test_a_copy_of_a_released_car_file_drives(evolap):
    (car,) = evolap("cars --car", EXAMPLES / "road.json")
    assert car["name"] == "Road"
    assert 0 < car["zero_to_60_s"] < 30


def test_without_json_there_is_a_table(capsys):
    assert main(["tracks"]) == 0
    assert {line.split()[0] for line in capsys.readouterr().out.splitlines()} >= TRACKS


def test_the_ways_in():
    ended = subprocess.run([sys.executable, ROOT / "main.py", "fly"], capture_output=True, check=False)
    assert (ended.returncode, ended.stdout, len(ended.stderr.splitlines())) == (2, b"", 1)
    assert (
        tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]["evolap"] == "game.cli:main"
    )


def test_with_no_command_the_game_opens(home):
    write(home / "settings.json", {"window": WINDOW_SIZE})
    with closing_on_sight_of("Lab", "Quit"):
        assert main([]) == 0


def test_import_and_its_options(evolap):
    Path("Ring.csv").write_text("\n".join(f"{x},{y},5,5" for x, y in ring(60)), "utf-8")
    plain = evolap("import Ring.csv")
    assert has_keys([plain], "id name length_m notes file")
    assert (plain["id"], plain["length_m"]) == ("ring", pytest.approx(math.tau * 60, rel=0.02))
    assert isinstance(plain["notes"], list)

    changed = evolap("import Ring.csv --id other --scale 2 --width 14 --reverse")
    assert (changed["id"], changed["length_m"]) == ("other", pytest.approx(2 * plain["length_m"], rel=0.02))
    assert {point["width_m"] for point in read(changed["file"])["points"] if "width_m" in point} == {14}
    assert (runs_anticlockwise(plain["file"]), runs_anticlockwise(changed["file"])) == (True, False)
    assert {row["id"] for row in evolap("tracks")} >= {"ring", "other"}


def runs_anticlockwise(path):
    first, second, third = (complex(point["x"], point["y"]) for point in read(path)["points"][:3])
    return ((third - second) / (second - first)).imag > 0


def test_import_picks_a_line_by_name_or_number(evolap):
    def line(name, radius_m):
        degrees = [[x / 111_200, y / 111_200] for x, y in ring(radius_m)]
        geometry = {"type": "LineString", "coordinates": [*degrees, degrees[0]]}
        return {"type": "Feature", "properties": {"name": name}, "geometry": geometry}

    write("map.geojson", {"type": "FeatureCollection", "features": [line("Long", 120), line("Short", 60)]})
    assert evolap("import map.geojson --pick Short")["length_m"] == pytest.approx(math.tau * 60, rel=0.02)
    assert evolap("import map.geojson --pick 1")["length_m"] == pytest.approx(math.tau * 120, rel=0.02)


def test_evaluate_and_its_defaults(evolap):
    result = evolap("evaluate")
    assert has_keys([result], "laps mean_s best_s worst_s barrier_hits")
    assert len(result["laps"]) == 10
    assert result["best_s"] <= result["mean_s"] <= result["worst_s"]
    assert (
        evolap("evaluate --track foothills --car road --driver balanced --seed 0 --laps 2")["laps"]
        == result["laps"][:2]
    )
    assert evolap("evaluate --seed 1 --laps 2")["laps"] != result["laps"][:2]


def test_a_driver_file_needs_only_waypoints_and_an_unfinished_lap_is_null(evolap):
    write("lost.json", {"waypoints": [[0, 900, 5, 5, 20]] * 3})
    result = evolap("evaluate --driver lost.json --laps 2")
    assert (result["laps"], result["mean_s"]) == ([None, None], None)


def test_a_headless_race_and_its_defaults(evolap, one_oval):
    results = evolap("race --headless")["results"]
    assert has_keys(results, "position name driver grid laps time_s best_s resets hard_contacts")
    assert [row["position"] for row in results] == sorted(row["grid"] for row in results) == list(range(1, 12))
    assert results[0]["laps"] == 3

    short = "race --headless --rivals 2 --laps 1"
    champions = evolap(short)
    assert champions == evolap(f"{short} --track foothills --car road --difficulty champion --seed 0")
    assert champions["results"][0]["time_s"] < evolap(f"{short} --difficulty 1")["results"][0]["time_s"]


def test_shipped_drivers_are_listed_and_exported(evolap):
    assert evolap("drivers list") == []
    rows = evolap("drivers list --shipped --track dirt --car muscle")
    assert {(row["track"], row["car"], row["origin"]) for row in rows} == {("dirt", "muscle", "shipped")}
    assert {row["style"] for row in rows} >= {"cautious", "balanced", "reckless", "stunt"}
    exported = evolap("drivers export stunt --track dirt --car muscle --out stunt.json")
    assert exported["driver"] in {row["id"] for row in rows if row["style"] == "stunt"}


def test_the_arena_and_its_defaults(evolap):
    def population(options):
        result = evolap(f"arena --headless --seconds 2 --out played.json {options}")
        assert has_keys([result], "scores game generation")
        assert (result["game"], len(result["scores"])) == (read("played.json")["game"], 1)
        return read("played.json")

    plain = population("")
    assert has_keys([plain], "format game brains")
    assert has_keys(plain["brains"], "generation family genes")
    assert (plain["game"], len(plain["brains"])) == ("hunters", 20)
    assert population("--game hunters --seed 0 --player chaser --enemies 20 --selection survival --car road") == plain
    assert population("--seed 1 --player lapper --selection fitness --car sports") != plain
    other = population("--game scavengers --enemies 4 --player sentry")
    assert (other["game"], len(other["brains"])) == ("scavengers", 4)
    assert population("--from played.json --enemies 4 --seed 9 --frozen")["brains"] == other["brains"]


def test_the_arena_plays_ten_minutes_unless_told_otherwise(capsys):
    with pytest.raises(SystemExit):
        main(["arena", "--help"])
    assert "default: 600" in " ".join(capsys.readouterr().out.split())


def test_the_kept_population_is_imported_shared_and_reset(evolap, home):
    def kept():
        assert evolap("arena --game scavengers --out kept.json")["game"] == "scavengers"
        return read("kept.json")["brains"]

    evolap("arena --headless --game scavengers --seconds 1 --enemies 4 --out given.json")
    assert evolap("arena --import given.json")["game"] == "scavengers"
    assert kept() == read("given.json")["brains"]
    Path("pool").mkdir()
    evolap("arena --headless --game scavengers --seconds 11 --enemies 4 --keep --shared pool")
    (published,) = Path("pool").glob("*.json")
    assert kept() == read(published)["brains"]
    assert evolap("arena --reset --game scavengers")["game"] == "scavengers"
    assert kept() != read(published)["brains"]
    assert list((home / "exports").glob("*.json"))


def test_a_race_takes_a_grid_order_and_gives_each_cars_genome_and_laps(evolap):
    command = "race --headless --track speedway --car road --laps 2 --rivals 4 --difficulty beginner"
    results = evolap(f"{command} --grid qualifying")["results"]
    assert len({row["genome"] for row in results}) == 4
    assert all(sum(row["laps_s"]) == pytest.approx(row["time_s"], abs=0.01) for row in results)
    by_grid = [row["driver"] for row in sorted(results, key=lambda row: row["grid"])]
    laps_s = [evolap(f"evaluate --track speedway --car road --laps 1 --driver {each}")["mean_s"] for each in by_grid]
    assert laps_s == sorted(laps_s)
    evolved = evolap(f"{command} --grid qualifying --evolve")["results"]
    assert {row["genome"] for row in evolved} == {row["genome"] for row in results}
    assert sum(row["time_s"] for row in evolved) < sum(row["time_s"] for row in results)
