"""Collisions as the car feels them: any change of velocity that its own forces did not cause."""

import math

from physics.jit import Record, inline
from physics.units import DT

HARMLESS_MS = 2.5
DAMAGE_PER_MS = 0.018
SAME_IMPACT_S = 0.5


@inline
def feel_impact(car: Record, jolt_x: float, jolt_y: float, takes_damage: bool) -> None:
    """Count a collision, and damage the body and the two tyres on the side that was hit."""
    car.since_impact_s += DT
    car.impact_ms = 0.0
    squared = jolt_x * jolt_x + jolt_y * jolt_y
    if squared < 1e-4:
        return
    car.impact_ms = math.sqrt(squared)
    if car.since_impact_s > SAME_IMPACT_S:
        car.impacts += 1
    car.since_impact_s = 0.0
    if takes_damage and car.impact_ms > HARMLESS_MS:
        harm = (car.impact_ms - HARMLESS_MS) * DAMAGE_PER_MS
        car.damage = min(1.0, car.damage + harm)
        for w in range(4):
            wheel = car.wheels[w]
            if (wheel.x - car.x) * jolt_x + (wheel.y - car.y) * jolt_y < 0:
                wheel.damage = min(1.0, wheel.damage + harm)
