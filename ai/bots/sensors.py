"""Reading cars' senses, for bots, brains and the Gymnasium environment alike."""

import math
from collections.abc import Sequence

import numpy as np

from ai.bots.senses import (
    CAR_SIZE,
    CARS_WITHIN_M,
    FIRST_CAR,
    FIRST_RANGE,
    FIRST_ROAD,
    MOST_CARS,
    RANGE_ANGLES_DEG,
    RANGE_M,
    READING_SIZE,
    ROAD_DISTANCES_M,
    ROAD_SIZE,
    Strategy,
)
from assets.records import Array
from physics.axes import ahead_and_left
from physics.car.compounds import tyre_share
from physics.compiling.jit import bind, inline, kernel, least
from physics.records import WHEELS, Car
from physics.road.terrain import ray_stride_m
from physics.state import COMPOUNDS
from tracks.centreline import Sample
from tracks.ground import GroundMap
from tracks.surfaces import SURFACES
from tracks.track import Track

_RANGE_COSINES, _RANGE_SINES = np.cos(np.radians(RANGE_ANGLES_DEG)), np.sin(np.radians(RANGE_ANGLES_DEG))
_ROAD_DISTANCES_M = np.array(ROAD_DISTANCES_M, float)


class Sensors:
    """The senses of the cars with these indices. Without `traffic` they sense no other car."""

    def __init__(
        self, track: Track, cars: np.ndarray, indices: Sequence[int], traffic: bool, road: Array[Sample] | None = None
    ) -> None:
        """`road` takes the place of the track's centre line."""
        self._readings = np.zeros((len(indices), READING_SIZE))
        maps = track.line if road is None else road, track.ground, track.length_m, traffic
        self._sense = bind(sense, cars, np.array(indices, np.int64), *maps, self._readings)

    def read(self) -> np.ndarray:
        """A reading for each car, as [car, number]. The next call overwrites the array."""
        self._sense()
        return self._readings


def car_strategy(car: Car) -> Strategy:
    """The part of `Strategy` that a car's record holds. The rest needs a race."""
    return Strategy(COMPOUNDS[car.compound], float(car.water), float(car.damage))


@kernel
def sense(
    cars: Array[Car],
    indices: np.ndarray,
    line: Array[Sample],
    ground: GroundMap,
    lap_m: float,
    traffic: bool,
    readings: np.ndarray,
) -> None:
    """Fill in a reading for each of the cars with these indices."""
    samples_per_m = len(line) / lap_m
    for row in range(len(indices)):
        car = cars[indices[row]]
        reading = readings[row]
        cos, sin = math.cos(car.angle), math.sin(car.angle)
        _sense_motion(car, cos, sin, line[round(car.lap.station_m * samples_per_m) % len(line)], reading)
        _sense_ranges(ground, car, cos, sin, reading)
        for point in range(len(_ROAD_DISTANCES_M)):
            at = line[round((car.lap.station_m + _ROAD_DISTANCES_M[point]) * samples_per_m) % len(line)]
            first = FIRST_ROAD + ROAD_SIZE * point
            reading[first], reading[first + 1] = ahead_and_left(at.x - car.x, at.y - car.y, cos, sin)
            reading[first + 2] = at.curvature
            reading[first + 3] = at.half_width_m
            reading[first + 4] = SURFACES[at.surface].grip
        if traffic:
            _sense_cars(cars, indices[row], cos, sin, reading)


@inline
def _sense_ranges(ground: GroundMap, car: Car, cos: float, sin: float, reading: np.ndarray) -> None:
    """The rays take their strides in turn. One ray at a time, the processor would wait for each look at the map."""
    rays = len(_RANGE_COSINES)
    reading[FIRST_RANGE:FIRST_ROAD] = 0.0
    going = (1 << rays) - 1  # a bit for each ray
    while going:
        for ray in range(rays):
            if going >> ray & 1:
                east, north = ahead_and_left(_RANGE_COSINES[ray], _RANGE_SINES[ray], cos, -sin)
                gone_m = reading[FIRST_RANGE + ray]
                stride_m = ray_stride_m(ground, car.x + gone_m * east, car.y + gone_m * north)
                reading[FIRST_RANGE + ray] = least(gone_m + stride_m, RANGE_M)
                going ^= ((stride_m == 0) | (gone_m + stride_m >= RANGE_M)) << ray


@inline
def _sense_motion(car: Car, cos: float, sin: float, road: Sample, reading: np.ndarray) -> None:
    grip = wear = 0.0
    for w in range(WHEELS):
        grip += car.grip * car.dust_grip * car.wheels[w].ground.grip * tyre_share(car, car.wheels[w]) / WHEELS
        wear = max(wear, car.wheels[w].wear)
    onward, leftward = ahead_and_left(road.along_x, road.along_y, cos, sin)
    reading[0], reading[1] = ahead_and_left(car.vx, car.vy, cos, sin)
    reading[2] = car.yaw_rate
    reading[3] = car.steer_rad
    reading[4] = car.lap.offset_m
    reading[5] = math.atan2(leftward, onward)
    reading[6] = grip
    reading[7] = wear
    reading[8] = car.off_road


@inline
def _sense_cars(cars: Array[Car], own: int, cos: float, sin: float, reading: np.ndarray) -> None:
    """Each slot takes the nearest car that is further than the one before, or as far with a later index."""
    car = cars[own]
    last_m, last = -1.0, -1
    for slot in range(MOST_CARS):
        nearest_m, nearest = CARS_WITHIN_M, -1
        for i in range(len(cars)):
            apart_m = math.sqrt((cars[i].x - car.x) ** 2 + (cars[i].y - car.y) ** 2)
            is_new = apart_m > last_m or (apart_m == last_m and i > last)
            if i != own and cars[i].active and is_new and apart_m < nearest_m:
                nearest_m, nearest = apart_m, i
        last_m, last = nearest_m, nearest
        first = FIRST_CAR + CAR_SIZE * slot
        other = cars[nearest] if nearest >= 0 else car  # an empty slot measures the car against itself: zeros
        reading[first], reading[first + 1] = ahead_and_left(other.x - car.x, other.y - car.y, cos, sin)
        reading[first + 2], reading[first + 3] = ahead_and_left(other.vx - car.vx, other.vy - car.vy, cos, sin)
        reading[first + 4] = nearest >= 0
