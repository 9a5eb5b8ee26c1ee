"""Drag, downforce and the slipstream."""

from assets.records import Array
from physics.car_file import Aero
from physics.compiling.jit import choose, inline, least, most
from physics.compiling.lanes import lane, over_lanes
from physics.records import Car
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
    drag_area_m2 = aero.drag_area_m2 + car.tuning.drag_m2
    drag = half_density * drag_area_m2 * (1 + DRAG_GAINED_DAMAGED * car.damage) * car.speed_ms
    downforce_n = half_density * (aero.downforce_area_m2 + car.tuning.downforce_m2) * car.forward_ms**2
    return drag, downforce_n


@inline
def find_tows(cars: Array[Car]) -> None:
    """Set each car's `tow` from the strongest wake that it is in."""
    for i in range(len(cars)):
        lane(cars, i).tow = 0.0
    for i in range(len(cars)):
        leader = lane(cars, i)
        if leader.active and leader.speed_ms >= _WAKE_FROM_MS:
            along_x, along_y = leader.vx / leader.speed_ms, leader.vy / leader.speed_ms
            _follow_wake(cars, leader.x, leader.y, along_x, along_y, leader.speed_ms)


@over_lanes
def _follow_wake(car: Car, x: float, y: float, along_x: float, along_y: float, speed_ms: float) -> None:
    """The wake is that of a car at x and y, which is going along a unit vector."""
    dx, dy = x - car.x, y - car.y
    behind_m = dx * along_x + dy * along_y
    aside = (dx * along_y - dy * along_x) * (1 / WAKE_HALF_WIDTH_M)
    shelter = most(1 - behind_m * (1 / WAKE_LENGTH_M), 0.0) * most(1 - aside * aside, 0.0)
    speed_share = least(1.0, speed_ms / most(car.speed_ms, 1.0))  # a slower leader shelters less
    is_following = (behind_m > _WAKE_START_M) & (car.vx * along_x + car.vy * along_y > 0)
    car.tow = max(car.tow, choose(is_following, WAKE_SHELTER * shelter * speed_share, 0.0))
