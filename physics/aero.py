"""Drag, downforce and the slipstream."""

import numpy as np

from physics.jit import Record, inline
from physics.units import AIR_DENSITY

WAKE_LENGTH_M = 45.0
WAKE_HALF_WIDTH_M = 2.2
WAKE_SHELTER = 0.5
"""Share of the drag and downforce lost right on another car's tail."""
DRAG_GAINED_DAMAGED = 0.3


@inline
def air_forces(car: Record, aero: Record) -> tuple[float, float]:
    """Drag per m/s of velocity, and downforce."""
    half_density = 0.5 * AIR_DENSITY * (1 - car.tow)
    drag = half_density * aero.drag_area_m2 * (1 + DRAG_GAINED_DAMAGED * car.damage) * car.speed_ms
    return drag, half_density * aero.downforce_area_m2 * car.forward_ms**2


@inline
def find_tows(cars: np.ndarray) -> None:
    """Set each car's `tow` from the strongest wake that it is in."""
    for car in cars:
        car.tow = 0.0
        for leader in cars:
            if not leader.active or leader.speed_ms < 5 or car.vx * leader.vx + car.vy * leader.vy <= 0:
                continue
            dx, dy = leader.x - car.x, leader.y - car.y
            behind = (dx * leader.vx + dy * leader.vy) / leader.speed_ms
            aside = (dx * leader.vy - dy * leader.vx) / leader.speed_ms
            if 1 < behind < WAKE_LENGTH_M and abs(aside) < WAKE_HALF_WIDTH_M:
                shelter = (1 - behind / WAKE_LENGTH_M) * (1 - (aside / WAKE_HALF_WIDTH_M) ** 2)
                car.tow = max(car.tow, WAKE_SHELTER * shelter * min(1.0, leader.speed_ms / max(car.speed_ms, 1.0)))
