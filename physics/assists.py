"""Driving aids. Each is a filter on one control, open to players and rivals alike, and adds no grip."""

import math

from physics.jit import Record, clamp, inline, least, most


@inline
def _spare(wheel: Record, at_least: float = 0.3) -> float:
    """The force a wheel can give along the road, beside what it is giving across it."""
    across = wheel.slip_y * wheel.stiffness
    return wheel.limit_n * math.sqrt(most(1 - across * across, at_least))


@inline
def _axle_brake(car: Record, spec: Record, first: int) -> float:
    left, right = car.wheels[first], car.wheels[first + 1]
    able = (_spare(left) + _spare(right)) / (2 * spec.corners[first].brake_n)
    return able * clamp(1.5 + 0.25 * (left.slip_x + right.slip_x), 0.3, 1.08)


@inline
def anti_lock(car: Record, spec: Record, brake: float) -> float:
    """No more brake than either axle can take, and less while one is locking."""
    limit = least(_axle_brake(car, spec, 0), _axle_brake(car, spec, 2))
    return least(brake, limit if car.forward_ms > 2 else 1.0)


@inline
def _axle_throttle(car: Record, spec: Record, first: int) -> float:
    left, right = car.wheels[first], car.wheels[first + 1]
    share = 2 * spec.corners[first].drive_share
    # At a crawl nothing is kept for cornering, or a car with its wheels turned could not pull out of sand.
    at_least = clamp(1.7 - 0.35 * car.forward_ms, 0.3, 1.0)
    able = (_spare(left, at_least) + _spare(right, at_least)) / most(share * car.pull_n, 1.0)
    return able * clamp(1.6 - 0.35 * (left.slip_x + right.slip_x), 0.1, 1.25) if share > 0 else 1.0


@inline
def traction_control(car: Record, spec: Record, throttle: float) -> float:
    """No more throttle than the driven wheels can take, and less while they spin."""
    limit = least(_axle_throttle(car, spec, 0), _axle_throttle(car, spec, 2))
    return least(throttle, limit if car.forward_ms > -1 else 1.0)
