"""Medals, points and the coach."""

import numpy as np
from msgspec.structs import replace
from pytest import approx

from ai.library import shipped_stable
from ai.trials.line import LinePoint
from ai.trials.trial import PERFECT_LAP, run_trials
from game.race.laps.champion import champion_lap, earned, medals
from game.race.laps.coach import braking_zones, corner_losses
from game.race.laps.lap import Lap
from game.race.modes.championship import Championship
from game.race.points import Placing
from physics.course import Course
from tracks.track import load_track

CUP = Championship(name="Cup", tracks=("a", "b"), car="road", laps=1, difficulty="easy", damage=True, seed=1)


def test_medals_are_the_champions_a_middling_drivers_and_the_baselines_times(road):
    track, stable = load_track("foothills"), shipped_stable("foothills", "road")
    platinum, gold, silver, bronze = offered = medals(Course(track, road))
    (perfect,) = run_trials(Course(track, road).swept, [stable.perfect.genome], [0], PERFECT_LAP)
    assert platinum.time_s == approx(perfect.times[0], abs=0.002) and platinum.time_s < 0.98 * gold.time_s
    assert gold.time_s == stable.ladder("balanced")[0].mean_s < silver.time_s < bronze.time_s == stable.baseline_s
    times = (gold.time_s, gold.time_s + 0.01, bronze.time_s, bronze.time_s + 0.01, None)
    assert [earned(offered, time_s) for time_s in times] == [gold, silver, bronze, None, None]
    ghost = champion_lap(Course(track, road))
    assert ghost.time_at(track.length_m) == approx(gold.time_s, abs=0.06)


def test_stabs_of_the_brake_are_one_braking_zone_and_a_lift_is_none():
    points = np.zeros(400, LinePoint.dtype)
    points["time_s"] = np.arange(400) / 20
    points["speed_ms"] = np.interp(points["time_s"], [0, 2, 3, 3.4, 4.4, 10, 14, 20], [30, 30, 22, 22, 14, 30, 26, 30])
    for turned in (0, 60):  # then it starts before the line
        (zone,) = braking_zones(Lap(20, points))
        assert (points["time_s"][zone[[0, -1]]] + turned / 20) % 20 == approx([2, 4.4], abs=0.15)
        points["speed_ms"] = np.roll(points["speed_ms"], -60)


def test_a_tie_on_points_goes_to_the_better_results():
    a, b, *rest = (Placing(name, livery) for livery, name in enumerate("ABCDEFGHIJKL"))
    results = ((a, b, *rest), (*rest[:4], b, *rest[4:7], a, *rest[7:]))
    rows = {row.driver.name: (place, row.points) for place, row in enumerate(replace(CUP, results=results).standings())}
    assert rows["A"][1] == rows["B"][1] == 28
    assert rows["A"][0] < rows["B"][0]


def test_the_coach_blames_the_corner_that_was_slow_but_not_a_standing_start(road):
    track = load_track("foothills")
    champion = champion_lap(Course(track, road))

    def slow_in(corner, late_s=0.0):
        points, (entry, leave) = champion.points.copy(), track.corners[corner - 1]
        points["time_s"] += late_s + np.interp(points["distance_m"], [entry, leave], [0, 1])
        return [(loss.corner, loss.lost_s) for loss in corner_losses(track, Lap(champion.time_s + 1, points), champion)]

    assert slow_in(5) == [(5, approx(1, abs=0.05))]
    assert slow_in(1) == [(1, approx(1, abs=0.05))]
    assert slow_in(1, late_s=3) == []
