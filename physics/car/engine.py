"""The engine and its automatic gearbox."""

import math

import numpy as np

from physics.compiling.jit import choose, clamp, inline, most
from physics.packed_spec import TORQUE_SAMPLES, Gearbox, PackedEngine
from physics.records import Car
from physics.units import DT

RPM_PER_RAD_S = 30 / math.pi
STANDSTILL_MS = 0.5
CHANGE_DIRECTION_S = 0.2
"""How long the brake is held at a standstill before it selects reverse."""
REVERSE_LIMIT_MS = 9.0
POWER_LOST_DAMAGED = 0.3

# Engine speeds, as shares of the red line.
_CHANGE_UP_AT = 0.93
_CHANGE_DOWN_AT = 0.72  # in the gear below
_ON_LIMITER_AT = 0.985
_EARLIER_ON_LIMITER = 0.14
_CLUTCH_GRIPS_AT = 0.42  # at full throttle
_TORQUE_TABLE_END = 0.9999  # short of the table's last sample, so that there is always a next sample

_LIMITER_FADE_PER_RPM = 0.01
_ONE = np.uint32(1)  # indices are unsigned, which spares the compiled code its checks for negative ones


@inline
def torque_at(gearbox: Gearbox, rpm: float) -> float:
    position = clamp(rpm * (1 / gearbox.redline_rpm), 0.0, _TORQUE_TABLE_END) * (TORQUE_SAMPLES - 1)
    below = np.uint32(np.int32(position))
    low_nm, high_nm = gearbox.torque_nm[below], gearbox.torque_nm[below + _ONE]
    return low_nm + (high_nm - low_nm) * (position - np.floor(position))


@inline
def take_pedals(car: Car) -> None:
    """Set how hard the car is driven and braked, and in which direction."""
    go = clamp(car.controls.throttle, 0.0, 1.0)
    stop = clamp(car.controls.brake, 0.0, 1.0)
    onward_ms = car.forward_ms
    if car.reversing:
        go, stop = stop, go
        onward_ms = -onward_ms
    stopped = onward_ms < STANDSTILL_MS and (car.speed_ms < STANDSTILL_MS or car.reversing)
    if stopped and stop > 0 and go == 0:
        car.stopped_s += DT
        if car.reversing or car.stopped_s > CHANGE_DIRECTION_S:
            car.reversing = not car.reversing
            car.stopped_s = 0.0
            car.gear = 0
    else:
        car.stopped_s = 0.0
    if car.speed_ms < STANDSTILL_MS and go == 0:
        stop = 1.0  # the gearbox holds a stopped car on a hill
    car.driving, car.braking = go, stop
    car.direction = -1.0 if car.reversing else 1.0


@inline
def shift(car: Car, engine: PackedEngine, gearbox: Gearbox) -> None:
    """Choose the gear by road speed, so that wheelspin does not make the box hunt."""
    car.shifting_s = most(0.0, car.shifting_s - DT)
    if car.reversing or car.shifting_s > 0:
        return
    # Times a gear's `turns_per_m`, this is the engine's speed in that gear as a share of the red line.
    revs = abs(car.forward_ms) * (RPM_PER_RAD_S / gearbox.redline_rpm) * (1 + car.tuning.gearing_gain)
    # Spinning wheels reach the red line before the road speed does.
    earlier = _EARLIER_ON_LIMITER if car.rpm > _ON_LIMITER_AT * gearbox.redline_rpm else 0.0
    if car.gear < gearbox.top_gear and revs * gearbox.turns_per_m[car.gear] > _CHANGE_UP_AT - earlier:
        car.gear += 1
        car.shifting_s = engine.shift_s
    elif car.gear > 0 and revs * gearbox.turns_per_m[car.gear - 1] < _CHANGE_DOWN_AT:
        car.gear -= 1


@inline
def rev(car: Car, gearbox: Gearbox) -> None:
    """Set the engine's speed from that of the driven wheels."""
    car.geared_rpm = abs(car.driven_ms) * (car.turns_per_m * RPM_PER_RAD_S)
    # Below this speed the clutch slips.
    launch_rpm = gearbox.idle_rpm + car.driving * (_CLUTCH_GRIPS_AT * gearbox.redline_rpm - gearbox.idle_rpm)
    car.rpm = most(car.geared_rpm, launch_rpm)


@inline
def deliver(car: Car, engine: PackedEngine, gearbox: Gearbox) -> None:
    """Set the force at the driven wheels, and the engine's inertia as a mass there."""
    # The share of the engine's pull that the limiter lets through; negative in reverse.
    allowed = clamp((gearbox.redline_rpm - car.rpm) * _LIMITER_FADE_PER_RPM, 0.0, 1.0)
    allowed = choose(car.direction < 0, -clamp(REVERSE_LIMIT_MS + car.driven_ms, 0.0, allowed), allowed)
    health = 1 - POWER_LOST_DAMAGED * car.damage
    car.pull_n = torque_at(gearbox, car.rpm) * (car.turns_per_m * engine.efficiency * health)
    drag_nm = engine.braking_nm * clamp((car.geared_rpm - gearbox.idle_rpm) * (1 / gearbox.redline_rpm), 0.0, 1.0)
    drag_n = math.copysign(drag_nm * car.turns_per_m, car.driven_ms)
    is_in_gear = car.shifting_s == 0
    car.drive_n = choose(is_in_gear, car.driving * allowed * car.pull_n - (1 - car.driving) * drag_n, 0.0)
    is_clutch_gripping = is_in_gear & (car.geared_rpm == car.rpm)
    car.engine_kg = choose(is_clutch_gripping, engine.inertia_kgm2 * car.turns_per_m * car.turns_per_m, 0.0)
