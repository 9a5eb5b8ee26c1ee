"""Contact shows where it happens, and what it throws about is only a picture."""

from collections import Counter

import numpy as np
import pygame
import pytest
import shapely

from assets.records import zeros_2d
from game.art.loose import LooseKind
from game.art.scenery import scenery_of
from game.art.view import View
from game.drawing.scene import Scene
from game.drawing.touches import Moment
from game.drawing.wreckage import MOST, Wreckage
from game.liveries import scheme_of
from game.race.live import LiveRace
from game.race.replays.playback import Playback
from game.race.replays.recording import Recorder
from game.race.setup import RaceSetup
from physics.state import Controls
from tests.scenes import race_of
from tracks.track import load_track

SIZE = (160, 90)
EVERYWHERE = View(0.0, 0.0, 0.01, SIZE)


@pytest.fixture
def track():
    return load_track("foothills")


def heading_for_the_tyres(track, car):
    """A recorded race whose first car goes straight on at the first corner, at 60 mph."""
    race = race_of(track, car, 3)
    live = LiveRace(race, Recorder(race))
    while race.time_s < 0.1:
        live.step()
    race.pilots.pilots["driving"][0] = False
    race.world.start(0, track.corners[0][0], speed_ms=27)
    race.world.control(0, Controls(throttle=0.5))
    return live


def show(scene, seconds):
    """Returns the names of the sounds on the way."""
    surface, sounds = pygame.Surface(SIZE, 0, 32), []
    for _ in range(round(30 * seconds)):
        scene.live.advance(1 / 30)
        scene.update(1 / 30)
        scene.draw_ground(surface)
        scene.draw_cars(surface)
        sounds += [effect for effect, _ in scene.sounds]
    return sounds


def lying(scene):
    return scene._traces._wreckage.lying(scene.live.race.time_s, EVERYWHERE)


def kinds(things):
    return Counter(thing.look.kind for thing in things)


def moment(time_s, *cars):
    """Each car is an x, a y, an angle, a vx, a vy and an impact."""
    frames = zeros_2d(Moment, 1, len(cars))
    frames[0] = [(time_s, *car) for car in cars]
    return frames


def wreckage_of(track, car, count=1):
    return Wreckage(race_of(track, car, count), scenery_of(track).dressing)


def test_a_crash_leaves_tyres_paint_and_bodywork_and_changes_nothing_in_the_race(track, road):
    scene = Scene(heading_for_the_tyres(track, road), SIZE, 0)
    assert set(kinds(lying(scene))) == {LooseKind.CONE}
    assert "tyre" in show(scene, 4)
    left = lying(scene)
    assert kinds(left)[LooseKind.GAP] >= kinds(left)[LooseKind.TYRE] >= 3 and kinds(left)[LooseKind.SCRAPE]
    paint = scheme_of(scene.live.race.scores[0].entrant.livery).colour
    assert sum(thing.look[:2] == (LooseKind.BIT, paint) for thing in left) >= 4

    unseen = heading_for_the_tyres(track, road)
    for _ in range(120):
        unseen.advance(1 / 30)
    assert unseen.recorder.replay().frames.tobytes() == scene.live.recorder.replay().frames.tobytes()


def test_a_replay_shows_the_same_wreckage_however_a_moment_is_reached(track, road):
    live = heading_for_the_tyres(track, road)
    for _ in range(60):
        live.advance(0.1)
    replay = live.recorder.replay()

    def lying_after(*times_s):
        scene = Scene(Playback(replay), SIZE, 0)
        for time_s in times_s:
            scene.live.seek(time_s)
            scene.update(1 / 30, rate=0.0)
        return lying(scene)

    assert kinds(lying_after(5.0))[LooseKind.TYRE] >= 3
    assert lying_after(*np.linspace(0, 5, 51), 6.0, 5.0) == lying_after(5.0)
    assert set(kinds(lying_after(5.0, 0.0))) == {LooseKind.CONE}


@pytest.mark.parametrize("seed", range(5))
def test_a_car_touches_a_barrier_on_the_barrier_and_a_car_where_they_meet(track, road, seed):
    rng = np.random.default_rng(seed)
    wreckage, chassis = wreckage_of(track, road, 2), road.spec.chassis
    station_m, side = rng.uniform(0, track.length_m), rng.choice([-1, 1])
    sample = track.line[track.sample_at(station_m)]
    face_m = sample.half_width_m + (sample.left_m if side > 0 else sample.right_m)
    x, y, heading = track.pose_at(station_m, side * (face_m - chassis.length_m / 2 - chassis.middle_ahead_m))
    nose_in = heading + side * np.pi / 2
    touch = wreckage.touch(moment(0, (x, y, nose_in, 0, 0, 5), (1e4, 1e4, 0, 0, 0, 0))[0], 0)
    assert touch.is_solid and (touch.away / np.exp(1j * nose_in)).real < -0.8
    assert track.enclosure.boundary.distance(shapely.Point(touch.place.real, touch.place.imag)) < 0.8

    x, y, heading = track.pose_at(station_m)
    ahead = complex(x, y) + chassis.length_m * np.exp(1j * heading)
    touch = wreckage.touch(moment(0, (x, y, heading, 0, 0, 5), (ahead.real, ahead.imag, heading, 0, 0, 5))[0], 0)
    ahead_m = ((touch.place - complex(x, y)) / np.exp(1j * heading)).real
    assert not touch.is_solid and ahead_m == pytest.approx(chassis.middle_ahead_m + chassis.length_m / 2)


def test_a_cone_flies_on_ahead_of_a_moving_car_and_then_lies_there(track, road):
    wreckage = wreckage_of(track, road)
    x, y = scenery_of(track).dressing.cones[0]
    standing = kinds(wreckage.lying(0, EVERYWHERE))[LooseKind.CONE]
    wreckage.watch(moment(1, (x, y, np.pi / 2, 0, 0, 0)))
    assert not wreckage.flying(1)
    wreckage.watch(moment(2, (x, y, np.pi / 2, 0, 15, 0)))
    assert wreckage.flying(2.1)[0].height_m > 0
    [fallen] = [thing for thing in wreckage.lying(9, EVERYWHERE) if thing.look.kind == LooseKind.FALLEN_CONE]
    assert fallen.y > y + 1 and kinds(wreckage.lying(9, EVERYWHERE))[LooseKind.CONE] == standing - 1


def test_a_cone_that_is_clipped_in_a_race_is_heard(game, track, road, monkeypatch):
    game.start_race(RaceSetup(track, road, rivals=0))
    race, played = game.screen.race, []
    monkeypatch.setattr(game.audio, "play", lambda effect, *_: played.append(effect))
    while race.time_s < 0.1:
        race.step()
    game.frame(1 / 60)
    race.world.place(0, *scenery_of(track).dressing.cones[0], 0.0, 10)
    for _ in range(2):
        game.frame(1 / 60)
    assert "cone" in played


def test_endless_crashes_leave_only_so_much(track, road):
    wreckage = wreckage_of(track, road)
    for second, stack in enumerate(scenery_of(track).dressing.tyre_stacks()[::2][:150]):
        wreckage.watch(moment(second, (stack.x + 1, stack.y, 0, 9, 0, 20)))
    left = kinds(wreckage.lying(1000, EVERYWHERE))
    assert all(left[kind] == MOST[kind] for kind in (LooseKind.BIT, LooseKind.TYRE, LooseKind.GAP, LooseKind.SCRAPE))
    assert len(wreckage._flights) == left.total()


@pytest.mark.parametrize("name", ["foothills", "crossover", "speedway"])
def test_cones_stand_off_the_road_and_inside_the_barriers(name):
    track = load_track(name)
    cones = np.array(scenery_of(track).dressing.cones)
    distances_m = np.hypot(cones[:, :1] - track.line["x"], cones[:, 1:] - track.line["y"])
    assert len(cones) >= 2 * len(track.corners)
    assert (distances_m > track.line["half_width_m"]).all() and shapely.contains_xy(track.enclosure, *cones.T).all()
