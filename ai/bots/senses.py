"""What a bot's car senses. All is in the car's own axes, ahead and to the left, in metres, seconds and radians."""

import math
from typing import NamedTuple

import numpy as np

RANGE_ANGLES_DEG = (90, 50, 25, 10, 0, -10, -25, -50, -90)
"""The directions of the range finders, from left to right."""
RANGE_M = 100.0
ROAD_DISTANCES_M = (5, 10, 20, 30, 45, 60, 80, 105, 135, 170)
MOST_CARS = 4
CARS_WITHIN_M = 60.0


class RoadPoint(NamedTuple):
    """The middle of the road, some way along it."""

    ahead_m: float
    left_m: float
    curvature: float  # one over its radius, positive turning left
    half_width_m: float
    grip: float  # of its surface, where tarmac has 1


class NearbyCar(NamedTuple):
    ahead_m: float
    left_m: float
    ahead_ms: float  # how fast `ahead_m` and `left_m` would be changing if the bot's car were not turning
    left_ms: float


class Strategy(NamedTuple):
    """Tyres, weather and stops. The forecast is the one that the player sees."""

    tyres: str = "standard"
    water: float = 0.0  # under the car, where a puddle has 1
    damage: float = 0.0  # from 0 to 1
    rain: float = 0.0  # how hard it is raining, from 0 to 1
    rain_in_s: float = math.inf  # when rain is forecast to begin,
    dry_in_s: float = math.inf  # or to end
    laps_left: float = math.inf
    stops: int = 0
    pit_lane_m: float = math.inf  # the distance to where the pit lane leaves the road


_DRY_AND_ALONE = Strategy()


class Senses(NamedTuple):
    speed_ms: float  # forward
    slide_ms: float  # to the left
    yaw_rate: float  # anticlockwise
    steer_rad: float  # of the front wheels
    offset_m: float  # left of the middle of the road
    road_angle: float  # from the nose to the road's direction, anticlockwise
    grip: float  # under the wheels, with dust, water and the kind of tyre
    wear: float  # of the worst tyre, from 0 to 1
    off_road: bool  # with all four wheels
    ranges_m: tuple[float, ...]  # to a barrier or an obstacle, at each of `RANGE_ANGLES_DEG`
    road: tuple[RoadPoint, ...]  # at each of `ROAD_DISTANCES_M`
    cars: tuple[NearbyCar, ...]  # the nearest first
    observation: np.ndarray  # all of the above, as the Gymnasium environment gives it
    strategy: Strategy = _DRY_AND_ALONE


# A reading is `Senses` as one row of numbers. Each nearby car has an extra number: 1 if it exists, and 0 if not.
ROAD_SIZE, CAR_SIZE = len(RoadPoint._fields), len(NearbyCar._fields) + 1
FIRST_RANGE = Senses._fields.index("ranges_m")
FIRST_ROAD = FIRST_RANGE + len(RANGE_ANGLES_DEG)
FIRST_CAR = FIRST_ROAD + ROAD_SIZE * len(ROAD_DISTANCES_M)
READING_SIZE = FIRST_CAR + CAR_SIZE * MOST_CARS

OBSERVATION_LIMIT = 5.0
_USUAL = np.array(
    [
        *(30, 5, 1, 0.3, 6, 0.5, 1, 1, 1),
        *[RANGE_M / 2] * len(RANGE_ANGLES_DEG),
        *(usual for distance_m in ROAD_DISTANCES_M for usual in (distance_m, 6 + distance_m / 3, 0.02, 6, 1)),
        *(CARS_WITHIN_M / 2, 10, 10, 10, 1) * MOST_CARS,
    ]
)
"""What each number of a reading is divided by, which brings most to about 1."""


def observations(readings: np.ndarray) -> np.ndarray:
    """One reading or many, scaled for a neural network."""
    return (readings / _USUAL).clip(-OBSERVATION_LIMIT, OBSERVATION_LIMIT).astype(np.float32)


def senses_from(reading: np.ndarray, strategy: Strategy = _DRY_AND_ALONE) -> Senses:
    *motion, off_road = reading[:FIRST_RANGE].tolist()
    road = reading[FIRST_ROAD:FIRST_CAR].reshape(-1, ROAD_SIZE).tolist()
    cars = reading[FIRST_CAR:].reshape(-1, CAR_SIZE).tolist()
    return Senses._make(
        (
            *motion,
            bool(off_road),
            tuple(reading[FIRST_RANGE:FIRST_ROAD].tolist()),
            tuple(map(RoadPoint._make, road)),
            tuple(NearbyCar(*car) for *car, is_there in cars if is_there),
            observations(reading),
            strategy,
        )
    )
