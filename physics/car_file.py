"""The fields of a car file, and their limits. See docs/maintaining/formats.md."""

import math
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = 1
MAX_GEARS = 8

Share = Annotated[float, Meta(ge=0, le=1)]
Grip = Annotated[float, Meta(ge=0.3, le=2)]
SlipAngle = Annotated[float, Meta(ge=3, le=20)]
Spring = Annotated[float, Meta(ge=10_000, le=150_000)]
Damper = Annotated[float, Meta(ge=500, le=8000)]
AntiRoll = Annotated[float, Meta(ge=0, le=80_000)]
Rpm = Annotated[float, Meta(ge=500, le=20_000)]
Ratio = Annotated[float, Meta(ge=0.3, le=8)]


class Chassis(Struct, frozen=True, forbid_unknown_fields=True):
    mass_kg: Annotated[float, Meta(ge=600, le=4000)]
    length_m: Annotated[float, Meta(ge=3, le=5.2)]
    width_m: Annotated[float, Meta(ge=1.4, le=2.2)]
    wheelbase_m: Annotated[float, Meta(ge=2, le=3.2)]
    track_m: Annotated[float, Meta(ge=1.2, le=2)]
    front_weight: Annotated[float, Meta(ge=0.3, le=0.7)]
    cg_height_m: Annotated[float, Meta(ge=0.2, le=0.8)]
    yaw_inertia_kgm2: Annotated[float, Meta(ge=800, le=10_000)]
    pitch_inertia_kgm2: Annotated[float, Meta(ge=800, le=10_000)]
    roll_inertia_kgm2: Annotated[float, Meta(ge=200, le=3000)]
    steering_lock_deg: Annotated[float, Meta(ge=15, le=45)]
    steering_rate_deg_s: Annotated[float, Meta(ge=30, le=600)]

    @property
    def middle_ahead_m(self) -> float:
        """From the centre of mass to the middle of the body, which is centred between the axles."""
        return (0.5 - self.front_weight) * self.wheelbase_m

    @property
    def reach_m(self) -> float:
        """From the centre of mass to the furthest corner of the body."""
        return math.hypot(self.length_m / 2 + abs(self.middle_ahead_m), self.width_m / 2)


class TyreSpec(Struct, frozen=True, forbid_unknown_fields=True):
    radius_m: Annotated[float, Meta(ge=0.2, le=0.5)]
    inertia_kgm2: Annotated[float, Meta(ge=0.5, le=4)]
    front_grip: Grip
    rear_grip: Grip
    front_peak_slip_deg: SlipAngle
    rear_peak_slip_deg: SlipAngle
    peak_slip_ratio: Annotated[float, Meta(ge=0.06, le=0.3)]
    sliding_grip: Annotated[float, Meta(ge=0.5, le=1)]
    load_sensitivity: Annotated[float, Meta(ge=0, le=0.2)]
    relaxation_m: Annotated[float, Meta(ge=0.3, le=1)]
    life_mj: Annotated[float, Meta(ge=0.1, le=10_000)]


class Suspension(Struct, frozen=True, forbid_unknown_fields=True):
    travel_m: Annotated[float, Meta(ge=0.03, le=0.4)]
    front_spring_n_m: Spring
    rear_spring_n_m: Spring
    front_damper_ns_m: Damper
    rear_damper_ns_m: Damper
    front_anti_roll_n_m: AntiRoll
    rear_anti_roll_n_m: AntiRoll


class EngineSpec(Struct, frozen=True, forbid_unknown_fields=True):
    torque_curve: Annotated[
        tuple[tuple[Rpm, Annotated[float, Meta(ge=1, le=2000)]], ...], Meta(min_length=2, max_length=50)
    ]
    gears: Annotated[tuple[Ratio, ...], Meta(min_length=1, max_length=MAX_GEARS)]
    final_drive: Ratio
    efficiency: Annotated[float, Meta(ge=0.5, le=1)]
    inertia_kgm2: Annotated[float, Meta(ge=0, le=1)]
    braking_nm: Annotated[float, Meta(ge=0, le=300)]
    shift_s: Annotated[float, Meta(ge=0, le=1)]
    front_drive: Share

    def __post_init__(self) -> None:
        if any(a[0] >= b[0] for a, b in pairwise(self.torque_curve)):
            raise ValueError("`torque_curve` must list rising engine speeds")
        if any(a <= b for a, b in pairwise(self.gears)):
            raise ValueError("`gears` must list falling ratios, first gear first")


class Brakes(Struct, frozen=True, forbid_unknown_fields=True):
    force_n: Annotated[float, Meta(ge=2000, le=80_000)]
    front_share: Annotated[float, Meta(ge=0.3, le=0.9)]
    handbrake_n: Annotated[float, Meta(ge=2000, le=40_000)]


class Aero(Struct, frozen=True, forbid_unknown_fields=True):
    drag_area_m2: Annotated[float, Meta(ge=0, le=3)]
    downforce_area_m2: Annotated[float, Meta(ge=0, le=5)]


class Spec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    name: Annotated[str, Meta(min_length=1, max_length=40)]
    about: Annotated[str, Meta(max_length=300)] = ""
    body: Literal["hatchback", "muscle", "sports", "rally", "formula", "truck"]
    chassis: Chassis
    tyres: TyreSpec
    suspension: Suspension
    engine: EngineSpec
    brakes: Brakes
    aero: Aero


PARTS = ("chassis", "tyres", "suspension", "engine", "brakes", "aero")
"""The fields of a `Spec` that affect driving."""
