"""Collisions as the car feels them: any change of velocity that its own forces did not cause."""

import math

from physics.compiling.jit import inline
from physics.records import WHEELS, Car
from physics.units import DT

HARMLESS_MS = 2.5
DAMAGE_PER_MS = 0.018
SAME_IMPACT_S = 0.5
"""Jolts closer together than this count as one collision."""

_LEAST_JOLT_SQUARED = 1e-4  # (m/s)²; a smaller one is rounding


@inline
def feel_impact(car: Car, jolt_x: float, jolt_y: float, takes_damage: bool) -> None:
    """Count a collision, and damage the body and the two tyres on the side that was hit. The jolt is in m/s."""
    car.since_impact_s += DT
    car.impact_ms = 0.0
    jolt_squared = jolt_x * jolt_x + jolt_y * jolt_y
    if jolt_squared < _LEAST_JOLT_SQUARED:
        return
    car.impact_ms = math.sqrt(jolt_squared)
    if car.since_impact_s > SAME_IMPACT_S:
        car.impacts += 1
    car.since_impact_s = 0.0
    if takes_damage and car.impact_ms > HARMLESS_MS:
        harm = (car.impact_ms - HARMLESS_MS) * DAMAGE_PER_MS
        car.damage = min(1.0, car.damage + harm)
        for w in range(WHEELS):
            wheel = car.wheels[w]
            on_side_hit = (wheel.x - car.x) * jolt_x + (wheel.y - car.y) * jolt_y < 0
            if on_side_hit:
                wheel.damage = min(1.0, wheel.damage + harm)
