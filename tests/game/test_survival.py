"""What a player bred outlasts changes of physics, changes of scenery and other processes."""

import json

import pytest
from msgspec.structs import replace

from ai.library import Stable, course_fingerprint, course_fingerprints
from ai.parallel.workers import Workers
from ai.runs.judging import judge
from ai.search.method import Settings
from ai.trials import baseline
from assets.files import fingerprint, to_json, write_file
from game.race.field.stock import Stock, ladders_for
from game.race.laps.champion import champion_lap
from game.race.laps.lap import Lap
from game.race.laps.records import LAP, earlier_best_s, lap_folder, load_best, save_lap
from game.storage.database import database
from game.storage.drivers import baseline_driver
from game.storage.format_1 import released_fingerprint
from game.storage.stables import rivals_path, save_stable, stable_for
from game.storage.upkeep import tidy_data_folder
from game.training.run import Assignment, Run
from physics import world
from physics.course import Course
from physics.specs import CarModel
from tests.scenes import oval
from tracks.layout import Obstacle
from tracks.library import save_track
from tracks.track import Track

TYRES = Obstacle("tyres", 0.0, 9.0, 2.0, 2.0)


def stable_of(course):
    """Two rivals, of which the second aims beside the track."""
    sound = replace(baseline_driver(course), id="sound", fingerprint=course_fingerprint(course))
    lost = replace(sound, id="lost", waypoints=tuple((x + 300, *rest) for x, *rest in sound.waypoints))
    (sound,) = judge(course, [sound], Workers(0))
    return Stable(baseline_s=99.0, drivers=(replace(sound, id="lost", waypoints=lost.waypoints), sound))


@pytest.mark.parametrize("change", ["world", "car"])
def test_rivals_are_driven_again_after_a_change_of_physics_and_kept_if_they_get_round(small, road, monkeypatch, change):
    save_stable(Course(small, road), stable_of(Course(small, road)))
    if change == "world":
        monkeypatch.setattr(world, "VERSION", world.VERSION + 1)
    else:
        road = CarModel("road", replace(road.spec, aero=replace(road.spec.aero, drag_area_m2=0.9)))
    stable = stable_for(Course(small, road))
    (rival,) = stable.drivers
    assert (rival.id, rival.timed_with) == ("sound", course_fingerprint(Course(small, road)))
    assert stable.baseline_s == pytest.approx(rival.mean_s, rel=0.05)
    assert ladders_for(Course(small, road))["balanced"] == [rival]
    assert Stock(Course(small, road)).lap_s == pytest.approx(rival.mean_s, rel=0.05), "the rivals descend from it"
    assert len(json.loads(rivals_path(small.layout, "road").read_text())["drivers"]) == 2, "nobody is deleted"
    monkeypatch.setattr("game.storage.stables.judge", pytest.fail)
    assert stable_for(Course(small, road)) == stable


def test_rivals_and_records_go_with_the_road_and_not_with_an_obstacles_picture(road):
    track = oval(obstacles=(TYRES,))
    save_stable(Course(track, road), stable_of(Course(track, road)))
    save_lap(Course(track, road), Lap(30.0, champion_lap(Course(track, road)).points))
    repainted, moved = oval(obstacles=(replace(TYRES, kind="rock"),)), oval(obstacles=(replace(TYRES, x=1),))
    assert (
        stable_for(Course(repainted, road)) == stable_for(Course(track, road))
        and load_best(Course(repainted, road)).time_s == 30
    )
    assert stable_for(Course(moved, road)) is load_best(Course(moved, road)) is None


def test_the_next_best_lap_stands_in_for_a_damaged_earlier_record(road):
    track, edited = oval(), oval(obstacles=(TYRES,))
    for time_s in (30.0, 31.0):
        save_lap(Course(track, road), Lap(time_s, champion_lap(Course(track, road)).points))
    assert earlier_best_s(Course(edited, road)) == 30
    (lap_folder(Course(track, road)) / "00030000.json").write_text("{")
    assert earlier_best_s(Course(edited, road)) == 31
    assert (lap_folder(Course(track, road)) / "00030000.damaged-1.json").read_text() == "{"


def test_what_the_first_release_stored_for_a_track_with_obstacles_is_carried_over(road, home):
    layout = oval(obstacles=(TYRES,)).layout
    save_track("mine", layout)
    track, old_track = Track("mine", layout), released_fingerprint(layout)
    old = fingerprint(old_track, road.fingerprint, 1, 1)
    run = Run(Assignment(Course(track, road), Settings(population=8)), Workers(0))
    run.step()
    database().replace_fingerprints({course_fingerprint(Course(track, road)): old})
    rival = replace(database().driver("run-1"), timed_with=old, mean_s=20.0, valid_share=1.0)
    write_file(home / "rivals" / f"{old}.json", to_json(Stable(baseline_s=21.0, drivers=(rival,))))
    laps = home / "laps" / f"mine-road-{fingerprint(old_track, road.fingerprint, 1)}"
    write_file(laps / "00030000.json", LAP.encode(Lap(30.0, champion_lap(Course(oval(), road)).points)))
    write_file(home / "endurance" / f"{old}-easy.json", b"{}")

    tidy_data_folder()
    repainted = Track("mine", replace(layout, obstacles=(replace(TYRES, kind="rock"),)))
    (carried,) = stable_for(Course(repainted, road)).drivers
    assert (carried.waypoints, carried.timed_with) == (rival.waypoints, course_fingerprint(Course(repainted, road)))
    assert load_best(Course(repainted, road), physics=1).time_s == earlier_best_s(Course(repainted, road)) == 30
    assert (home / "endurance" / f"{course_fingerprints(Course(repainted, road))[-1]}-easy.json").exists()
    assert Run(Assignment(Course(repainted, road), Settings(), run.id), Workers(0)).step().generation == 2


def test_a_run_never_sets_back_the_work_of_another_process(small, road, short_trials):
    paused = Run(Assignment(Course(small, road), Settings(population=8)), Workers(0))
    paused.step()
    other = Run(Assignment(Course(small, road), Settings(), paused.id), Workers(0))
    for _ in range(3):
        other.step()
    champion = other.conclude().champion
    assert paused.save(paused.leader()) == champion
    assert paused.conclude().champion == champion == database().driver("run-1")
    assert len(database().checkpoint(paused.id).history) == 4


def test_a_baseline_is_found_once(road, monkeypatch):
    track = oval(6.5)
    found = baseline.find_baseline(Course(track, road))
    baseline.find_baseline.cache_clear()
    monkeypatch.setattr(baseline, "GenomeTrials", pytest.fail)
    kept = baseline.find_baseline(Course(track, road))
    assert kept.genome == found.genome and (kept.grip_share, kept.lap_s) == (found.grip_share, found.lap_s)
