"""Steady cornering up to the limit, beside the single-track drift model of `commonroad-vehicle-models`.

Both are given CommonRoad's vehicle 2 and hold a speed and a steering angle until the turn is steady.
"""

import math
import sys
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.integrate import solve_ivp

from physics.specs import CarModel, load_car
from physics.units import GRAVITY, STEPS_PER_SECOND
from physics.world import World
from tracks.pad import proving_ground
from tracks.surfaces import SURFACES, Surface

SPEEDS_MS = (10.0, 15.0, 20.0, 30.0)
EFFORTS = np.arange(0.1, 1.81, 0.02)
"""Steering angles, as shares of the one that would need all the grip if the tyres did not slip."""
WIND_ON_S, HOLD_S = 10, 15
SPEED_GAIN = 2.0
TOLERANCE = 0.10

Turn = tuple[float, float] | None
"""Lateral acceleration and side slip at the centre of mass, or None if the turn never steadied."""


def like_car(p: Any) -> CarModel:
    """The reference has no air, no load sensitivity and one tyre per axle, so neither air nor sensitivity is given."""
    spec, wheelbase = load_car("muscle").spec, p.a + p.b
    # The brush model's slope at zero is 3μ ÷ tan(peak); this makes it the reference's cornering stiffness.
    peak_deg = math.degrees(math.atan(3 * p.tire.p_dy1 / abs(p.tire.p_ky1)))
    spec = replace(
        spec,
        chassis=replace(
            spec.chassis,
            mass_kg=p.m,
            wheelbase_m=wheelbase,
            front_weight=p.b / wheelbase,
            track_m=(p.T_f + p.T_r) / 2,
            cg_height_m=p.h_cg,
            yaw_inertia_kgm2=p.I_z,
        ),
        tyres=replace(
            spec.tyres,
            radius_m=p.R_w,
            inertia_kgm2=p.I_y_w,
            front_grip=p.tire.p_dy1,
            rear_grip=p.tire.p_dy1,
            front_peak_slip_deg=peak_deg,
            rear_peak_slip_deg=peak_deg,
            peak_slip_ratio=3 * p.tire.p_dx1 / p.tire.p_kx1,
            load_sensitivity=0.0,
            life_mj=10_000.0,
        ),
        suspension=replace(
            spec.suspension,
            front_spring_n_m=p.K_sf,
            rear_spring_n_m=p.K_sr,
            front_damper_ns_m=p.K_sdf,
            rear_damper_ns_m=p.K_sdr,
            front_anti_roll_n_m=-p.K_tsf / p.T_f**2,
            rear_anti_roll_n_m=-p.K_tsr / p.T_r**2,
            travel_m=0.3,
        ),
        engine=replace(spec.engine, front_drive=float(p.T_se), braking_nm=0.0),
        aero=replace(spec.aero, drag_area_m2=0.0),
    )
    return CarModel("like", spec)


def _steady(lateral: np.ndarray, slip: float) -> Turn:
    settled = np.ptp(lateral) < 0.01 * abs(lateral.mean()) and abs(slip) < 0.3
    return (float(lateral.mean()), slip) if settled else None


def our_turns(model: CarModel, speed: float, angles: np.ndarray) -> list[Turn]:
    world = World(proving_ground(), model, len(angles))
    cars, lateral = world.cars, []
    for i in range(len(angles)):
        world.start(i, 0.0, speed_ms=speed)
    rolling_ms2 = SURFACES[Surface.TARMAC].rolling * GRAVITY  # the reference has none to overcome
    for step in range((WIND_ON_S + HOLD_S) * STEPS_PER_SECOND):
        cars["controls"]["steer"] = angles * min(step / STEPS_PER_SECOND / WIND_ON_S, 1) / model.packed[0].lock_rad
        wanted_n = (SPEED_GAIN * (speed - cars["speed_ms"]) + rolling_ms2) * model.spec.chassis.mass_kg
        cars["controls"]["throttle"] = wanted_n / np.maximum(cars["pull_n"], 1)
        world.step()
        lateral.append(cars["yaw_rate"] * cars["speed_ms"])
    last = np.array(lateral[-3 * STEPS_PER_SECOND :])
    return [_steady(last[:, i], math.atan2(car.left_ms, car.forward_ms)) for i, car in enumerate(cars)]


def reference_turn(p: Any, speed: float, angle: float) -> Turn:
    from vehiclemodels.init_std import init_std
    from vehiclemodels.vehicle_dynamics_std import vehicle_dynamics_std

    def change(t: float, x: np.ndarray) -> list[float]:
        return vehicle_dynamics_std(list(x), [angle / WIND_ON_S * (t < WIND_ON_S), SPEED_GAIN * (speed - x[3])], p)

    def spun(_: float, x: np.ndarray) -> float:
        return 0.5 - abs(x[6])

    spun.terminal = True  # type: ignore[attr-defined]
    end = WIND_ON_S + HOLD_S
    start = init_std([0, 0, 0, speed, 0, 0, 0], p)
    run = solve_ivp(change, (0, end), start, "LSODA", np.linspace(end - 3, end, 30), events=spun, rtol=1e-7, atol=1e-8)
    return _steady(run.y[3] * run.y[5], float(run.y[6, -1])) if run.status == 0 else None


def main() -> int:
    try:
        from vehiclemodels.parameters_vehicle2 import parameters_vehicle2
    except ImportError:
        print('Skipped: commonroad-vehicle-models is not installed. Run: pip install ".[benchmarks]"')
        return 0
    p, worst = parameters_vehicle2(), 0.0
    print("speed m/s  turns  worst gap in lateral g  limit g: ours  reference    gap  worst gap in side slip")
    for speed in SPEEDS_MS:
        angles = np.arctan(EFFORTS * (p.a + p.b) * p.tire.p_dy1 * GRAVITY / speed**2)
        ours, theirs = our_turns(like_car(p), speed, angles), [reference_turn(p, speed, angle) for angle in angles]
        both = np.array([(a, b) for a, b in zip(ours, theirs, strict=True) if a and b])
        gap = np.abs(both[:, 0, 0] / both[:, 1, 0] - 1).max()
        slip_deg = np.degrees(np.abs(both[:, 0, 1] - both[:, 1, 1]).max())
        our_limit, their_limit = (max(turn[0] for turn in turns if turn) / GRAVITY for turns in (ours, theirs))
        limit_gap = abs(our_limit / their_limit - 1)
        worst = max(worst, gap, limit_gap)
        print(
            f"{speed:9.0f}  {len(both):5}  {gap:22.1%}  {our_limit:13.3f}  {their_limit:9.3f}  {limit_gap:5.1%}"
            f"  {slip_deg:21.2f}°"
        )
    print(f"Worst gap in lateral acceleration: {worst:.1%} (the target is {TOLERANCE:.0%})")
    return int(worst > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
