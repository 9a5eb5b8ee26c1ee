"""A pilot's part in a car that a brain drives.

A brain does not sense other cars. As in the article, avoiding them interrupts its driving: the pilot takes the wheel to
pass, defend, make room, recover or stop at the pits, along the line that the brain drives when it is alone.
"""

import math

from ai.racecraft.grip import speed_for_grip
from ai.racecraft.guide import GuideSample
from ai.racecraft.recovery import HELD_MS
from ai.racecraft.state import Pilot
from ai.waypoints.steering import work_pedals
from ai.waypoints.technique import PLAIN
from physics.compiling.jit import inline
from physics.packed_spec import PackedSpec
from physics.records import Car

_GROWN_FOR_GRIP = 0.85
"""A brain grew up with at least this share of its car's grip. With less, as in rain, the pilot limits its speed."""


@inline
def lets_brain_steer(pilot: Pilot, low_m: float, high_m: float, is_clear_to_steer: bool, limit_ms: float) -> bool:
    """The offsets and the speed come from `traffic_limits`. Beside another car, a brain only steers on its line."""
    is_alone = low_m == -math.inf and high_m == math.inf
    is_interrupted = pilot.lane_m != 0 or pilot.blocked_m != 0 or pilot.pit_side != 0 or limit_ms < HELD_MS
    return not is_interrupted and (is_alone or is_clear_to_steer)


@inline
def hold_back_brain(car: Car, spec: PackedSpec, pilot: Pilot, soon: GuideSample, limit_ms: float) -> None:
    """Ease the pedals that a brain has set, as far as the car ahead or a slippery road demands."""
    if pilot.minds_grip and pilot.grip_ratio < _GROWN_FOR_GRIP:
        limit_ms = min(limit_ms, speed_for_grip(soon.speed_ms, soon, pilot.grip_ratio))
    if limit_ms < math.inf:
        throttle, brake = car.controls.throttle, car.controls.brake
        work_pedals(car, spec, limit_ms, 0.0, PLAIN)
        car.controls.throttle = min(car.controls.throttle, throttle)
        car.controls.brake = max(car.controls.brake, brake)
