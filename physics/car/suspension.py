"""Springs, dampers and the body that rides on them. pymunk keeps the plane; height and tilt are kept here."""

from physics.compiling.jit import clamp, inline, most
from physics.records import Car, Wheel
from physics.specs import Chassis, Corner
from physics.units import DT, GRAVITY, STEPS_PER_SECOND

BUMP_STOP_N_M = 150_000.0
BOTTOMING_FRICTION = 0.6
"""Share of a bump stop's force that drags the car back."""
MAX_DAMPER_MS = 4.0
# Cars neither roll over nor somersault.
MAX_TILT = 0.7
AIR_TILT_DAMPING_PER_S = 3.0

_BUMP_STOP_REBOUND = 0.3  # the share of its force that a bump stop gives back, so that a heavy landing does not bounce


@inline
def compression(car: Car, wheel: Wheel) -> float:
    """How far the ground pushes the wheel up from where it rests; negative as it drops."""
    return wheel.ground_m - car.z - car.tilt_x * (wheel.x - car.x) - car.tilt_y * (wheel.y - car.y)


@inline
def support(wheel: Wheel, corner: Corner, travel_m: float, now_m: float, opposite_m: float) -> float:
    """Set the wheel's load from its compression and the other side's; return the part that the bump stop takes."""
    closing_ms = clamp((now_m - wheel.compression_m) * STEPS_PER_SECOND, -MAX_DAMPER_MS, MAX_DAMPER_MS)
    wheel.compression_m = now_m
    spring_n = corner.static_load_n + corner.spring_n_m * now_m
    bottomed_n = BUMP_STOP_N_M * most(0.0, now_m - travel_m) * (1.0 if closing_ms > 0 else _BUMP_STOP_REBOUND)
    load_n = spring_n + corner.damper_ns_m * closing_ms + corner.anti_roll_n_m * (now_m - opposite_m) + bottomed_n
    wheel.load_n = most(load_n, 0.0) if spring_n > 0 else 0.0
    return bottomed_n


@inline
def ride(car: Car, chassis: Chassis, lift_n: float, nose_up_nm: float, left_up_nm: float) -> None:
    """Advance heave, pitch and roll by a step."""
    car.vz += (lift_n / chassis.mass_kg - GRAVITY) * DT
    car.z += car.vz * DT
    pitch_accel = nose_up_nm / chassis.pitch_inertia_kgm2
    roll_accel = left_up_nm / chassis.roll_inertia_kgm2
    kept = 1 - AIR_TILT_DAMPING_PER_S * DT if car.support_n == 0 else 1.0
    car.tilt_rate_x = car.tilt_rate_x * kept + (pitch_accel * car.cos - roll_accel * car.sin) * DT
    car.tilt_rate_y = car.tilt_rate_y * kept + (pitch_accel * car.sin + roll_accel * car.cos) * DT
    car.tilt_x = clamp(car.tilt_x + car.tilt_rate_x * DT, -MAX_TILT, MAX_TILT)
    car.tilt_y = clamp(car.tilt_y + car.tilt_rate_y * DT, -MAX_TILT, MAX_TILT)
