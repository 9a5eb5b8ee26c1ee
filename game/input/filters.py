"""From what a player asks for to the car's controls: the speed-dependent lock, and the optional assists."""

import numpy as np

from physics.assists import anti_lock, traction_control
from physics.jit import clamp, kernel
from physics.units import AIR_DENSITY, GRAVITY

YAW_GAIN_S = 0.26


@kernel
def filter_controls(
    cars: np.ndarray,
    i: int,
    specs: np.ndarray,
    steer: float,
    throttle: float,
    brake: float,
    traction: bool,
    abs_on: bool,
    counter_steer: bool,
) -> tuple[float, float, float]:
    """`steer` is a share of the hardest turn that the car can hold at its speed."""
    car, spec = cars[i], specs[0]
    front, rear, speed = car.wheels[0], car.wheels[2], max(car.forward_ms, 3.0)
    pressed = 0.5 * AIR_DENSITY * spec.aero.downforce_area_m2 * speed * speed / spec.chassis.mass_kg
    # Heavy ground takes some of the grip just to keep the car moving, and full lock leaves it that much.
    ground = (front.ground.grip + car.wheels[1].ground.grip - front.ground.rolling - car.wheels[1].ground.rolling) / 2
    grip_ms2 = (GRAVITY + pressed) * spec.tyres.front_grip * ground
    peak = spec.corners[0].peak_slip * front.ground.softness
    turn = min(spec.chassis.wheelbase_m * grip_ms2 / (speed * speed), spec.lock_rad)
    angle = steer * (turn + 0.45 * peak)

    tail = clamp((car.left_ms + car.yaw_rate * spec.corners[2].x_m) / speed, -0.8, 0.8) if car.forward_ms > 3 else 0.0
    held = 0.5 * spec.corners[2].peak_slip
    sliding = tail - clamp(tail, -held, held)
    if counter_steer and car.forward_ms > 3:
        angle += YAW_GAIN_S * (steer * turn * speed / spec.chassis.wheelbase_m - car.yaw_rate) + 1.1 * sliding
        course = tail + car.yaw_rate * spec.chassis.wheelbase_m / speed
        angle = clamp(angle, course - 1.1 * peak - turn / 2, course + 1.1 * peak + turn / 2)
    elif steer * sliding > 0:
        angle += abs(steer) * sliding  # catching a slide takes more lock than gripping does

    # On loose ground a car has to slide to turn at all, so the pedals allow more of it.
    calm = clamp(1 - 4 * (abs(sliding) - 3 * held * rear.ground.looseness), 0.2, 1.0)
    if traction:
        throttle = calm * traction_control(car, spec, throttle)
    if abs_on:
        brake = calm * anti_lock(car, spec, brake)
    return clamp(angle / spec.lock_rad, -1.0, 1.0), throttle, brake
