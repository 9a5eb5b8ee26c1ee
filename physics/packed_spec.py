"""A car file as the kernels read it."""

import math
from typing import Annotated

import numpy as np
from msgspec import structs

from assets.records import Array, TypedRecord, zeros
from physics.car_file import MAX_GEARS, PARTS, Aero, Brakes, Chassis, Spec, Suspension, TyreSpec
from physics.records import WHEELS
from physics.units import GRAVITY

TORQUE_SAMPLES = 33
_LISTS = ("torque_curve", "gears")


class PackedEngine(TypedRecord):
    """`EngineSpec` without its lists, which are in `Gearbox`."""

    final_drive: float
    efficiency: float
    inertia_kgm2: float
    braking_nm: float
    shift_s: float
    front_drive: float


class Corner(TypedRecord):
    """What the kernels need of one corner of the car."""

    x_m: float  # ahead of the centre of mass
    y_m: float  # to its left
    static_load_n: float
    grip: float
    peak_slip: float  # tangent of the slip angle at which grip peaks
    spring_n_m: float
    damper_ns_m: float
    anti_roll_n_m: float
    drive_share: float  # of the engine's force
    brake_n: float
    handbrake_n: float


class Gearbox(TypedRecord):
    idle_rpm: float
    redline_rpm: float
    torque_nm: Annotated[Array[float], TORQUE_SAMPLES]  # at even steps from rest to the red line
    turns_per_m: Annotated[Array[float], MAX_GEARS]  # engine radians for each metre rolled, in each gear
    top_gear: int


class PackedSpec(TypedRecord):
    """A `Spec` as the kernels read it."""

    chassis: Chassis
    tyres: TyreSpec
    suspension: Suspension
    engine: PackedEngine
    brakes: Brakes
    aero: Aero
    corners: Annotated[Array[Corner], WHEELS]
    gearbox: Gearbox
    lock_rad: float  # the front wheels' angle at full lock
    middle_ahead_m: float  # a copy of `Chassis.middle_ahead_m`


def pack_spec(spec: Spec) -> Array[PackedSpec]:
    packed = zeros(PackedSpec, 1)
    for part in PARTS:
        for field, value in structs.asdict(getattr(spec, part)).items():
            if field not in _LISTS:
                packed[part][field] = value
    for field, values in _corners(spec).items():
        packed["corners"][field] = values
    _fill_gearbox(packed[0].gearbox, spec)
    packed[0].lock_rad = math.radians(spec.chassis.steering_lock_deg)
    packed[0].middle_ahead_m = spec.chassis.middle_ahead_m
    return packed


def _fill_gearbox(gearbox: Gearbox, spec: Spec) -> None:
    engine = spec.engine
    rpm, torque_nm = zip(*engine.torque_curve, strict=True)
    gearbox.idle_rpm = rpm[0]
    gearbox.redline_rpm = rpm[-1]
    gearbox.torque_nm[:] = np.interp(np.linspace(0, rpm[-1], TORQUE_SAMPLES), rpm, torque_nm)
    gearbox.top_gear = len(engine.gears) - 1
    ratios = np.pad(engine.gears, (0, MAX_GEARS - len(engine.gears)), mode="edge")
    gearbox.turns_per_m[:] = ratios * engine.final_drive / spec.tyres.radius_m


def _corners(spec: Spec) -> dict[str, np.ndarray]:
    """Each field of `Corner`, for the four wheels."""
    chassis = spec.chassis
    tyres = spec.tyres
    springs = spec.suspension
    brakes = spec.brakes

    def axles(front: float, rear: float) -> np.ndarray:
        return np.array([front, front, rear, rear])

    def shared(front_share: float) -> np.ndarray:
        return axles(front_share, 1 - front_share) / 2

    return {
        "x_m": axles(1 - chassis.front_weight, -chassis.front_weight) * chassis.wheelbase_m,
        "y_m": np.array([1, -1, 1, -1]) * chassis.track_m / 2,
        "static_load_n": shared(chassis.front_weight) * chassis.mass_kg * GRAVITY,
        "grip": axles(tyres.front_grip, tyres.rear_grip),
        "peak_slip": np.tan(np.radians(axles(tyres.front_peak_slip_deg, tyres.rear_peak_slip_deg))),
        "spring_n_m": axles(springs.front_spring_n_m, springs.rear_spring_n_m),
        "damper_ns_m": axles(springs.front_damper_ns_m, springs.rear_damper_ns_m),
        "anti_roll_n_m": axles(springs.front_anti_roll_n_m, springs.rear_anti_roll_n_m),
        "drive_share": shared(spec.engine.front_drive),
        "brake_n": shared(brakes.front_share) * brakes.force_n,
        "handbrake_n": shared(front_share=0) * brakes.handbrake_n,
    }
