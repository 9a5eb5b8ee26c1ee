"""Bodywork digs into a barrier that it leans on, so that a wall is never the quick way round a corner.

Friction alone cannot do that: enough friction to stop a wall rider would also spin a car that only brushes the wall.
"""

from physics.car_file import Chassis
from physics.compiling.jit import clamp, inline, least, most
from physics.packed_spec import PackedSpec
from physics.records import Car
from physics.road.terrain import clearance_at
from physics.units import DT
from tracks.ground import GroundMap

GRAZE_MS = 1.5
"""Up to this much `leaning_ms` costs only friction. At twice as much, the wall bites in full."""
LEANING_FADES_S = 4.0
BITE = 3.0
"""The speed that a full bite takes, for each m/s of the wall's push."""
MOST_SNAG = 1.5
SNAG_S = 1.6
"""The bodywork drags for about this long after a bite. If it were over at once, a wall would make a good brake."""
FREE_BELOW_MS = 5.0
"""No bite slows a car below this, so that it can always drive away."""

_TOUCHING_M = 0.35  # from a corner of the body, which allows for the map's coarseness


@inline
def scrape(car: Car, spec: PackedSpec, ground: GroundMap) -> None:
    """Update the car's `leaning_ms` and `snag`. Call it after `feel_impact`."""
    car.leaning_ms *= 1 - DT / LEANING_FADES_S
    car.snag *= 1 - DT / SNAG_S
    if car.impact_ms > 0 and car.speed_ms > FREE_BELOW_MS and touches_solid(car, spec, ground):
        car.leaning_ms += least(car.impact_ms, 2 * GRAZE_MS)
        depth = clamp(car.leaning_ms / GRAZE_MS - 1, 0.0, 1.0)
        car.snag = least(car.snag + depth * BITE * car.impact_ms / car.speed_ms, MOST_SNAG)


@inline
def scraping_drag(car: Car, chassis: Chassis) -> float:
    """The drag that scraping leaves on a car, in newtons per m/s of velocity."""
    return car.snag * (chassis.mass_kg / SNAG_S) * (1 - FREE_BELOW_MS / most(car.speed_ms, FREE_BELOW_MS))


@inline
def touches_solid(car: Car, spec: PackedSpec, ground: GroundMap) -> bool:
    """Whether a corner of the body touches a barrier or an obstacle. If not, any impact came from another car."""
    chassis = spec.chassis
    middle_m = spec.middle_ahead_m
    for ahead_m in (middle_m + chassis.length_m / 2, middle_m - chassis.length_m / 2):
        for left_m in (chassis.width_m / 2, -chassis.width_m / 2):
            x = car.x + ahead_m * car.cos - left_m * car.sin
            y = car.y + ahead_m * car.sin + left_m * car.cos
            if clearance_at(ground, x, y) < _TOUCHING_M:
                return True
    return False
