"""What a car does on level tarmac, found by driving it."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from assets.files import InputError
from assets.records import Array
from physics.car.assists import anti_lock, traction_control
from physics.compiling.cache import keep, recall
from physics.compiling.jit import kernel
from physics.packed_spec import PackedSpec
from physics.records import FRONT_LEFT, Car
from physics.specs import CarModel
from physics.units import DT, GRAVITY, MPH, STEPS_PER_SECOND
from physics.world import World
from tracks.pad import proving_ground

SIXTY_MS = 60 * MPH
SKIDPAD_RADIUS_M = 45.72
"""The usual 300 ft circle."""
ENVELOPE_ROWS = 12

_THROTTLE_PER_MS = 2  # throttle for each m/s short of the speed to hold
_STOPPED_MS = 0.1
_STEADY_STEPS, _STEADY_MS = 2 * STEPS_PER_SECOND, 0.02  # a run ends when its speed changes less than this, this long
_RATE_BAND_MS = 3  # on either side of a speed: wide enough to take in a gear change
_SLOWEST_BRAKING_MS = 1.0  # a car that only creeps would be at rest before its brakes had acted
_SLOWEST_CORNERING_MS = 13.0  # slower than this, the steering lock limits the turn and grip does not
_CORNERING_STEPS = 14 * STEPS_PER_SECOND
_CORNERING_SLIP = 0.6  # share of the front tyres' peak slip that a turn at the limit takes
_LAST_STEERING = 1.5  # the steering at the end of the test, as a multiple of what a turn at the limit takes
_SPINNING_SLIDE = 0.35  # sideways speed, as a share of speed


class EnvelopeRow(NamedTuple):
    """The most that a car can accelerate, brake and turn at one speed."""

    speed_ms: float
    accel_ms2: float
    brake_ms2: float
    lateral_ms2: float


@dataclass(frozen=True)
class Performance:
    zero_to_60_s: float | None  # None for a car that cannot reach 60 mph
    top_speed_mph: float
    braking_60_0_m: float | None  # None for such a car too
    skidpad_g: float
    envelope: tuple[EnvelopeRow, ...]  # from rest to top speed

    def limit(self, field: str, speed_ms: np.ndarray) -> np.ndarray:
        """One column of the envelope, at any speeds."""
        speeds = [row.speed_ms for row in self.envelope]
        return np.interp(speed_ms, speeds, [getattr(row, field) for row in self.envelope])


@lru_cache(maxsize=8)
def measure(model: CarModel) -> Performance:
    """A car's figures. They are measured by driving the car once, and then cached on disk."""
    key = f"car-{model.fingerprint}"
    rows = recall(key)
    if rows is None:
        rows = _drive_tests(model)
        keep(key, rows)
    (zero_to_60_s, top_speed_mph, braking_m, skidpad_g), *envelope = rows.tolist()
    return Performance(
        zero_to_60_s=None if math.isnan(zero_to_60_s) else zero_to_60_s,
        top_speed_mph=top_speed_mph,
        braking_60_0_m=None if math.isnan(braking_m) else braking_m,
        skidpad_g=skidpad_g,
        envelope=tuple(EnvelopeRow(*row) for row in envelope),
    )


def _drive_tests(model: CarModel) -> np.ndarray:
    """The four figures of `Performance`, with NaN for None, and under them its envelope."""
    launch = _straight_run(model, 0.0, np.inf)
    top_ms = float(launch.max())
    if not top_ms > 0:
        raise _undrivable(model)
    speeds = np.linspace(0, top_ms, ENVELOPE_ROWS)
    accel = np.append(_acceleration(launch, speeds[:-1]), 0.0)
    stop = _straight_run(model, max(top_ms, _SLOWEST_BRAKING_MS), 0.0)
    brake = _acceleration(stop[::-1], speeds)
    lateral = _cornering(model, np.maximum(speeds, _SLOWEST_CORNERING_MS))
    envelope = np.column_stack([speeds, accel, brake, lateral])
    if not np.isfinite(envelope).all():
        raise _undrivable(model)

    zero_to_60_s = braking_m = math.nan
    if top_ms >= SIXTY_MS:
        zero_to_60_s = float(np.interp(SIXTY_MS, np.maximum.accumulate(launch), np.arange(len(launch)) * DT))
        braking_m = _straight_run(model, SIXTY_MS, 0.0).sum() * DT
    figures = (zero_to_60_s, top_ms / MPH, braking_m, _skidpad_ms2(speeds, lateral) / GRAVITY)
    return np.vstack([figures, envelope])


def _undrivable(model: CarModel) -> InputError:
    return InputError(f"the {model.id} car cannot pull away, stop and turn on level tarmac: check its file's values")


@kernel
def _hold_speed(cars: Array[Car], specs: Array[PackedSpec], speeds: np.ndarray, steer: float) -> None:
    """Work the pedals, with the assists on, towards each car's speed. Steering is a share of what grips there."""
    spec = specs[0]
    for i in range(len(speeds)):
        car = cars[i]
        short_ms = speeds[i] - car.speed_ms
        car.controls.throttle = traction_control(car, spec, min(max(_THROTTLE_PER_MS * short_ms, 0.0), 1.0))
        car.controls.brake = anti_lock(car, spec, 1.0 if speeds[i] == 0 else 0.0)
        turn_rad = spec.chassis.wheelbase_m * GRAVITY * spec.tyres.front_grip / max(speeds[i], 1.0) ** 2
        slip_rad = _CORNERING_SLIP * spec.corners[FRONT_LEFT].peak_slip
        car.controls.steer = steer * (turn_rad + slip_rad) / spec.lock_rad


def _rolling(model: CarModel, speeds: np.ndarray) -> World:
    """A proving ground with a car at each speed."""
    world = World(proving_ground(), model, len(speeds))
    for i, speed in enumerate(speeds):
        world.start(i, 0.0, speed_ms=speed)
    return world


def _straight_run(model: CarModel, start_ms: float, target_ms: float) -> np.ndarray:
    """Speed at each step of a run that ends at a standstill, or when the car gains no more."""
    world = _rolling(model, np.array([start_ms]))
    targets = np.array([target_ms])
    forward_ms = world.cars["forward_ms"]
    trace = [start_ms]
    while len(trace) < _STEADY_STEPS or abs(trace[-1] - trace[-_STEADY_STEPS]) > _STEADY_MS:
        _hold_speed(world.cars, model.packed, targets, 0.0)
        world.step()
        trace.append(forward_ms[0])
        if target_ms == 0 and forward_ms[0] < _STOPPED_MS:
            break
    return np.array(trace)


def _cornering(model: CarModel, speeds: np.ndarray) -> np.ndarray:
    """The most lateral acceleration held for a second at each speed, as the steering is slowly wound on."""
    world = _rolling(model, speeds)
    cars = world.cars
    lateral = np.zeros((_CORNERING_STEPS, len(speeds)))
    for step in range(_CORNERING_STEPS):
        _hold_speed(cars, model.packed, speeds, _LAST_STEERING * step / _CORNERING_STEPS)
        vx, vy = cars["vx"].copy(), cars["vy"].copy()
        world.step()
        gripping = np.abs(cars["left_ms"]) < _SPINNING_SLIDE * cars["speed_ms"]
        turned = vx * cars["vy"] - vy * cars["vx"]
        lateral[step, gripping] = turned[gripping] / cars["speed_ms"][gripping] / DT
    each_second = lateral.reshape(-1, STEPS_PER_SECOND, len(speeds)).mean(axis=1)
    return each_second.max(axis=0)


def _acceleration(trace: np.ndarray, speeds: np.ndarray) -> np.ndarray:
    """The mean acceleration around each of some speeds, in a rising trace of the speed at each step."""
    rising = np.maximum.accumulate(trace)
    times = np.arange(len(trace)) * DT
    low = np.maximum(speeds - _RATE_BAND_MS, rising[0])
    high = np.minimum(speeds + _RATE_BAND_MS, rising[-1])
    return (high - low) / (np.interp(high, rising, times) - np.interp(low, rising, times))


def _skidpad_ms2(speeds: np.ndarray, lateral: np.ndarray) -> float:
    """The lateral limit at the speed that it allows round the skidpad. Each depends on the other, so iterate."""
    limit_ms2 = GRAVITY
    for _ in range(10):
        limit_ms2 = float(np.interp(np.sqrt(limit_ms2 * SKIDPAD_RADIUS_M), speeds, lateral))
    return limit_ms2
