"""What is known about each car, as the records that kernels read and write in place.

World axes: x east, y north, angles anticlockwise. Car axes: forward and left. `assets.records` says how a record is
declared, and `physics.specs.PackedSpec` is the record of a car's model.
"""

from typing import Annotated

from assets.records import Array, TypedRecord
from physics.compiling.lanes import LaneRecord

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
    ploughing: float


class Wheel(LaneRecord):
    x: float  # of its contact patch, in world axes
    y: float
    tread_ms: float  # how fast it turns, as the speed of its tread
    slip_x: float  # the tyre's deformation, forward and left; grip peaks when their length is 1
    slip_y: float
    stiffness: float  # share of the grip limit per unit of deformation, last step
    skid_ms: float  # how fast the contact patch slides
    load_n: float  # the force with which the ground holds it up
    limit_n: float  # the most force it can give now
    compression_m: float  # of the spring, from where it rests
    ground_m: float  # height of the ground under it
    slope_x: float  # rise of the ground per metre east and north
    slope_y: float
    wear: float  # 0 new, 1 worn out
    damage: float  # 0 sound, 1 wrecked
    surface: int  # a `tracks.surfaces.Surface`
    ground: WheelGround  # that surface's qualities


class LapProgress(LaneRecord):
    """A car's progress round the circuit."""

    sample: int  # the nearest sample of the centre line
    station_m: float  # from the start line, within a lap
    offset_m: float  # left of the centre line
    distance_m: float  # progress over all laps; negative on the grid
    furthest_m: float  # the most that `distance_m` has been
    left_road_m: float  # progress when a wheel was last on the road
    gained_m: float  # progress beyond the distance driven, since a wheel was last on the road
    charged_m: float  # how much of that gain is already in `penalty_s`
    penalty_s: float  # for all cuts so far
    cuts: int
    completed: int  # laps
    started_s: float  # on the car's clock, when this lap began
    last_s: float  # the time of the lap before
    valid: bool  # this lap has no cut
    last_valid: bool
    wrong_way: bool


class Car(LaneRecord):
    controls: HeldControls
    lap: LapProgress
    wheels: Annotated[Array[Wheel], WHEELS]
    model: int  # its place in the world's `specs`
    length_m: float  # length, width and stopping are what other drivers can know of the model
    width_m: float
    stopping_ms2: float  # the hardest that it can brake on tarmac, without downforce
    x: float  # of its centre of mass
    y: float
    angle: float  # of its nose, in radians from east
    cos: float  # of that angle
    sin: float
    vx: float  # m/s, in world axes
    vy: float
    yaw_rate: float  # rad/s
    forward_ms: float
    left_ms: float
    speed_ms: float
    z: float  # height of the ground on which the body would be at rest
    vz: float
    tilt_x: float  # pitch and roll, as the body's rise per metre east and north
    tilt_y: float
    tilt_rate_x: float
    tilt_rate_y: float
    steer_rad: float  # the front wheels' angle
    rpm: float
    gear: int  # 0 is first
    shifting_s: float  # the time left in a gear change, during which there is no drive
    stopped_s: float  # how long the pedal for the other direction has been held at a standstill
    pull_n: float  # what full throttle would give at the wheels
    drive_n: float  # what the engine gives
    engine_kg: float  # the engine's inertia, as a mass at the tread
    braking: float  # share of full brake
    push_x: float  # the sum of all forces, for pymunk's next step
    push_y: float
    torque: float
    grip: float  # scales every surface's grip; trials vary it from lap to lap
    dust_grip: float  # the share of that grip which the dust under the car leaves
    wear_rate: float  # 1, except in long races, where it is less for every car
    tow: float  # share of the drag that a car ahead takes away
    damage: float  # 0 sound, 1 wrecked
    impact_ms: float  # change of velocity from a collision in the last step
    since_impact_s: float
    impacts: int
    leaning_ms: float  # how much walls have pushed it lately
    snag: float  # the slowing that scraping a wall has yet to cause: speed will be divided by e to this power
    clearance_m: float  # from the nearest wheel to anything solid
    time_s: float  # its own clock, from when it was started
    support_n: float  # load on all four wheels; zero in the air
    active: bool  # placed, and not parked
    reversing: bool
    off_road: bool  # all four wheels
    near_solid: bool  # near enough to a barrier or obstacle to need a collision shape


class BodyState(TypedRecord):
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

    length_m: float  # of a lap
    traffic: bool  # cars touch and tow each other
    damage: bool  # collisions do damage
