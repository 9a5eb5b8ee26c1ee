"""Who is on the grid, in which car and on whose waypoints, without a window."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from ai.library import MAX_NAME, Driver, course_fingerprint, shipped_stable
from ai.racecraft.pilots import Pilots, Racer
from ai.trials.baseline import centre_line_genome
from ai.waypoints.genome import SPEED, at_pace
from ai.waypoints.stored import as_rows
from assets.files import InputError, to_json
from assets.folders import CARS
from game.cli import main
from game.race.events import Finished, LapDone, Reset, ResetCar, Touched
from game.race.field.guests import chosen_guests
from game.race.field.stock import ladders_for
from game.race.modes.championship import Championship
from game.race.race import Race
from game.race.setup import RaceSetup
from game.storage.cars import add_car
from game.storage.database import database
from game.storage.drivers import baseline_driver
from game.storage.names import distinct, name_of
from game.storage.profiles import load_profiles, record_race, repaint
from physics.course import Course
from physics.specs import car_ids, load_car
from physics.state import Controls
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tests.scenes import modified, race_of
from tracks.layout import Layout, Point
from tracks.track import Track, load_track


@pytest.fixture(scope="module")
def sports():
    return load_car("sports")


@pytest.fixture(scope="module")
def foothills():
    return load_track("foothills")


def keep_driver(course, driver_id="run-1", **fields):
    """Put a driver in the library that the pair counts as bred for it."""
    bred = {"fingerprint": course_fingerprint(course), "generation": 7}
    driver = replace(baseline_driver(course), id=driver_id, **(bred | fields))
    database().add_driver(driver)
    return driver


def test_a_step_reports_each_lap_finish_reset_and_touch_once(small, road):
    race = race_of(small, road, 2, laps=2)
    events = list(race.run(until_s=1))
    race.request(ResetCar(1))
    race.world.place(1, race.cars[0].x + 3.5, race.cars[0].y, race.cars[0].angle)
    events += race.run()
    assert [event for event in events if isinstance(event, Reset)] == [Reset(1)]
    assert any(isinstance(event, Touched) and {event.car, event.other} == {0, 1} for event in events)
    for score in race.scores:
        own = [event for event in events if isinstance(event, LapDone | Finished) and event.car == score.index]
        assert own == [*(LapDone(score.index, *lap) for lap in score.laps), Finished(score.index)]
    assert race.winner is race.standings()[0]


def test_each_controller_is_asked_once_a_step_and_a_later_one_can_overrule_an_earlier(small, road):
    class Flooring:
        def __init__(self, index):
            self.index, self.asked = index, 0

        def drive(self):
            self.asked += 1
            race.world.control(self.index, Controls(throttle=1))

    race = race_of(small, road, 0, players=2)
    controllers = [Flooring(0), Flooring(1)]
    for controller in controllers:
        race.join(controller)
    race.join(SimpleNamespace(drive=lambda: race.world.control(0, Controls())))
    for _ in range(481):
        race.step()
    assert [controller.asked for controller in controllers] == [481, 481]
    assert race.cars[0].speed_ms < 0.1 < 1 < race.cars[1].speed_ms


def test_a_fast_car_laps_a_slow_one_without_touching_it(small, sports):
    slow = modified(engine={"torque_curve": ((900.0, 40.0), (3000.0, 40.0))}, chassis={"length_m": 5.2, "width_m": 2.2})
    race = race_of(small, sports, 2, "champion", laps=9, cars=(slow, sports))
    events = list(race.run(until_s=60))
    slow_m, fast_m = race.cars["lap"]["distance_m"]
    assert fast_m > slow_m + small.length_m + 20
    assert not any(isinstance(event, Touched | Reset) for event in events)


def test_a_pilot_leaves_more_room_behind_a_car_that_is_longer_or_stops_sooner(road):
    def gap_kept_behind(leader):
        """Behind a slower leader, with no room to pass."""
        world = World(lane, [follower, leader], 2, traffic=True)
        pilots = Pilots(world, [Racer(genome), Racer(at_pace(genome, 0.5))], laps=1)
        for i in (0, 1):
            world.start(i, 10 + 25 * i, speed_ms=10)
        gaps_m = []
        for _ in range(20 * STEPS_PER_SECOND):
            pilots.drive()
            world.step()
            gaps_m.append(np.ptp(world.cars["lap"]["distance_m"]))
        return np.median(gaps_m[len(gaps_m) // 2 :])

    ring = 100 * np.exp(2j * np.pi * np.arange(12) / 12)
    lane = Track("lane", Layout(name="Lane", points=tuple(Point(z.real, z.imag, 4, 0.5, 0.5) for z in ring.tolist())))
    weak = {"force_n": 6000.0}
    follower = modified(brakes=weak)
    genome = centre_line_genome(Course(lane, follower), 0.7)
    same_m, longer_m, sharper_m = map(
        gap_kept_behind, (follower, modified(brakes=weak, chassis={"length_m": 5.2}), road)
    )
    assert longer_m - same_m == pytest.approx((5.2 - road.spec.chassis.length_m) / 2, abs=0.1)
    assert sharper_m > same_m + 3


def test_a_full_grid_has_no_name_or_livery_twice(small, road):
    twins = [replace(baseline_driver(Course(small, road)), id=f"run-{n}", name="Finch") for n in (1, 13, 25)]
    for players, guests in ((0, ()), (4, ()), (1, twins), (0, twins * 4), (4, twins * 4)):
        grid = RaceSetup(small, road, rivals=12, players=players, guests=tuple(guests)).plan().entrants
        assert len(grid) == len({each.name for each in grid}) == len({each.livery for each in grid}) == 12
        assert sum(each.is_player for each in grid) == players


def test_guests_draw_lots_with_the_rivals_and_keep_their_names_and_liveries(small, road):
    twins = tuple(replace(baseline_driver(Course(small, road)), id=f"run-{n}", name="Twin") for n in (1, 13, 25))
    grids = [
        RaceSetup(small, road, rivals=4, guests=twins, seed=draw, order="lot").plan().entrants for draw in range(8)
    ]
    assert len({grid[0].name for grid in grids}) > 2
    assert len({(each.driver_id, each.name, each.livery) for grid in grids for each in grid if each.is_guest}) == 3


@given(st.lists(st.sampled_from(["A", "A 2", "You", "x" * MAX_NAME]), max_size=12))
def test_names_are_made_distinct_and_the_first_of_each_is_kept(names):
    result = distinct(names, ["You"])
    assert len({*result, "You"}) == len(names) + 1
    assert all(len(name) <= MAX_NAME for name in result)
    assert result[:1] == names[:1] or names[0] == "You"


def test_every_run_is_suggested_a_name_of_its_own():
    def unnamed(driver_id, name=""):
        return name_of(Driver(id=driver_id, name=name, track="dirt", car="road", waypoints=()))

    names = [unnamed(f"run-{number}") for number in range(1, 200)]
    assert len(set(names)) == len(names)
    assert not any("run" in name.lower() for name in names)
    assert unnamed("imported-0123abcd", "dirt-road-run-1").isalpha()
    assert (unnamed("run-1", "Ayrton"), unnamed("dirt-road-reckless-2")) == ("Ayrton", "Reckless 2")


def test_a_record_adds_up_and_outlasts_a_new_livery():
    before = load_profiles()["run-1"].livery
    record_race({"run-1", "run-2"}, "run-1")
    record_race({"run-1"}, "")
    repaint("run-1")
    profiles = load_profiles()
    assert [(profiles[name].starts, profiles[name].wins) for name in ("run-1", "run-2")] == [(2, 1), (1, 0)]
    assert profiles["run-1"].livery != before


def test_my_drivers_race_unasked_only_where_nothing_is_shipped(small, foothills, road):
    mine = keep_driver(Course(small, road))
    keep_driver(Course(small, road), "run-2", fingerprint="of another layout")
    keep_driver(Course(small, road), "run-3", timed_with=mine.fingerprint, valid_share=0.1)
    at_home = replace(shipped_stable("foothills", "road").drivers[0], id="run-4")
    database().add_driver(at_home)
    assert chosen_guests({}, [small], [road]) == [mine]
    assert chosen_guests({"run-1": False}, [small], [road]) == []
    assert chosen_guests({}, [foothills], [road]) == []
    ticks = {"run-4": True, "dirt-muscle-reckless-2": True, "deleted": True}
    assert [guest.id for guest in chosen_guests(ticks, [foothills], [road])] == ["run-4", "dirt-muscle-reckless-2"]
    assert ladders_for(Course(small, road))["balanced"] == [mine], "the rivals descend from it"


def test_away_from_home_a_driver_borrows_a_line_until_it_is_bred_there(small, foothills, road):
    guest = keep_driver(Course(small, road), name="Ayrton", generation=10)
    (entrant,) = race_of(foothills, road, 1, guests=(guest,)).plan.entrants
    lender = next(each for each in shipped_stable("foothills", "road").ladder("balanced") if each.generation <= 10)
    assert (entrant.name, entrant.line, as_rows(entrant.racer.genome.waypoints)) == (
        "Ayrton",
        "borrowed",
        lender.waypoints,
    )

    namesake = replace(shipped_stable("foothills", "road").drivers[0], id="run-2", name="Ayrton")
    database().add_driver(namesake)
    (entrant,) = race_of(foothills, road, 1, guests=(guest,)).plan.entrants
    assert (entrant.driver_id, entrant.line, entrant.racer.genome) == ("run-1", "own", namesake.genome)


@pytest.mark.parametrize(
    ("guest_id", "other_id"),
    [("", "run-2"), ("imported-0123abcd", "run-2"), ("run-1", "imported-0123abcd"), ("imported-1", "imported-2")],
)
def test_a_name_alone_never_makes_two_drivers_one(small, foothills, road, guest_id, other_id):
    guest = replace(baseline_driver(Course(small, road)), id=guest_id, name="Ayrton")
    database().add_driver(replace(shipped_stable("foothills", "road").drivers[0], id=other_id, name="Ayrton"))
    (entrant,) = race_of(foothills, road, 1, guests=(guest,)).plan.entrants
    assert entrant.line == "borrowed"


def test_a_friends_file_sits_out_a_track_for_which_the_host_has_a_namesake(evolap, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    database().add_driver(replace(shipped_stable("speedway", "road").drivers[0], id="run-1", name="Ayrton"))
    friends = replace(shipped_stable("clover", "road").drivers[0], id="run-1", name="Ayrton")
    (tmp_path / "friend.json").write_bytes(to_json(friends))
    result = evolap("tournament --drivers friend.json,baseline --tracks speedway --laps 1")
    assert [(row["driver"], row["races"]) for row in result["standings"]] == [("baseline", 1), ("Ayrton", 0)]
    assert result["problems"] == ["Ayrton sits out speedway: it was bred for clover"]


def test_in_a_slower_car_a_driver_keeps_its_waypoints_at_speeds_that_get_round(road):
    champion = shipped_stable("speedway", "sports").drivers[0]
    (entrant,) = race_of(load_track("speedway"), road, 1, guests=(champion,)).plan.entrants
    assert entrant.line == "eased"
    assert entrant.racer.genome.waypoints[:, :SPEED] == pytest.approx(champion.genome.waypoints[:, :SPEED])
    assert (entrant.racer.genome.waypoints[:, SPEED] < champion.genome.waypoints[:, SPEED]).all()


def test_a_whole_mixed_championship_runs_headless_and_survives_a_rename_and_a_deletion(circuits, road, sports):
    guest = keep_driver(Course(load_track("foothills"), road))
    cup = Championship(
        name="Cup", tracks=("foothills", "wide"), car="road", laps=1, difficulty="hard", damage=False, seed=1
    )
    cup = cup.entering([guest], [road, sports])
    for change in (lambda: database().rename("run-1", "Other"), lambda: database().delete("run-1")):
        change()
        race = Race(cup.next_race().plan())
        race.pilots.pilots["driving"] = True
        assert sum(isinstance(event, Finished) for event in race.run()) == 12
        cup = cup.after(race)
    rows = cup.standings()
    assert cup.over and len(rows) == 12 and all(all(row.places) for row in rows)
    assert [row.driver.name for row in rows if row.driver.is_guest] == ["Comet"]
    first, second = ({(placing.name, placing.car, placing.livery) for placing in order} for order in cup.results)
    assert first == second
    assert {car for _, car, _ in first} == {"road", "sports"}


def test_twelve_driver_files_race_and_the_faster_come_through_from_the_back(evolap, on_oval, small, road, tmp_path):
    baseline = baseline_driver(Course(small, road))
    for n in range(12):
        waypoints = as_rows(at_pace(baseline.genome, 0.56 + 0.04 * n).waypoints)
        (tmp_path / f"d{n}.json").write_bytes(to_json(Driver(waypoints=waypoints)))
    files = [f"d{n}.json" for n in range(12)]
    results = evolap(f"race --headless {on_oval} --laps 4 --drivers {','.join(files)}")["results"]
    by_grid = sorted(results, key=lambda row: row["grid"])
    assert [(row["name"], row["driver"], row["car"]) for row in by_grid] == [(f[:-5], f, "road") for f in files]
    places = [row["position"] for row in by_grid]
    assert all(row["time_s"] for row in results)
    assert np.mean(places[6:]) < np.mean(places[:6])


def test_cars_are_dealt_to_the_grid_in_turn(evolap, on_oval):
    line = "race --headless --track oval.json --laps 1 --drivers baseline,baseline --rivals 3 --cars sports,road"
    results = evolap(line)["results"]
    by_grid = sorted(results, key=lambda row: row["grid"])
    assert [row["car"] for row in by_grid] == ["sports", "road", "sports", "road", "sports"]
    assert [row["name"] for row in by_grid[:2]] == ["Baseline", "Baseline 2"]
    assert [row["class_position"] for row in results if row["car"] == "road"] == [1, 2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--headless --drivers balanced --rivals 12", "room for 12"),
        ("--drivers " + ",".join(["balanced"] * 12), "room for 11 beside the player"),
        ("--headless --drivers nobody", "unknown driver 'nobody'"),
        ("--headless --drivers ,", "at least one name"),
        ("--headless --cars road,tank", "unknown car 'tank'"),
    ],
)
def test_a_field_that_cannot_race_is_refused_with_its_cause(evolap, options, cause):
    assert cause in evolap(f"race {options}", status=2)


def test_a_car_in_the_data_folder_is_a_car_like_any_other(home, evolap, on_oval, capsys):
    spec = json.loads((CARS / "road.json").read_text("utf-8"))
    (home / "cars").mkdir(parents=True)
    (home / "cars" / "Van.JSON").write_text(json.dumps(spec | {"name": "Van"}), "utf-8-sig")
    (home / "cars" / "road.json").write_text(json.dumps(spec | {"name": "Copy"}))
    (home / "cars" / "broken.json").write_text("{")
    assert car_ids() == ["road", "muscle", "sports", "rally", "formula", "truck", "my-road", "van"]
    assert [load_car(name).name for name in ("road", "my-road", "VAN")] == ["Road", "Copy", "Van"]
    assert main(["cars"]) == 0
    out, err = capsys.readouterr()
    assert "Van" in out and "broken.json" in err
    (row,) = evolap("race --headless --track oval.json --laps 1 --rivals 1 --car van")["results"]
    assert row["car"] == "van" and row["time_s"]
    assert "broken.json" in evolap("cars --car broken", status=2)


def test_a_car_that_is_brought_in_never_replaces_another(home, tmp_path, road):
    def brought(spec):
        (tmp_path / "road.json").write_bytes(to_json(spec))
        return add_car(tmp_path / "road.json").id

    first, second = (replace(road.spec, name=name) for name in ("First", "Second"))
    assert [brought(spec) for spec in (road.spec, first, second, first)] == ["road", "road-2", "road-3", "road-2"]
    with pytest.raises(InputError, match="mass_kg"):
        brought(replace(first, chassis=replace(first.chassis, mass_kg=1.0)))
    assert len(list((home / "cars").iterdir())) == 2
