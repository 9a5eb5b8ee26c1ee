"""From a wish to turn and a wish for speed to ordinary controls."""

from ai.arena.state import TICK_S
from physics.jit import Record, clamp, most, routine

STUCK_AFTER_S, BACKING_S = 0.4, 1.2
FULL_LOCK_BELOW_MS = 8.0


@routine
def drive(car: Record, fighter: Record, turn: float, wanted_ms: float) -> None:
    """No brain has a reverse gear, so a car that is pushing at something and not moving backs off by reflex."""
    controls = car.controls
    fighter.stuck_s = fighter.stuck_s + TICK_S if wanted_ms > 1.5 and car.speed_ms < 0.8 else 0.0
    if fighter.backing_s > 0:
        fighter.backing_s, fighter.stuck_s = fighter.backing_s - TICK_S, 0.0
        controls.throttle, controls.brake = 0.0, 1.0
    elif fighter.stuck_s > STUCK_AFTER_S:
        fighter.backing_s, controls.steer = BACKING_S, -1.0 if turn > 0 else 1.0
    else:
        controls.steer = clamp(turn, -1.0, 1.0) * FULL_LOCK_BELOW_MS / most(car.forward_ms, FULL_LOCK_BELOW_MS)
        spinning = most(car.wheels[0].skid_ms, car.wheels[2].skid_ms) > 5
        controls.throttle = clamp(0.5 * (wanted_ms - car.forward_ms), 0.0, 0.45 if spinning else 1.0)
        controls.brake = clamp(0.2 * (car.forward_ms - wanted_ms - 2), 0.0, 0.7)
