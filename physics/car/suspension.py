"""Springs, dampers and the body that rides on them. pymunk keeps the plane; height and tilt are kept here."""

from physics.car_file import Chassis
from physics.compiling.jit import choose, clamp, inline, most
from physics.packed_spec import Corner
from physics.records import Car, Wheel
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
def compress(car: Car, wheel: Wheel) -> None:
    """Move a wheel up or down with the ground."""
    now_m = compression(car, wheel)
    wheel.closing_ms = clamp((now_m - wheel.compression_m) * STEPS_PER_SECOND, -MAX_DAMPER_MS, MAX_DAMPER_MS)
    wheel.compression_m = now_m


@inline
def support(wheel: Wheel, opposite: Wheel, corner: Corner, travel_m: float) -> None:
    """Set a wheel's load from its compression, and that of the other wheel on its axle."""
    firmness = 1 + wheel.spring_gain
    spring_n = corner.static_load_n + corner.spring_n_m * firmness * wheel.compression_m
    share = choose(wheel.closing_ms > 0, 1.0, _BUMP_STOP_REBOUND)
    wheel.bottomed_n = BUMP_STOP_N_M * most(0.0, wheel.compression_m - travel_m) * share
    anti_roll_n = corner.anti_roll_n_m * firmness * (wheel.compression_m - opposite.compression_m)
    load_n = spring_n + corner.damper_ns_m * wheel.closing_ms + anti_roll_n + wheel.bottomed_n
    wheel.load_n = choose(spring_n > 0, most(load_n, 0.0), 0.0)


@inline
def ride(car: Car, chassis: Chassis, lift_n: float, nose_up_nm: float, left_up_nm: float) -> None:
    """Advance heave, pitch and roll by a step."""
    car.vz += (lift_n * (1 / chassis.mass_kg) - GRAVITY) * DT
    car.z += car.vz * DT
    pitch_accel = nose_up_nm * (1 / chassis.pitch_inertia_kgm2)
    roll_accel = left_up_nm * (1 / chassis.roll_inertia_kgm2)
    kept = choose(car.support_n == 0, 1 - AIR_TILT_DAMPING_PER_S * DT, 1.0)
    car.tilt_rate_x = car.tilt_rate_x * kept + (pitch_accel * car.cos - roll_accel * car.sin) * DT
    car.tilt_rate_y = car.tilt_rate_y * kept + (pitch_accel * car.sin + roll_accel * car.cos) * DT
    car.tilt_x = clamp(car.tilt_x + car.tilt_rate_x * DT, -MAX_TILT, MAX_TILT)
    car.tilt_y = clamp(car.tilt_y + car.tilt_rate_y * DT, -MAX_TILT, MAX_TILT)
