"""Steady cornering up to the limit, beside the single-track drift model of `commonroad-vehicle-models`.

Both are given CommonRoad's vehicle 2 and hold a speed and a steering angle until the turn is steady.
"""

import math
import sys
from typing import Any, NamedTuple, TypeAlias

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
WIND_ON_S = 10
HOLD_S = 15
JUDGED_S = 3
STEADY_SPREAD = 0.01
"""A turn is steady if its lateral acceleration varies by less than this share over its last `JUDGED_S`."""
MOST_STEADY_SLIP_RAD = 0.3
SPUN_SLIP_RAD = 0.5
SPEED_GAIN_PER_S = 2.0
"""The acceleration asked for, for each m/s that the car is too slow."""
TOLERANCE = 0.10

# Places in the reference's state vector.
_SPEED = 3
_YAW_RATE = 5
_SLIP = 6

Vehicle: TypeAlias = Any
"""CommonRoad's parameters of a car. The package has no types."""


class Turn(NamedTuple):
    """A steady one, at the centre of mass."""

    lateral_ms2: float
    slip_rad: float


class Comparison(NamedTuple):
    """The two models at one speed."""

    turns: int  # that steadied in both
    lateral_gap: float  # the worst over those, as a share of the reference's
    slip_gap_deg: float  # the worst over those
    our_limit_g: float
    their_limit_g: float


def like_car(vehicle: Vehicle) -> CarModel:
    """The reference has no air, no load sensitivity and one tyre per axle, so neither air nor sensitivity is given."""
    spec = load_car("muscle").spec
    wheelbase_m = vehicle.a + vehicle.b
    # The brush model's slope at zero is 3μ ÷ tan(peak); this makes it the reference's cornering stiffness.
    peak_deg = math.degrees(math.atan(3 * vehicle.tire.p_dy1 / abs(vehicle.tire.p_ky1)))
    spec = replace(
        spec,
        chassis=replace(
            spec.chassis,
            mass_kg=vehicle.m,
            wheelbase_m=wheelbase_m,
            front_weight=vehicle.b / wheelbase_m,
            track_m=(vehicle.T_f + vehicle.T_r) / 2,
            cg_height_m=vehicle.h_cg,
            yaw_inertia_kgm2=vehicle.I_z,
        ),
        tyres=replace(
            spec.tyres,
            radius_m=vehicle.R_w,
            inertia_kgm2=vehicle.I_y_w,
            front_grip=vehicle.tire.p_dy1,
            rear_grip=vehicle.tire.p_dy1,
            front_peak_slip_deg=peak_deg,
            rear_peak_slip_deg=peak_deg,
            peak_slip_ratio=3 * vehicle.tire.p_dx1 / vehicle.tire.p_kx1,
            load_sensitivity=0.0,
            life_mj=10_000.0,
        ),
        suspension=replace(
            spec.suspension,
            front_spring_n_m=vehicle.K_sf,
            rear_spring_n_m=vehicle.K_sr,
            front_damper_ns_m=vehicle.K_sdf,
            rear_damper_ns_m=vehicle.K_sdr,
            front_anti_roll_n_m=-vehicle.K_tsf / vehicle.T_f**2,
            rear_anti_roll_n_m=-vehicle.K_tsr / vehicle.T_r**2,
            travel_m=0.3,
        ),
        engine=replace(spec.engine, front_drive=float(vehicle.T_se), braking_nm=0.0),
        aero=replace(spec.aero, drag_area_m2=0.0),
    )
    return CarModel("like", spec)


def _steady(lateral_ms2: np.ndarray, slip_rad: float) -> Turn | None:
    """The turn, if it has steadied. `lateral_ms2` covers its last `JUDGED_S`."""
    mean_ms2 = float(lateral_ms2.mean())
    settled = np.ptp(lateral_ms2) < STEADY_SPREAD * abs(mean_ms2) and abs(slip_rad) < MOST_STEADY_SLIP_RAD
    return Turn(mean_ms2, slip_rad) if settled else None


def our_turns(model: CarModel, speed_ms: float, angles_rad: np.ndarray) -> list[Turn | None]:
    world = World(proving_ground(), model, len(angles_rad))
    cars = world.cars
    for i in range(len(angles_rad)):
        world.start(i, 0.0, speed_ms=speed_ms)
    rolling_ms2 = SURFACES[Surface.TARMAC].rolling * GRAVITY  # the reference has none to overcome
    lateral_ms2 = []
    for step in range((WIND_ON_S + HOLD_S) * STEPS_PER_SECOND):
        wound_on = min(step / STEPS_PER_SECOND / WIND_ON_S, 1)
        cars["controls"]["steer"] = angles_rad * wound_on / model.packed[0].lock_rad
        wanted_n = (SPEED_GAIN_PER_S * (speed_ms - cars["speed_ms"]) + rolling_ms2) * model.spec.chassis.mass_kg
        cars["controls"]["throttle"] = wanted_n / np.maximum(cars["pull_n"], 1)
        world.step()
        lateral_ms2.append(cars["yaw_rate"] * cars["speed_ms"])
    judged = np.array(lateral_ms2[-JUDGED_S * STEPS_PER_SECOND :])
    return [_steady(judged[:, i], math.atan2(car.left_ms, car.forward_ms)) for i, car in enumerate(cars)]


def reference_turn(vehicle: Vehicle, speed_ms: float, angle_rad: float) -> Turn | None:
    from vehiclemodels.init_std import init_std
    from vehiclemodels.vehicle_dynamics_std import vehicle_dynamics_std

    def derivative(time_s: float, state: np.ndarray) -> list[float]:
        steering_rate = angle_rad / WIND_ON_S if time_s < WIND_ON_S else 0.0
        acceleration_ms2 = SPEED_GAIN_PER_S * (speed_ms - state[_SPEED])
        return vehicle_dynamics_std(list(state), [steering_rate, acceleration_ms2], vehicle)

    def slip_to_spare(_: float, state: np.ndarray) -> float:
        return SPUN_SLIP_RAD - abs(state[_SLIP])

    slip_to_spare.terminal = True  # type: ignore[attr-defined]
    end_s = WIND_ON_S + HOLD_S
    start = init_std([0, 0, 0, speed_ms, 0, 0, 0], vehicle)
    judged_s = np.linspace(end_s - JUDGED_S, end_s, 30)
    run = solve_ivp(derivative, (0, end_s), start, "LSODA", judged_s, events=slip_to_spare, rtol=1e-7, atol=1e-8)
    if run.status != 0:  # it spun, or the solver failed
        return None
    return _steady(run.y[_SPEED] * run.y[_YAW_RATE], float(run.y[_SLIP, -1]))


def _limit_g(turns: list[Turn | None]) -> float:
    return max(turn.lateral_ms2 for turn in turns if turn) / GRAVITY


def compare(vehicle: Vehicle, speed_ms: float) -> Comparison:
    wheelbase_m = vehicle.a + vehicle.b
    angles_rad = np.arctan(EFFORTS * wheelbase_m * vehicle.tire.p_dy1 * GRAVITY / speed_ms**2)
    ours = our_turns(like_car(vehicle), speed_ms, angles_rad)
    theirs = [reference_turn(vehicle, speed_ms, angle_rad) for angle_rad in angles_rad]
    both = [(our, their) for our, their in zip(ours, theirs, strict=True) if our and their]
    return Comparison(
        turns=len(both),
        lateral_gap=max(abs(our.lateral_ms2 / their.lateral_ms2 - 1) for our, their in both),
        slip_gap_deg=math.degrees(max(abs(our.slip_rad - their.slip_rad) for our, their in both)),
        our_limit_g=_limit_g(ours),
        their_limit_g=_limit_g(theirs),
    )


def main() -> int:
    try:
        from vehiclemodels.parameters_vehicle2 import parameters_vehicle2
    except ImportError:
        print('Skipped: commonroad-vehicle-models is not installed. Run: pip install ".[benchmarks]"')
        return 0
    vehicle = parameters_vehicle2()
    worst_gap = 0.0
    print("speed m/s  turns  worst gap in lateral g  limit g: ours  reference    gap  worst gap in side slip")
    for speed_ms in SPEEDS_MS:
        result = compare(vehicle, speed_ms)
        limit_gap = abs(result.our_limit_g / result.their_limit_g - 1)
        worst_gap = max(worst_gap, result.lateral_gap, limit_gap)
        print(
            f"{speed_ms:9.0f}  {result.turns:5}  {result.lateral_gap:22.1%}  {result.our_limit_g:13.3f}"
            f"  {result.their_limit_g:9.3f}  {limit_gap:5.1%}  {result.slip_gap_deg:21.2f}°"
        )
    print(f"Worst gap in lateral acceleration: {worst_gap:.1%} (the target is {TOLERANCE:.0%})")
    return 1 if worst_gap > TOLERANCE else 0


if __name__ == "__main__":
    sys.exit(main())
