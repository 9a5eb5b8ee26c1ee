"""Springs, dampers and the body that rides on them. pymunk keeps the plane; height and tilt are kept here."""

from physics.jit import Record, clamp, inline, most
from physics.units import DT, GRAVITY, STEPS_PER_SECOND

BUMP_STOP_N_M = 150_000.0
BOTTOMING_FRICTION = 0.6
MAX_DAMPER_MS = 4.0
# Cars neither roll over nor somersault.
MAX_TILT = 0.7
AIR_TILT_DAMPING_PER_S = 3.0


@inline
def compression(car: Record, wheel: Record) -> float:
    """How far the ground pushes the wheel up from where it rests; negative as it drops."""
    return wheel.ground_m - car.z - car.tilt_x * (wheel.x - car.x) - car.tilt_y * (wheel.y - car.y)


@inline
def support(wheel: Record, corner: Record, travel_m: float, now_m: float, opposite_m: float) -> float:
    """Set the wheel's load from its compression and the other side's; return the part that the bump stop takes."""
    speed = clamp((now_m - wheel.compression_m) * STEPS_PER_SECOND, -MAX_DAMPER_MS, MAX_DAMPER_MS)
    wheel.compression_m = now_m
    spring = corner.static_load_n + corner.spring_n_m * now_m
    # The stop gives little back, so a heavy landing does not bounce.
    bottomed = BUMP_STOP_N_M * most(0.0, now_m - travel_m) * (1.0 if speed > 0 else 0.3)
    load = spring + corner.damper_ns_m * speed + corner.anti_roll_n_m * (now_m - opposite_m) + bottomed
    wheel.load_n = most(load, 0.0) if spring > 0 else 0.0
    return bottomed


@inline
def ride(car: Record, chassis: Record, lift_n: float, nose_up_nm: float, left_up_nm: float) -> None:
    """Advance heave, pitch and roll by a step."""
    car.vz += (lift_n / chassis.mass_kg - GRAVITY) * DT
    car.z += car.vz * DT
    pitch, roll = nose_up_nm / chassis.pitch_inertia_kgm2, left_up_nm / chassis.roll_inertia_kgm2
    kept = 1 - AIR_TILT_DAMPING_PER_S * DT if car.support_n == 0 else 1.0
    car.tilt_rate_x = car.tilt_rate_x * kept + (pitch * car.cos - roll * car.sin) * DT
    car.tilt_rate_y = car.tilt_rate_y * kept + (pitch * car.sin + roll * car.cos) * DT
    car.tilt_x = clamp(car.tilt_x + car.tilt_rate_x * DT, -MAX_TILT, MAX_TILT)
    car.tilt_y = clamp(car.tilt_y + car.tilt_rate_y * DT, -MAX_TILT, MAX_TILT)
