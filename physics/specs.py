"""The car file, and its packed form for the kernels. See docs/maintaining/formats.md."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct, structs

from assets.files import InputError, find_file, fingerprint, json_files, read_json
from assets.folders import CARS, data_folder
from assets.records import Array, TypedRecord, zeros
from physics.records import WHEELS
from physics.units import GRAVITY

FORMAT = 1
DEFAULT_CAR = "road"
_LISTED_FIRST = (DEFAULT_CAR, "muscle", "sports", "rally")
MAX_GEARS = 8
TORQUE_SAMPLES = 33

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


_PARTS = ("chassis", "tyres", "suspension", "engine", "brakes", "aero")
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
    middle_ahead_m: float  # the chassis's


@dataclass(frozen=True)
class CarModel:
    """A kind of car, as opposed to one car on a track."""

    id: str
    spec: Spec

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def stopping_ms2(self) -> float:
        """The hardest that it can brake on tarmac, without downforce: what its tyres or its brakes allow."""
        spec = self.spec
        return min(GRAVITY * spec.tyres.front_grip, spec.brakes.force_n / spec.chassis.mass_kg)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of every value that affects driving."""
        return fingerprint(*(getattr(self.spec, part) for part in _PARTS))

    @cached_property
    def packed(self) -> Array[PackedSpec]:
        """The specification as an array of one, which is how a kernel is handed a record."""
        packed = zeros(PackedSpec, 1)
        for part in _PARTS:
            for field, value in structs.asdict(getattr(self.spec, part)).items():
                if field not in _LISTS:
                    packed[part][field] = value
        for field, values in _corners(self.spec).items():
            packed["corners"][field] = values
        _fill_gearbox(packed[0].gearbox, self.spec)
        packed[0].lock_rad = math.radians(self.spec.chassis.steering_lock_deg)
        packed[0].middle_ahead_m = self.spec.chassis.middle_ahead_m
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


def shipped_car_ids() -> list[str]:
    """The default car first. Cars that are added later go last, so that the order of the first four never changes."""
    names = json_files(CARS).keys()
    return [*(name for name in _LISTED_FIRST if name in names), *sorted(names - set(_LISTED_FIRST))]


def own_cars_folder() -> Path:
    return data_folder() / "cars"


def own_car_files() -> dict[str, Path]:
    """The player's car files by id, which is the file's name. A file named like a shipped car gets a `my-` prefix."""
    shipped = shipped_car_ids()
    files = json_files(own_cars_folder())
    copies = {f"my-{name}": path for name, path in files.items() if name in shipped}
    return copies | {name: path for name, path in files.items() if name not in shipped}


def car_file_problem(path: Path) -> str:
    """Why a car file cannot be loaded; empty if it can."""
    try:
        read_json(path, Spec, FORMAT)
    except InputError as error:
        return str(error)
    return ""


def car_ids() -> list[str]:
    """The shipped cars, the default first, and then the player's own, less any whose file cannot be read."""
    return [*shipped_car_ids(), *(name for name, path in own_car_files().items() if not car_file_problem(path))]


def load_car(name: str) -> CarModel:
    """A car by id, or a car file by path."""
    own = own_car_files()
    path = find_file(name, CARS, "car", own)
    return CarModel(name.lower() if name.lower() in own else path.stem, read_json(path, Spec, FORMAT))
