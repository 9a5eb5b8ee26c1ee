"""The world that players, rivals and training cars all drive in."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from physics.arrays import new_arrays
from physics.bodies import park
from physics.car.vehicle import advance, equip, resume, settle
from physics.compiling.jit import bind
from physics.compiling.linking import address_of_kernel
from physics.course import USUAL, Conditions
from physics.space import Contact
from physics.specs import CarModel
from physics.state import COMPOUNDS, STOCK, Compound, Controls, Setup
from tracks.track import Track

VERSION = 2
"""Raised when a change to the physics makes recorded lap times out of date."""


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
        conditions: Conditions = USUAL,
    ) -> None:
        self.track = track
        self._tyres = conditions.tyres
        self.count = count
        self.models = [model] * count if isinstance(model, CarModel) else list(model)
        if len(self.models) != count:
            raise ValueError(f"{count} cars need one model or {count}, not {len(self.models)}")
        self.contacts: list[Contact] = []
        """Each step adds the cars that began to touch. Whoever reads the list empties it."""
        arrays = new_arrays(track, self.models, damage, self.contacts if traffic else None)
        if conditions.weather != "dry":
            arrays = arrays._replace(water=track.puddles.copy())
        self.arrays = arrays._replace(advance=address_of_kernel(advance, arrays))
        self.cars = arrays.cars
        self.specs = arrays.specs
        """The models, packed for kernels. A car's own is `specs[car.model]`."""
        self.rules = arrays.rules
        self._unstarted = arrays.slots[:, :count].copy()
        self.step = bind(advance, self.arrays)
        """Advance every placed car by `DT`."""
        self._settle = bind(settle, self.arrays, later=(0, 0.0, 0.0, 0.0, 0.0))

    def control(self, i: int, controls: Controls) -> None:
        """Set a car's controls, which it holds until they are set again."""
        held = self.cars[i].controls
        held.steer, held.throttle, held.brake, held.handbrake = controls

    def controls(self, i: int) -> Controls:
        """The controls that a car is holding."""
        return Controls(*self.cars[i].controls.item())

    def start(self, i: int, distance_m: float, offset_m: float = 0.0, speed_ms: float = 0.0) -> None:
        """Put a new car on the track, with its clock at zero. `distance_m` is negative behind the line."""
        self.arrays.slots[:, i] = self._unstarted[:, i]
        car = self.cars[i]
        car.grip = car.dust_grip = car.wear_rate = 1.0
        car.since_impact_s = math.inf
        car.lap.valid = True
        car.lap.furthest_m = distance_m
        self.move(i, distance_m, offset_m, speed_ms)
        if self._tyres != USUAL.tyres:
            self.equip(i, self._tyres)

    def equip(self, i: int, tyres: Compound, setup: Setup = STOCK) -> None:
        """Give a started car new tyres and a set-up."""
        bind(equip, self.arrays, i, COMPOUNDS.index(tyres), setup.settings)()

    def move(self, i: int, distance_m: float, offset_m: float = 0.0, speed_ms: float = 0.0) -> None:
        """Put a car on the road, facing along it. It keeps its clock, laps, wear and damage."""
        lap = self.cars[i].lap
        lap.sample = sample = self.track.sample_at(distance_m)
        lap.station_m = station_m = self.track.line["station_m"].item(sample)
        lap.offset_m = offset_m
        laps = round((distance_m - station_m) / self.track.length_m)
        lap.distance_m = lap.left_road_m = laps * self.track.length_m + station_m
        lap.gained_m = lap.charged_m = 0.0
        lap.wrong_way = False
        self.place(i, *self.track.pose_at(distance_m, offset_m), speed_ms)

    def place(self, i: int, x: float, y: float, angle: float, speed_ms: float = 0.0) -> None:
        """Set a started car down anywhere, rolling straight ahead."""
        self._settle(i, x, y, angle, speed_ms)

    def park(self, i: int) -> None:
        """Take a car out of the world. Its position, laps and wear stay readable."""
        park(self.arrays, i)

    @cached_property
    def resume(self) -> Callable[[], None]:
        """Go on from the cars' records, after they have been overwritten with those of another moment."""
        return bind(resume, self.arrays)

    def snapshot(self, i: int) -> np.ndarray:
        """The whole record of a car that has just been started, for `physics.bodies.restore`."""
        return self.arrays.slots[:, i].copy()
