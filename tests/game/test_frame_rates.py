"""What is seen and heard of a race does not depend on how often it is drawn."""

from collections import Counter

import numpy as np
import pygame
import pytest
from pygame import FRect

from game.art.particles import Particles
from game.art.view import View
from game.audio.bank import stocked_desk
from game.audio.field import HeardField
from game.drawing.clearance import Clearance
from game.drawing.scene import Scene
from game.drawing.signs import CornerSign
from game.race.laps.calls import CornerCall
from game.race.live import LiveRace
from game.widgets.canvas import Canvas
from physics.state import Controls
from tests.scenes import race_of

RATES = (30, 144, 240)
SIZE = (160, 90)


def crash(track, car, rate, monkeypatch):
    """Two seconds of a skid into the barrier. Returns the counts of effects, and the car's and the camera's paths."""
    counts = Counter()
    for name in ("emit", "sparks"):
        monkeypatch.setattr(Particles, name, lambda *_, name=name: counts.update([name]))
    race = race_of(track, car, 1)
    while race.time_s < 0.1:
        race.step()
    race.pilots.pilots["driving"] = False
    race.world.start(0, 20, speed_ms=30)
    race.world.control(0, Controls(steer=-0.3, throttle=1, handbrake=0.5))
    race.step()
    scene = Scene(LiveRace(race), SIZE, 0)
    field = HeardField(stocked_desk()[0].copy())
    path = []
    for _ in range(2 * rate):
        scene.live.advance(1 / rate)
        scene.update(1 / rate)
        counts.update(each.effect for each, _ in field.listen(race.cars, race.models, [0], race.time_s))
        path.append((*scene.poses[0, :2], scene.view.x, scene.view.y))
    return counts, np.array(path)


def test_a_crash_looks_and_sounds_alike_at_any_rate(small, road, monkeypatch):
    usual, usual_path = crash(small, road, 60, monkeypatch)
    assert usual["emit"] > 100 and usual["sparks"] and usual["smash"]
    for rate in RATES:
        counts, path = crash(small, road, rate, monkeypatch)
        assert counts["emit"] == pytest.approx(usual["emit"], rel=0.1)
        assert counts["sparks"] <= usual["sparks"] + 1
        assert counts["smash"] == usual["smash"]
        assert path[-1] == pytest.approx(usual_path[-1], abs=0.2)
        steps_m = np.hypot(*np.diff(path[2 : rate // 4, :2], axis=0).T)
        assert steps_m[1:] == pytest.approx(steps_m[:-1], rel=0.05), "each frame moves the car on evenly"


@pytest.mark.parametrize("rate", RATES)
def test_a_puff_drifts_as_far_at_any_rate(rate):
    places = []
    for frames in (1, rate // 2):
        particles = Particles(2.0)
        while not particles._puffs:
            particles.emit(0, 0.0, 0.0, 30.0, 0.0, 1.0)
        for _ in range(frames):
            particles.update(0.5 / frames)
        places.append(particles._puffs[0].x)
    assert places[0] == pytest.approx(places[1])


def test_the_hud_fades_and_a_sign_glides_as_fast_at_any_rate(small, road):
    race = race_of(small, road, 1)
    canvas = Canvas(pygame.Surface(SIZE))
    view = View(race.cars[0].x, race.cars[0].y, 2.0, SIZE)
    panel = FRect(600, 320, 80, 80)
    call = CornerCall(sample=0, speed_ms=10.0, must_brake=False)
    results = []
    for rate in (30, 240):
        clearance, sign = Clearance(), CornerSign()
        sign.draw(canvas, small, call, 40, "mph", [panel.move(-200, 0)] * 2, [], 0.0)
        for _ in range(rate // 10):
            clearance.look(canvas, view, race, 0, [panel], 1 / rate)
            sign.draw(canvas, small, call, 40, "mph", [panel] * 2, [], 1 / rate)
        results.append((clearance._clearness[panel.topleft], sign._middle.x))
    assert results[0] == pytest.approx(results[1])
