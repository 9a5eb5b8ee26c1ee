"""Drag, downforce and the slipstream."""

from assets.records import Array
from physics.compiling.jit import inline
from physics.records import Car
from physics.specs import Aero
from physics.units import AIR_DENSITY

WAKE_LENGTH_M = 45.0
WAKE_HALF_WIDTH_M = 2.2
WAKE_SHELTER = 0.5
"""Share of the drag and downforce lost right on another car's tail."""
DRAG_GAINED_DAMAGED = 0.3

_WAKE_FROM_MS = 5  # a slower car leaves no wake
_WAKE_START_M = 1  # behind a car's centre, so that a car is never in its own wake


@inline
def air_forces(car: Car, aero: Aero) -> tuple[float, float]:
    """Drag in newtons per m/s of velocity, and downforce in newtons."""
    half_density = 0.5 * AIR_DENSITY * (1 - car.tow)
    drag = half_density * aero.drag_area_m2 * (1 + DRAG_GAINED_DAMAGED * car.damage) * car.speed_ms
    downforce_n = half_density * aero.downforce_area_m2 * car.forward_ms**2
    return drag, downforce_n


@inline
def find_tows(cars: Array[Car]) -> None:
    """Set each car's `tow` from the strongest wake that it is in."""
    for car in cars:
        car.tow = 0.0
        for leader in cars:
            if not leader.active or leader.speed_ms < _WAKE_FROM_MS:
                continue
            if car.vx * leader.vx + car.vy * leader.vy <= 0:  # they are not going the same way
                continue
            dx, dy = leader.x - car.x, leader.y - car.y
            behind_m = (dx * leader.vx + dy * leader.vy) / leader.speed_ms
            aside_m = (dx * leader.vy - dy * leader.vx) / leader.speed_ms
            if _WAKE_START_M < behind_m < WAKE_LENGTH_M and abs(aside_m) < WAKE_HALF_WIDTH_M:
                shelter = (1 - behind_m / WAKE_LENGTH_M) * (1 - (aside_m / WAKE_HALF_WIDTH_M) ** 2)
                speed_share = min(1.0, leader.speed_ms / max(car.speed_ms, 1.0))  # a slower leader shelters less
                car.tow = max(car.tow, WAKE_SHELTER * shelter * speed_share)
