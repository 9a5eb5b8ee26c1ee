"""The world that players, rivals and training cars all drive in."""

import math
from typing import Any, NamedTuple

import numpy as np
import pymunk

from assets.records import typed
from physics.batch import BodyBatch
from physics.jit import bind
from physics.lanes import allocate
from physics.records import Car, Rules
from physics.specs import CarModel
from physics.state import CAR, RULES, Controls
from physics.vehicle import advance, settle
from tracks.barriers import BARRIER_RADIUS_M
from tracks.track import Track

VERSION = 1
"""Raised when a change to the physics makes recorded lap times out of date."""

_SOLID, _SHELL, _BUMPER = 1, 2, 4  # collision categories, also used as collision types
_CORNER_RADIUS_M = 0.25
# pymunk multiplies the two shapes' values. With less than about 0.5 against a barrier, riding it beats cornering.
_CAR_FRICTION, _SOLID_FRICTION = 0.4, 1.5


class Contact(NamedTuple):
    """Two cars starting to touch."""

    first: int
    second: int
    closing_ms: float


class World:
    """`count` cars of one model on a track. With `traffic` they touch and tow each other; without, each is alone.

    Write controls, call `step`, and read `cars`, an array of `physics.state.CAR`. A car takes no part until placed.
    """

    def __init__(self, track: Track, model: CarModel, count: int, *, traffic: bool = False, damage: bool = False):
        self.track, self.model = track, model
        self.count = count
        cars, self._slots = allocate(CAR, count)
        self.cars = typed(Car, cars)
        self.contacts: list[Contact] = []
        """Added to as cars touch; the reader empties it."""
        ground = track.ground
        rules = (track.length_m, ground.origin_x, ground.origin_y, traffic, damage)
        self.rules = typed(Rules, np.array([rules], RULES))

        self._space = pymunk.Space()
        self._space.solver_mode = pymunk.SolverMode.BASELINE
        self._space.collision_slop = 0.02
        self._add_solids()
        chassis = model.spec.chassis
        self._bodies = [pymunk.Body(chassis.mass_kg, chassis.yaw_inertia_kgm2) for _ in range(count)]
        self._space.add(*self._bodies)
        # Shapes are most of pymunk's cost, so the one that meets barriers is only in the space when near one.
        # Cars meet each other through a second shape, which keeps that rule the same in races and in training.
        self._shells = [self._outline(body, _SHELL, _SOLID) for body in self._bodies]
        self._bumpers = [self._outline(body, _BUMPER, _BUMPER) for body in self._bodies] if traffic else []
        self._shelled = np.zeros(len(self.cars), bool)
        self._near_solid = self.cars["near_solid"]
        if traffic:
            self._space.on_collision(_BUMPER, _BUMPER, begin=_note_contact, data=(self._bodies, self.contacts))
        self._batch = batch = BodyBatch(self._space)
        self._setting = (model.packed, track.line, ground.tiles, ground.numbers, self.rules)
        self._advance = bind(advance, self.cars, batch.bodies, batch.pushes, *self._setting)

    def step(self) -> None:
        """Advance every placed car by `DT`."""
        self._batch.step()
        if self._advance():
            self._update_shells()

    def control(self, i: int, controls: Controls) -> None:
        held = self.cars[i].controls
        held.steer, held.throttle, held.brake, held.handbrake = controls

    def start(self, i: int, distance_m: float, offset_m: float = 0.0, speed_ms: float = 0.0) -> None:
        """Put a new car on the track, with its clock at zero. `distance_m` is negative behind the line."""
        self._slots[:, i] = 0
        car = self.cars[i]
        car.grip = car.wear_rate = 1.0
        car.since_impact_s, car.lap.valid, car.lap.furthest_m = math.inf, True, distance_m
        self.move(i, distance_m, offset_m, speed_ms)

    def move(self, i: int, distance_m: float, offset_m: float = 0.0, speed_ms: float = 0.0) -> None:
        """Put a car on the road, facing along it. It keeps its clock, laps, wear and damage."""
        lap = self.cars[i].lap
        lap.sample = self.track.sample_at(distance_m)
        lap.station_m, lap.offset_m = self.track.line[lap.sample].station_m, offset_m
        laps = round((distance_m - lap.station_m) / self.track.length_m)
        lap.distance_m = lap.left_road_m = laps * self.track.length_m + lap.station_m
        lap.gained_m, lap.charged_m, lap.wrong_way = 0.0, 0.0, False
        self.place(i, *self.track.pose_at(distance_m, offset_m), speed_ms)

    def place(self, i: int, x: float, y: float, angle: float, speed_ms: float = 0.0) -> None:
        """Set a started car down anywhere, rolling straight ahead."""
        car, body = self.cars[i], self._bodies[i]
        car.x, car.y, car.angle, car.cos, car.sin = x, y, angle, math.cos(angle), math.sin(angle)
        car.vx, car.vy, car.yaw_rate = speed_ms * car.cos, speed_ms * car.sin, 0.0
        car.forward_ms, car.left_ms, car.speed_ms = speed_ms, 0.0, abs(speed_ms)
        body.position, body.angle, body.velocity, body.angular_velocity = (x, y), angle, (car.vx, car.vy), 0.0
        self._batch.pushes[i] = (0.0, 0.0, 0.0)
        car.active = car.near_solid = True
        specs, _, tiles, index, rules = self._setting
        settle(self.cars, i, specs, tiles, index, rules)
        self._update_shells()
        if self._bumpers and self._bumpers[i].space is None:
            self._space.add(self._bumpers[i])

    def park(self, i: int) -> None:
        """Take a car out of the world. Its position, laps and wear stay readable."""
        car = self.cars[i]
        car.active = car.near_solid = False
        car.vx = car.vy = car.yaw_rate = car.forward_ms = car.left_ms = car.speed_ms = car.drive_n = 0.0
        self._bodies[i].velocity, self._bodies[i].angular_velocity = (0.0, 0.0), 0.0
        self._batch.pushes[i] = (0.0, 0.0, 0.0)
        self._update_shells()
        if self._bumpers and self._bumpers[i].space is not None:
            self._space.remove(self._bumpers[i])

    def _update_shells(self) -> None:
        for i in (self._near_solid != self._shelled).nonzero()[0].tolist():
            self._shelled[i] = near = self._near_solid[i]
            (self._space.add if near else self._space.remove)(self._shells[i])

    def _outline(self, body: pymunk.Body, category: int, meets: int) -> pymunk.Shape:
        chassis = self.model.spec.chassis
        middle = (0.5 - chassis.front_weight) * chassis.wheelbase_m
        x, y = chassis.length_m / 2 - _CORNER_RADIUS_M, chassis.width_m / 2 - _CORNER_RADIUS_M
        corners = [(middle + x, y), (middle - x, y), (middle - x, -y), (middle + x, -y)]
        return _finish(pymunk.Poly(body, corners, radius=_CORNER_RADIUS_M), category, meets, _CAR_FRICTION)

    def _add_solids(self) -> None:
        static = self._space.static_body
        shapes: list[pymunk.Shape] = [pymunk.Poly(static, corners.tolist()) for corners in self.track.obstacles]
        for ring in self.track.barriers:
            points = [(x, y) for x, y in ring.tolist()]
            for i in range(len(points)):
                segment = pymunk.Segment(static, points[i - 2], points[i - 1], BARRIER_RADIUS_M)
                segment.set_neighbors(points[i - 3], points[i])  # or the joints snag a glancing car
                shapes.append(segment)
        # pymunk does not balance its tree of static shapes, and adding them in order would make it a list.
        for i in np.random.default_rng(0).permutation(len(shapes)):
            self._space.add(_finish(shapes[i], _SOLID, _SHELL, _SOLID_FRICTION))


def _finish(shape: pymunk.Shape, category: int, meets: int, friction: float) -> pymunk.Shape:
    shape.filter = pymunk.ShapeFilter(categories=category, mask=meets)
    shape.collision_type, shape.friction, shape.elasticity = category, friction, 0.4
    return shape


def _note_contact(arbiter: pymunk.Arbiter, _space: pymunk.Space, data: Any) -> None:
    bodies, contacts = data
    first, second = arbiter.bodies
    closing = (first.velocity - second.velocity).dot(arbiter.normal)
    contacts.append(Contact(bodies.index(first), bodies.index(second), closing))
