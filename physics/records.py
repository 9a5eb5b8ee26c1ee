"""What is known about each car, as the records that kernels read and write in place.

World axes: x east, y north, angles anticlockwise. Car axes: forward and left. `assets.records` says how a record is
declared, and `physics.specs.PackedSpec` is the record of a car's model.
"""

from typing import Annotated

from assets.records import Array, TypedRecord
from physics.lanes import LaneRecord

WHEELS = 4
FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT = range(WHEELS)
"""The order of a car's wheels and of its model's corners."""


class HeldControls(LaneRecord):
    """The `Controls` that a car is being given."""

    steer: float
    throttle: float
    brake: float
    handbrake: float


class WheelGround(LaneRecord):
    """A wheel's copy of its surface's row in `tracks.surfaces.SURFACES`, which explains the fields."""

    grip: float
    rolling: float
    softness: float
    looseness: float
    abrasion: float
    sharpness: float


class Wheel(LaneRecord):
    x: float
    y: float
    tread_ms: float  # how fast it turns, as the speed of its tread
    slip_x: float  # the tyre's deformation, forward and left; grip peaks when their length is 1
    slip_y: float
    stiffness: float  # share of the grip limit per unit of deformation, last step
    skid_ms: float  # how fast the contact patch slides
    load_n: float
    limit_n: float  # the most force it can give now
    compression_m: float  # of the spring, from where it rests
    ground_m: float
    slope_x: float  # rise of the ground per metre east and north
    slope_y: float
    wear: float  # 0 new, 1 worn out
    damage: float
    surface: int
    ground: WheelGround  # that surface's qualities


class Lap(LaneRecord):
    """A car's progress round the circuit."""

    sample: int  # nearest on the centre line
    station_m: float  # from the start line, within a lap
    offset_m: float  # left of the centre line
    distance_m: float  # progress over all laps; negative on the grid
    furthest_m: float
    left_road_m: float  # progress when a wheel was last on the road
    gained_m: float  # progress beyond the distance driven, since then
    charged_m: float  # how much of that has been paid for
    penalty_s: float  # for all cuts so far
    cuts: int
    completed: int
    started_s: float
    last_s: float
    valid: bool
    last_valid: bool
    wrong_way: bool


class Car(LaneRecord):
    controls: HeldControls
    lap: Lap
    wheels: Annotated[Array[Wheel], WHEELS]
    x: float
    y: float
    angle: float
    cos: float
    sin: float
    vx: float
    vy: float
    yaw_rate: float
    forward_ms: float
    left_ms: float
    speed_ms: float
    z: float  # height of the ground on which the body would be at rest
    vz: float
    tilt_x: float  # pitch and roll, as the body's rise per metre east and north
    tilt_y: float
    tilt_rate_x: float
    tilt_rate_y: float
    steer_rad: float
    rpm: float
    gear: int  # 0 is first
    shifting_s: float
    stopped_s: float  # how long the pedal for the other direction has been held at a standstill
    pull_n: float  # what full throttle would give at the wheels
    drive_n: float  # what the engine gives
    engine_kg: float  # its inertia, as a mass at the tread
    braking: float  # share of full brake
    push_x: float  # the sum of all forces, for pymunk's next step
    push_y: float
    torque: float
    grip: float  # the state of the track; trials vary it
    wear_rate: float  # 1, except in long races, where it is less for every car
    tow: float  # share of the drag that a car ahead takes away
    damage: float
    impact_ms: float  # change of velocity from a collision in the last step
    since_impact_s: float
    impacts: int
    clearance_m: float  # from the nearest wheel to anything solid
    time_s: float
    support_n: float  # load on all four wheels; zero in the air
    active: bool
    reversing: bool
    off_road: bool  # all four wheels
    near_solid: bool


class Body(TypedRecord):
    """A car as pymunk knows it, in the order that `pymunk.batch` packs the fields."""

    angle: float
    x: float
    y: float
    vx: float
    vy: float
    yaw_rate: float


class Push(TypedRecord):
    """The force and torque that pymunk applies to a body, in the order that `pymunk.batch` packs them."""

    x: float
    y: float
    torque: float


class Rules(TypedRecord):
    """What holds for every car in a world."""

    length_m: float
    origin_x: float  # of the ground map
    origin_y: float
    traffic: bool  # cars touch and tow each other
    damage: bool
