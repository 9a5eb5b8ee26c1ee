"""Set-ups shared by the tests."""

import math
from itertools import product

from msgspec.structs import replace

from game.race.race import Race
from game.race.setup import RaceSetup
from physics.specs import CarModel, load_car
from physics.state import Controls
from physics.units import STEPS_PER_SECOND
from physics.world import World
from tracks.ground import assemble, tile_points
from tracks.layout import Layout, Point
from tracks.pad import proving_ground
from tracks.surfaces import Surface
from tracks.track import Track


def oval(margin_m=6.0, **extras):
    """An anticlockwise ellipse of 340 m that starts at (0, 0), heading east."""
    turns = [2 * math.pi * i / 16 for i in range(16)]
    points = [Point(70 * math.sin(t), 36 - 36 * math.cos(t)) for t in turns]
    points[0] = replace(points[0], width_m=11.0, left_m=margin_m, right_m=6.0)
    return Track("oval", Layout(name="Oval", points=tuple(points), **extras))


def modified(car="road", **parts):
    """A shipped car with some values changed: `modified(aero={"drag_area_m2": 0})`."""
    spec = load_car(car).spec
    return CarModel("modified", replace(spec, **{k: replace(getattr(spec, k), **v) for k, v in parts.items()}))


def plain(car="road", **parts):
    """A car without air, engine braking or load sensitivity, and with grip 1: easy to work out by hand."""
    simple = {
        "aero": {"drag_area_m2": 0.0, "downforce_area_m2": 0.0},
        "engine": {"braking_nm": 0.0, "inertia_kgm2": 0.0},
        "tyres": {"front_grip": 1.0, "rear_grip": 1.0, "load_sensitivity": 0.0},
    }
    return modified(car, **{part: simple.get(part, {}) | parts.get(part, {}) for part in {*simple, *parts}})


def hilly_pad(surface, height):
    """A proving ground that `height(x, y)` shapes, for x from -96 to 416 m and |y| up to 96 m."""
    pad = proving_ground(surface)
    level = pad.ground.tiles[0]
    tiles = {key: level.copy() for key in product(range(-3, 13), range(-3, 3))}
    for key, tile in tiles.items():
        tile["height_m"] = height(*tile_points(*key))
    pad.ground = assemble(tiles, level)
    return pad


def on_pad(model, speed_ms=0.0, surface=Surface.TARMAC, height=None, angle=0.0, count=1, **rules):
    """A world and its first car, at the origin of a proving ground."""
    world = World(hilly_pad(surface, height) if height else proving_ground(surface), model, count, **rules)
    for i in range(count):
        world.start(i, 0.0)
        world.place(i, -20.0 * i, 0.0, angle, speed_ms)
    return world, world.cars[0]


def drive(world, seconds, until=None, **controls):
    """Hold the controls of every car for a time, or until a condition is met."""
    for i in range(world.count):
        world.control(i, Controls(**controls))
    for _ in range(round(seconds * STEPS_PER_SECOND)):
        world.step()
        if until and until():
            return
    assert until is None, "the condition was never met"


def race_of(track, model, rivals, difficulty="easy", laps=1, players=0, **more):
    """A race on its grid, by default with no player."""
    return Race(RaceSetup(track, model, laps, rivals, difficulty, players=players, **more).plan())
