"""What sound needs to know of each car, as plain numbers, which Python reads faster than records."""

import math
from typing import NamedTuple

import numpy as np


class HeardCar(NamedTuple):
    """The fields of `physics.records.Car` that make a sound."""

    active: bool
    x: float
    y: float
    vx: float
    vy: float
    vz: float
    speed_ms: float
    rpm: float
    gear: int
    drive_n: float
    pull_n: float
    reversing: bool
    support_n: float
    impact_ms: float
    since_impact_s: float
    time_s: float
    water: float

    @property
    def audible(self) -> bool:
        """In the race, with no broken number that would reach the mixer."""
        motion = self.x + self.y + self.vx + self.vy + self.vz + self.speed_ms
        forces = self.drive_n + self.pull_n + self.support_n + self.impact_ms
        return self.active and math.isfinite(motion + forces + self.rpm)


def read_cars(cars: np.ndarray, race_time_s: float) -> list[HeardCar]:
    columns = [cars[name].tolist() for name in HeardCar._fields]
    heard = [HeardCar(*row) for row in zip(*columns, strict=True)]
    for index, throttle in enumerate(cars["controls"]["throttle"].tolist()):
        if not heard[index].pull_n:
            heard[index] = _filled_in(heard[index], throttle, race_time_s)
    return heard


def _filled_in(car: HeardCar, throttle: float, race_time_s: float) -> HeardCar:
    """A car on the grid or in a replay, with what the physics would have set. Its clock starts at the green light."""
    return car._replace(
        drive_n=throttle,
        pull_n=1.0,
        reversing=False,
        since_impact_s=0.0 if car.impact_ms else math.inf,
        time_s=max(race_time_s, 0.0),
    )
