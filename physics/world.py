"""The world that players, rivals and training cars all drive in."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pymunk

from assets.records import Array, typed, zeros
from physics import shapes
from physics.batch import BodyBatch
from physics.car.vehicle import advance, settle
from physics.compiling.jit import bind
from physics.compiling.lanes import allocate
from physics.records import Car, Rules
from physics.specs import CarModel, PackedSpec
from physics.state import Controls
from tracks.track import Track

VERSION = 2
"""Raised when a change to the physics makes recorded lap times out of date."""

_ALLOWED_OVERLAP_M = 0.02
_NO_PUSH = (0.0, 0.0, 0.0)


class Contact(NamedTuple):
    """Two cars starting to touch."""

    first: int
    second: int
    closing_ms: float


class World:
    """`count` cars on a track. With `traffic` they touch and tow each other; without, each is alone.

    `model` is that of every car, or a list with one for each. Many cars step fastest if equal ones are neighbours.
    Write controls, call `step`, and read `cars`, an array of `physics.records.Car`. A car takes no part until placed.
    """

    def __init__(
        self,
        track: Track,
        model: CarModel | Sequence[CarModel],
        count: int,
        *,
        traffic: bool = False,
        damage: bool = False,
    ) -> None:
        self.track = track
        self.count = count
        cars, self._slots = allocate(Car.dtype, count)
        self.cars = typed(Car, cars)
        self.models = [model] * count if isinstance(model, CarModel) else list(model)
        if len(self.models) != count:
            raise ValueError(f"{count} cars need one model or {count}, not {len(self.models)}")
        self.model = self.models[0]
        """The first car's model."""
        self._kinds = [model] if isinstance(model, CarModel) else list(dict.fromkeys(model))
        self.specs = typed(PackedSpec, np.concatenate([kind.packed for kind in self._kinds], dtype=PackedSpec.dtype))
        """The models, packed for kernels. A car's own is `specs[car.model]`."""
        for i in range(count):
            self._clear(i)
        self.contacts: list[Contact] = []
        """Each step adds the cars that began to touch. Whoever reads the list empties it."""
        self.rules = rules_for(track, traffic, damage)

        self._space = _space_with_solids(track)
        chassis = [each.spec.chassis for each in self.models]
        self._bodies = [pymunk.Body(each.mass_kg, each.yaw_inertia_kgm2) for each in chassis]
        self._space.add(*self._bodies)
        # Shapes are most of pymunk's cost, so the one that meets barriers is only in the space when near one.
        # Cars meet each other through a second shape, which keeps that rule the same in races and in training.
        self._shells = list(map(shapes.shell, self._bodies, chassis))
        self._shell_in_space = np.zeros(count, bool)
        self._near_solid = self.cars["near_solid"]
        self._bumpers = []
        if traffic:
            self._bumpers = list(map(shapes.bumper, self._bodies, chassis))
            data = (self._bodies, self.contacts)
            self._space.on_collision(shapes.BUMPER, shapes.BUMPER, begin=_note_contact, data=data)

        self._batch = batch = BodyBatch(self._space)
        self._advance = bind(
            advance, self.cars, batch.bodies, batch.pushes, self.specs, track.line, track.ground, self.rules
        )

    def step(self) -> None:
        """Advance every placed car by `DT`."""
        self._batch.step()
        if self._advance():
            self._update_shells()

    def control(self, i: int, controls: Controls) -> None:
        """Set a car's controls, which it holds until they are set again."""
        held = self.cars[i].controls
        held.steer, held.throttle, held.brake, held.handbrake = controls

    def controls(self, i: int) -> Controls:
        """The controls that a car is holding."""
        return Controls(*self.cars[i].controls.item())

    def start(self, i: int, distance_m: float, offset_m: float = 0.0, speed_ms: float = 0.0) -> None:
        """Put a new car on the track, with its clock at zero. `distance_m` is negative behind the line."""
        self._clear(i)
        car = self.cars[i]
        car.grip = car.dust_grip = car.wear_rate = 1.0
        car.since_impact_s = math.inf
        car.lap.valid = True
        car.lap.furthest_m = distance_m
        self.move(i, distance_m, offset_m, speed_ms)

    def move(self, i: int, distance_m: float, offset_m: float = 0.0, speed_ms: float = 0.0) -> None:
        """Put a car on the road, facing along it. It keeps its clock, laps, wear and damage."""
        lap = self.cars[i].lap
        lap.sample = self.track.sample_at(distance_m)
        lap.station_m = self.track.line[lap.sample].station_m
        lap.offset_m = offset_m
        laps = round((distance_m - lap.station_m) / self.track.length_m)
        lap.distance_m = lap.left_road_m = laps * self.track.length_m + lap.station_m
        lap.gained_m = lap.charged_m = 0.0
        lap.wrong_way = False
        self.place(i, *self.track.pose_at(distance_m, offset_m), speed_ms)

    def place(self, i: int, x: float, y: float, angle: float, speed_ms: float = 0.0) -> None:
        """Set a started car down anywhere, rolling straight ahead."""
        car = self.cars[i]
        car.x, car.y, car.angle = x, y, angle
        car.cos, car.sin = math.cos(angle), math.sin(angle)
        car.vx, car.vy = speed_ms * car.cos, speed_ms * car.sin
        car.forward_ms = speed_ms
        car.speed_ms = abs(speed_ms)
        car.left_ms = car.yaw_rate = car.leaning_ms = car.snag = 0.0
        car.active = car.near_solid = True

        body = self._bodies[i]
        pymunk.Body.update_position(body, 0)  # drops the push out of a wall that it may still be owed
        body.position = (x, y)
        body.angle = angle
        self._set_coasting(i, car.vx, car.vy)
        settle(self.cars, i, self.specs, self.track.ground)
        self._update_shells()
        if self._bumpers and self._bumpers[i].space is None:
            self._space.add(self._bumpers[i])

    def park(self, i: int) -> None:
        """Take a car out of the world. Its position, laps and wear stay readable."""
        car = self.cars[i]
        car.active = car.near_solid = False
        car.vx = car.vy = car.yaw_rate = car.forward_ms = car.left_ms = car.speed_ms = car.drive_n = 0.0
        self._set_coasting(i, 0.0, 0.0)
        self._update_shells()
        if self._bumpers and self._bumpers[i].space is not None:
            self._space.remove(self._bumpers[i])

    def _clear(self, i: int) -> None:
        """Forget all about a car but its model."""
        self._slots[:, i] = 0
        car = self.cars[i]
        model = self.models[i]
        car.model = self._kinds.index(model)
        car.length_m = model.spec.chassis.length_m
        car.width_m = model.spec.chassis.width_m
        car.stopping_ms2 = model.stopping_ms2

    def _set_coasting(self, i: int, vx: float, vy: float) -> None:
        """Give a car's body a velocity, with no spin and no push."""
        self._bodies[i].velocity = (vx, vy)
        self._bodies[i].angular_velocity = 0.0
        self._batch.pushes[i] = _NO_PUSH

    def _update_shells(self) -> None:
        """Put the shells of the cars that are near something solid in the space, and take the others out."""
        for i in (self._near_solid != self._shell_in_space).nonzero()[0].tolist():
            self._shell_in_space[i] = self._near_solid[i]
            if self._near_solid[i]:
                self._space.add(self._shells[i])
            else:
                self._space.remove(self._shells[i])


def rules_for(track: Track, traffic: bool, damage: bool) -> Array[Rules]:
    """The rules as an array of one, which is how a kernel is handed a record."""
    rule_sets = zeros(Rules, 1)
    rules = rule_sets[0]
    rules.length_m = track.length_m
    rules.traffic = traffic
    rules.damage = damage
    return rule_sets


def _space_with_solids(track: Track) -> pymunk.Space:
    space = pymunk.Space()
    space.solver_mode = pymunk.SolverMode.BASELINE
    space.collision_slop = _ALLOWED_OVERLAP_M
    shapes.add_solids(space, track)
    return space


def _note_contact(arbiter: pymunk.Arbiter, _space: pymunk.Space, data: tuple[list[pymunk.Body], list[Contact]]) -> None:
    bodies, contacts = data
    first, second = arbiter.bodies
    closing_ms = (first.velocity - second.velocity).dot(arbiter.normal)
    contacts.append(Contact(bodies.index(first), bodies.index(second), closing_ms))
