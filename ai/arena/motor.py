"""Turning the steering and speed that a brain wants into ordinary controls."""

from ai.arena.state import TICK_S, Fighter
from assets.records import Array
from physics.car.assists import traction_control
from physics.compiling.jit import clamp, inline, kernel, most, routine
from physics.packed_spec import PackedSpec
from physics.records import FRONT_LEFT, REAR_LEFT, Car

_PUSHING_MS = 1.5  # a car is stuck if it wants more speed than this,
_STILL_MS = 0.8  # and has less than this,
STUCK_AFTER_S = 0.4  # for this long
BACKING_S = 1.2

FULL_LOCK_BELOW_MS = 8.0
"""Above this speed the steering is scaled down in proportion."""
_THROTTLE_PER_MS = 0.5  # for each m/s too slow
_SPINNING_MS = 5.0  # with a tyre sliding this fast,
_SPINNING_THROTTLE = 0.45  # the throttle is limited to this
_COASTING_MS = 2.0  # a car brakes once it is this much too fast,
_BRAKE_PER_MS = 0.2  # by this much for each m/s more
_MOST_BRAKE = 0.7
_TRACTION_FROM_MS = 3.0  # traction control acts on a car whose tyres slide this fast


@inline
def _skid_ms(car: Car) -> float:
    return most(car.wheels[FRONT_LEFT].skid_ms, car.wheels[REAR_LEFT].skid_ms)


@routine
def drive(car: Car, fighter: Fighter, turn: float, wanted_ms: float) -> None:
    """`turn` is 1 for full left lock. No brain has a reverse gear, so a stuck car backs off by reflex."""
    controls = car.controls
    pushing = wanted_ms > _PUSHING_MS and car.speed_ms < _STILL_MS
    fighter.stuck_s = fighter.stuck_s + TICK_S if pushing else 0.0
    if fighter.backing_s > 0:
        fighter.backing_s -= TICK_S
        fighter.stuck_s = 0.0
        controls.throttle = 0.0
        controls.brake = 1.0  # which reverses
    elif fighter.stuck_s > STUCK_AFTER_S:
        fighter.backing_s = BACKING_S
        controls.steer = -1.0 if turn > 0 else 1.0
    else:
        controls.steer = clamp(turn, -1.0, 1.0) * FULL_LOCK_BELOW_MS / most(car.forward_ms, FULL_LOCK_BELOW_MS)
        spinning = _skid_ms(car) > _SPINNING_MS
        most_throttle = _SPINNING_THROTTLE if spinning else 1.0
        controls.throttle = clamp(_THROTTLE_PER_MS * (wanted_ms - car.forward_ms), 0.0, most_throttle)
        controls.brake = clamp(_BRAKE_PER_MS * (car.forward_ms - wanted_ms - _COASTING_MS), 0.0, _MOST_BRAKE)


@kernel
def ease_throttles(cars: Array[Car], specs: Array[PackedSpec], count: int) -> None:
    """Traction control for the first `count` cars. No brain feels its tyres, so on ice it would spin on the spot."""
    for i in range(count):
        car = cars[i]
        if _skid_ms(car) > _TRACTION_FROM_MS:
            car.controls.throttle = traction_control(car, specs[car.model], car.controls.throttle)
