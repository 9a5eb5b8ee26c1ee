"""The engine and its automatic gearbox."""

import math

from physics.jit import Record, clamp, inline, least, most
from physics.specs import TORQUE_SAMPLES
from physics.units import DT

RPM_PER_RAD_S = 30 / math.pi
STANDSTILL_MS = 0.5
CHANGE_DIRECTION_S = 0.2
REVERSE_LIMIT_MS = 9.0
POWER_LOST_DAMAGED = 0.3


@inline
def torque_at(gearbox: Record, rpm: float) -> float:
    position = least(rpm / gearbox.redline_rpm, 0.9999) * (TORQUE_SAMPLES - 1)
    below = int(position)
    return gearbox.torque_nm[below] + (gearbox.torque_nm[below + 1] - gearbox.torque_nm[below]) * (position - below)


@inline
def pedals(car: Record) -> tuple[float, float]:
    """How hard the car is driven and braked. In reverse the pedals swap jobs."""
    go, stop = clamp(car.controls.throttle, 0.0, 1.0), clamp(car.controls.brake, 0.0, 1.0)
    if car.reversing:
        go, stop = stop, go
    onward_ms = -car.forward_ms if car.reversing else car.forward_ms
    if stop > 0 and go == 0 and onward_ms < STANDSTILL_MS and (car.speed_ms < STANDSTILL_MS or car.reversing):
        car.stopped_s += DT
        if car.reversing or car.stopped_s > CHANGE_DIRECTION_S:
            car.reversing = not car.reversing
            car.stopped_s, car.gear = 0.0, 0
    else:
        car.stopped_s = 0.0
    if go == 0 and car.speed_ms < STANDSTILL_MS:
        stop = 1.0  # the gearbox holds a stopped car on a hill
    return go, stop


@inline
def shift(car: Record, engine: Record, gearbox: Record) -> None:
    """Choose the gear by road speed, so that wheelspin does not make the box hunt."""
    car.shifting_s = most(0.0, car.shifting_s - DT)
    if car.reversing or car.shifting_s > 0:
        return
    revs = abs(car.forward_ms) * RPM_PER_RAD_S / gearbox.redline_rpm
    # Spinning wheels reach the red line before the road speed does.
    early = 0.14 if car.rpm > 0.985 * gearbox.redline_rpm else 0.0
    if car.gear < gearbox.top_gear and revs * gearbox.turns_per_m[car.gear] > 0.93 - early:
        car.gear += 1
        car.shifting_s = engine.shift_s
    elif car.gear > 0 and revs * gearbox.turns_per_m[car.gear - 1] < 0.72:
        car.gear -= 1


@inline
def deliver(car: Record, engine: Record, gearbox: Record, throttle: float, tread_ms: float) -> tuple[float, float]:
    """The force at the driven wheels, whose mean speed is `tread_ms`, and the engine's inertia as a mass there."""
    turns = gearbox.turns_per_m[car.gear]
    geared_rpm = abs(tread_ms) * turns * RPM_PER_RAD_S
    # Below this speed the clutch slips.
    launch_rpm = gearbox.idle_rpm + throttle * (0.42 * gearbox.redline_rpm - gearbox.idle_rpm)
    car.rpm = most(geared_rpm, launch_rpm)
    limiter = clamp((gearbox.redline_rpm - car.rpm) * 0.01, 0.0, 1.0)
    if car.reversing:
        limiter = -clamp(REVERSE_LIMIT_MS + tread_ms, 0.0, limiter)
    health = 1 - POWER_LOST_DAMAGED * car.damage
    car.pull_n = torque_at(gearbox, car.rpm) * turns * engine.efficiency * health
    if car.shifting_s > 0:
        return 0.0, 0.0
    drag_nm = engine.braking_nm * clamp((geared_rpm - gearbox.idle_rpm) / gearbox.redline_rpm, 0.0, 1.0)
    force = throttle * limiter * car.pull_n - (1 - throttle) * math.copysign(drag_nm * turns, tread_ms)
    return force, engine.inertia_kgm2 * turns * turns if geared_rpm > launch_rpm else 0.0
