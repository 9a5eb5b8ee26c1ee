"""Driving aids. Each is a filter on one control, open to players and rivals alike, and adds no grip.

Each works out the share of its pedal that an axle's tyres can take, and trims that by how far they are slipping.
Slip is the sum of the axle's two `slip_x`: 2 at the peak of grip when driving, and -2 when braking.
"""

import math

from physics.compiling.jit import choose, clamp, inline, least, most
from physics.packed_spec import PackedSpec
from physics.records import FRONT_LEFT, REAR_LEFT, Car, Wheel

_LEAST_SPARE = 0.3
"""The squared share of a tyre's grip that the pedals may use however hard it is cornering."""

_ANTI_LOCK_FROM_MS = 2
_BRAKE_TRIM, _BRAKE_TRIM_PER_SLIP = 1.5, 0.25  # 1 at the peak of grip
_LEAST_BRAKE_TRIM, _MOST_BRAKE_TRIM = 0.3, 1.08

_TRACTION_FROM_MS = -1  # traction control does not act in reverse
_THROTTLE_TRIM, _THROTTLE_TRIM_PER_SLIP = 1.6, 0.35  # 1 just short of the peak
_LEAST_THROTTLE_TRIM, _MOST_THROTTLE_TRIM = 0.1, 1.25
_CRAWL_SPARE, _CRAWL_SPARE_PER_MS = 1.7, 0.35  # all of the grip up to 2 m/s, falling to `_LEAST_SPARE` at 4 m/s


@inline
def _spare(wheel: Wheel) -> float:
    """The share of its grip that a wheel can give along the road, beside what it is giving across it."""
    across = wheel.slip_y * wheel.stiffness
    return math.sqrt(most(1 - across * across, _LEAST_SPARE))


@inline
def _axle_brake(car: Car, spec: PackedSpec, left_wheel: int) -> float:
    """The share of full brake that an axle can take."""
    left, right = car.wheels[left_wheel], car.wheels[left_wheel + 1]
    spare_n = left.limit_n * _spare(left) + right.limit_n * _spare(right)
    able = spare_n * (0.5 / spec.corners[left_wheel].brake_n) / (1 + left.brake_gain)
    trim = _BRAKE_TRIM + _BRAKE_TRIM_PER_SLIP * (left.slip_x + right.slip_x)
    return able * clamp(trim, _LEAST_BRAKE_TRIM, _MOST_BRAKE_TRIM)


@inline
def anti_lock(car: Car, spec: PackedSpec, brake: float) -> float:
    """No more brake than either axle can take, and less while one is locking."""
    limit = least(_axle_brake(car, spec, FRONT_LEFT), _axle_brake(car, spec, REAR_LEFT))
    return least(brake, choose(car.forward_ms > _ANTI_LOCK_FROM_MS, limit, 1.0))


@inline
def _axle_throttle(car: Car, spec: PackedSpec, left_wheel: int) -> float:
    """The share of full throttle that an axle can take."""
    left, right = car.wheels[left_wheel], car.wheels[left_wheel + 1]
    drive_share = 2 * spec.corners[left_wheel].drive_share
    # At a crawl nothing is kept for cornering, or a car with its wheels turned could not pull out of sand.
    crawling = math.sqrt(clamp(_CRAWL_SPARE - _CRAWL_SPARE_PER_MS * car.forward_ms, _LEAST_SPARE, 1.0))
    spare_n = left.limit_n * most(_spare(left), crawling) + right.limit_n * most(_spare(right), crawling)
    able = spare_n / most(drive_share * car.pull_n, 1.0)
    trim = _THROTTLE_TRIM - _THROTTLE_TRIM_PER_SLIP * (left.slip_x + right.slip_x)
    return choose(drive_share > 0, able * clamp(trim, _LEAST_THROTTLE_TRIM, _MOST_THROTTLE_TRIM), 1.0)


@inline
def traction_control(car: Car, spec: PackedSpec, throttle: float) -> float:
    """No more throttle than the driven wheels can take, and less while they spin."""
    limit = least(_axle_throttle(car, spec, FRONT_LEFT), _axle_throttle(car, spec, REAR_LEFT))
    return least(throttle, choose(car.forward_ms > _TRACTION_FROM_MS, limit, 1.0))
