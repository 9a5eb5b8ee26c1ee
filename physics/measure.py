"""What a car does on level tarmac, found by driving it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physics.assists import anti_lock, traction_control
from physics.cache import keep, recall
from physics.jit import kernel
from physics.specs import CarModel
from physics.units import DT, GRAVITY, MPH, STEPS_PER_SECOND
from physics.world import World
from tracks.pad import proving_ground

SIXTY_MS = 60 * MPH
SKIDPAD_RADIUS_M = 45.72
"""The usual 300 ft circle."""
ENVELOPE_ROWS = 12


class Limits(NamedTuple):
    speed_ms: float
    accel_ms2: float
    brake_ms2: float
    lateral_ms2: float


@dataclass(frozen=True)
class Performance:
    zero_to_60_s: float
    top_speed_mph: float
    braking_60_0_m: float
    skidpad_g: float
    envelope: tuple[Limits, ...]

    def limit(self, field: str, speed_ms: np.ndarray) -> np.ndarray:
        """One column of the envelope, at any speeds."""
        return np.interp(speed_ms, [row.speed_ms for row in self.envelope], [getattr(r, field) for r in self.envelope])


@kernel
def _hold_speed(cars: np.ndarray, specs: np.ndarray, speeds: np.ndarray, steer: float) -> None:
    """Work the pedals, with the assists on, towards each car's speed. Steering is a share of what grips there."""
    spec = specs[0]
    for i in range(len(speeds)):
        car = cars[i]
        short = speeds[i] - car.speed_ms
        car.controls.throttle = traction_control(car, spec, min(max(2 * short, 0.0), 1.0))
        car.controls.brake = anti_lock(car, spec, 1.0 if speeds[i] == 0 else 0.0)
        turn = spec.chassis.wheelbase_m * GRAVITY * spec.tyres.front_grip / max(speeds[i], 1.0) ** 2
        car.controls.steer = steer * (turn + 0.6 * spec.corners[0].peak_slip) / spec.lock_rad


def _rolling(model: CarModel, speeds: np.ndarray) -> World:
    world = World(proving_ground(), model, len(speeds))
    for i, speed in enumerate(speeds):
        world.start(i, 0.0, speed_ms=speed)
    return world


def _straight_run(model: CarModel, start_ms: float, target_ms: float) -> np.ndarray:
    """Speed at each step of a run that ends at a standstill, or when the car gains no more."""
    world, target, trace = _rolling(model, np.array([start_ms])), np.array([target_ms]), [start_ms]
    speed = world.cars["forward_ms"]
    while len(trace) < 2 * STEPS_PER_SECOND or abs(trace[-1] - trace[-2 * STEPS_PER_SECOND]) > 0.02:
        _hold_speed(world.cars, model.packed, target, 0.0)
        world.step()
        trace.append(speed[0])
        if target_ms == 0 and speed[0] < 0.1:
            break
    return np.array(trace)


def _cornering(model: CarModel, speeds: np.ndarray) -> np.ndarray:
    """The most lateral acceleration held for a second at each speed, as the steering is slowly wound on."""
    world, steps = _rolling(model, speeds), 14 * STEPS_PER_SECOND
    cars = world.cars
    turning = np.zeros((steps, len(speeds)))
    for step in range(steps):
        _hold_speed(cars, model.packed, speeds, 1.5 * step / steps)
        vx, vy = cars["vx"].copy(), cars["vy"].copy()
        world.step()
        gripping = np.abs(cars["left_ms"]) < 0.35 * cars["speed_ms"]
        turning[step] = gripping * (vx * cars["vy"] - vy * cars["vx"]) / cars["speed_ms"] / DT
    return turning.reshape(-1, STEPS_PER_SECOND, len(speeds)).mean(axis=1).max(axis=0)


def _rate(trace: np.ndarray, speeds: np.ndarray) -> np.ndarray:
    """Acceleration around each speed of a rising trace, over a band wide enough to take in a gear change."""
    rising, times = np.maximum.accumulate(trace), np.arange(len(trace)) * DT
    low, high = np.maximum(speeds - 3, rising[0]), np.minimum(speeds + 3, rising[-1])
    return (high - low) / (np.interp(high, rising, times) - np.interp(low, rising, times))


@lru_cache(maxsize=8)
def measure(model: CarModel) -> Performance:
    key = f"car-{model.fingerprint}"
    if (rows := recall(key)) is None:
        keep(key, rows := _drive_tests(model))
    (zero_to_60_s, top_speed_mph, braking_m, skidpad_g), *envelope = rows.tolist()
    return Performance(zero_to_60_s, top_speed_mph, braking_m, skidpad_g, tuple(Limits(*row) for row in envelope))


def _drive_tests(model: CarModel) -> np.ndarray:
    """The four figures of `Performance`, and under them its envelope."""
    launch = _straight_run(model, 0.0, np.inf)
    top = float(launch.max())
    speeds = np.linspace(0, top, ENVELOPE_ROWS)
    accel = np.append(_rate(launch, speeds[:-1]), 0.0)
    brake = _rate(_straight_run(model, top, 0.0)[::-1], speeds)
    # Slower than this, the steering lock limits the turn and grip does not.
    lateral = _cornering(model, np.maximum(speeds, 13.0))
    skidpad = GRAVITY
    for _ in range(10):
        skidpad = float(np.interp(np.sqrt(skidpad * SKIDPAD_RADIUS_M), speeds, lateral))
    zero_to_60_s = np.interp(SIXTY_MS, np.maximum.accumulate(launch), np.arange(len(launch)) * DT)
    figures = zero_to_60_s, top / MPH, _straight_run(model, SIXTY_MS, 0.0).sum() * DT, skidpad / GRAVITY
    return np.vstack([figures, np.column_stack([speeds, accel, brake, lateral])])
