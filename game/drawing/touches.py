"""Where a car touches a barrier, another car or a loose thing, worked out from poses, which a replay has too."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from assets.records import Array, TypedRecord, zeros
from physics.compiling.jit import inline, kernel, most
from physics.road.terrain import clearance_at
from physics.specs import CarModel
from tracks.ground import GroundMap

_OUTLINE_STEPS = 8  # places tested along each side of a car's body
_SLOPE_STEP_M = 0.3
_THING_RADIUS_M = 0.35
_SLOWEST_STRIKE_MS = 1.5
_CAR_REACH_M = 5.0  # no part of a car is further than this from its centre of mass


class CarOutline(TypedRecord):
    """A car's outline."""

    ahead_m: float  # from the centre of mass to the middle
    half_length_m: float
    half_width_m: float


class Moment(TypedRecord):
    """One car at one time."""

    time_s: float
    x: float
    y: float
    angle: float
    vx: float
    vy: float
    impact_ms: float  # the hardest since the moment before


class Target(TypedRecord):
    """A thing that a car can knock away, once it has come to rest."""

    x: float
    y: float
    rest_s: float


class Touch(NamedTuple):
    """Places and directions are complex numbers."""

    place: complex
    away: complex  # the unit vector from what was hit towards the car
    is_solid: bool  # a barrier or an obstacle was hit, and not a car


def bodies_of(models: Sequence[CarModel]) -> Array[CarOutline]:
    bodies = zeros(CarOutline, len(models))
    for index, model in enumerate(models):
        chassis = model.spec.chassis
        bodies[index] = chassis.middle_ahead_m, chassis.length_m / 2, chassis.width_m / 2
    return bodies


def touch_of(ground: GroundMap, cars: Array[Moment], bodies: Array[CarOutline], index: int) -> Touch:
    """What a car that has just had an impact must have hit: whatever is nearest to its outline."""
    place, away, is_solid = _nearest_touch(ground, cars, bodies, index)
    return Touch(place, away / abs(away) if away else 1, is_solid)


@inline
def _gap_m(car: Moment, body: CarOutline, place: complex) -> float:
    """How far a place is outside a car's body. It is negative inside."""
    local = (place - complex(car.x, car.y)) * complex(math.cos(car.angle), -math.sin(car.angle))
    return most(abs(local.real - body.ahead_m) - body.half_length_m, abs(local.imag) - body.half_width_m)


@inline
def _on_outline(car: Moment, body: CarOutline, step: int) -> complex:
    """One of `4 * _OUTLINE_STEPS` places round a car's body. Each corner is among them."""
    side, past = divmod(step, _OUTLINE_STEPS)
    along = 2 * past / _OUTLINE_STEPS - 1
    on_square = complex(1, along) if side % 2 else complex(along, -1)
    on_square *= 1 if side < 2 else -1
    local = complex(body.ahead_m + on_square.real * body.half_length_m, on_square.imag * body.half_width_m)
    return complex(car.x, car.y) + local * complex(math.cos(car.angle), math.sin(car.angle))


@inline
def _clearance_m(ground: GroundMap, place: complex) -> float:
    return clearance_at(ground, place.real, place.imag)


@kernel
def _nearest_touch(
    ground: GroundMap, cars: Array[Moment], bodies: Array[CarOutline], index: int
) -> tuple[complex, complex, bool]:
    """The fields of a `Touch`, whose direction may have any length."""
    car = cars[index]
    least_m, nearest, other_car = math.inf, complex(car.x, car.y), -1
    for step in range(4 * _OUTLINE_STEPS):
        place = _on_outline(car, bodies[index], step)
        gap_m = _clearance_m(ground, place)
        if gap_m < least_m:
            least_m, nearest, other_car = gap_m, place, -1
        for other in range(len(cars)):
            gap_m = _gap_m(cars[other], bodies[other], place)
            if other != index and gap_m < least_m:
                least_m, nearest, other_car = gap_m, place, other
    if other_car >= 0:
        return nearest, complex(car.x - cars[other_car].x, car.y - cars[other_car].y), False
    east = _clearance_m(ground, nearest + _SLOPE_STEP_M) - least_m
    north = _clearance_m(ground, nearest + 1j * _SLOPE_STEP_M) - least_m
    away = complex(east, north)
    return nearest - least_m * away / most(abs(away), 1e-9), away, True


@kernel
def first_strike(
    frames: Array[Array[Moment]], bodies: Array[CarOutline], targets: Array[Target]
) -> tuple[int, int, int]:
    """The frame, the car and the target, when a moving car is first over a target. All are -1 if none ever is."""
    for frame in range(len(frames)):
        for index in range(len(bodies)):
            car = frames[frame, index]
            if not math.hypot(car.vx, car.vy) > _SLOWEST_STRIKE_MS:
                continue
            for number in range(len(targets)):
                target = targets[number]
                is_near = abs(target.x - car.x) < _CAR_REACH_M and abs(target.y - car.y) < _CAR_REACH_M
                if not is_near or car.time_s < target.rest_s:
                    continue
                if _gap_m(car, bodies[index], complex(target.x, target.y)) < _THING_RADIUS_M:
                    return frame, index, number
    return -1, -1, -1
