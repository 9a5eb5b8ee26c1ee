"""What is known about each car, as the records that kernels read and write in place.

World axes: x east, y north, angles anticlockwise. Car axes: forward and left. `assets.records` says how a record is
declared, and `physics.packed_spec.PackedSpec` is the record of a car's model.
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

    surface: int
    grip: float
    rolling: float
    softness: float
    looseness: float
    abrasion: float
    sharpness: float
    ploughing: float
    wet_loss: float


class Patch(LaneRecord):
    """A copy of the square metre of ground that a wheel is on. Rises are from its south-west corner."""

    number: float  # which square it is; see `physics.road.terrain.place_wheel`
    height_m: float
    east_rise_m: float
    north_rise_m: float
    twist_m: float  # what the north-east corner's height has beyond those two rises
    edge_m: float  # these four are like the four above, for the distance outside the road's edge
    edge_east_m: float
    edge_north_m: float
    edge_twist_m: float
    clearance_m: float
    kerb_m: float  # the width of any kerb
    road: int  # the `Surface` of the road there,
    margin: int  # and of its margin


class Wheel(LaneRecord):
    x: float  # of its contact patch, in world axes
    y: float
    square: float  # the number of the square metre that it is on,
    east_m: float  # and how far it is from that square's south-west corner
    north_m: float
    along_ms: float  # its velocity, in its own axes
    across_ms: float
    tread_ms: float  # how fast it turns, as the speed of its tread
    slip_x: float  # the tyre's deformation, forward and left; grip peaks when their length is 1
    slip_y: float
    locked_slip: float  # what `slip_x` would become in this step if the wheel were locked,
    slip_x_per_ms: float  # and what each m/s of `tread_ms` adds to that
    damped_x: float  # the deformation that its force goes by
    damped_y: float
    slip: float  # the length of the vector (`damped_x`, `damped_y`)
    stiffness: float  # share of the grip limit per unit of deformation, last step
    skid_ms: float  # how fast the contact patch slides
    load_n: float  # the force with which the ground holds it up
    limit_n: float  # the most force it can give now
    compression_m: float  # of the spring, from where it rests
    closing_ms: float  # how fast that grows
    bottomed_n: float  # the part of its load that the bump stop takes
    coupling_n: float  # what the differential adds to its drive
    ground_m: float  # height of the ground under it
    slope_x: float  # rise of the ground per metre east and north
    slope_y: float
    past_kerb_m: float  # how far it is outside the road and any kerb; negative on them
    wear: float  # 0 new, 1 worn out
    damage: float  # 0 sound, 1 wrecked
    spring_gain: float  # these two are shares that the set-up adds
    brake_gain: float
    surface: int  # a `tracks.surfaces.Surface`
    ground: WheelGround  # that surface's qualities
    patch: Patch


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
    pitting: bool  # it is being driven through the pit lane, which counts as road
    behind_pit_wall: bool


class Tuning(LaneRecord):
    """What a car's set-up adds to its model. All are 0 for the stock set-up. A gain is a share."""

    downforce_m2: float
    drag_m2: float
    gearing_gain: float
    grip_gain: float
    loose_loss: float  # the share of its grip that it loses on wholly loose ground
    wear_gain: float


class Car(LaneRecord):
    controls: HeldControls
    lap: LapProgress
    tuning: Tuning
    wheels: Annotated[Array[Wheel], WHEELS]
    model: int  # its place in the world's `specs`
    length_m: float  # these four are what other drivers can know of the model
    width_m: float
    reach_m: float  # from its centre of mass to its furthest corner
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
    driving: float  # share of full throttle; in reverse the pedals swap jobs
    braking: float  # share of full brake
    direction: float  # 1, or -1 in reverse
    turns_per_m: float  # engine radians for each metre rolled, in its gear
    geared_rpm: float  # the engine's speed if the clutch did not slip
    driven_ms: float  # the mean `tread_ms` of the driven wheels
    steer_cos: float  # of `steer_rad`
    steer_sin: float
    forward_n: float  # the sum of the tyres' forces, in its own axes
    left_n: float
    push_x: float  # the sum of all forces, for pymunk's next step
    push_y: float
    torque: float
    grip: float  # scales every surface's grip; trials vary it from lap to lap
    dust_grip: float  # the share of that grip which the dust under the car leaves
    wear_rate: float  # multiplies the wear from sliding; 1, except where wear is scaled to a race's length
    ageing_per_m: float  # in a race with stops, what a standard tyre wears by merely rolling
    compound: int  # of its tyres, as an index into `physics.state.COMPOUNDS`
    water: float  # the depth under it, where a puddle has 1
    grip_gain: float  # the share of grip that its compound and set-up add; `feel_tyres` sets this and the next two
    soaking: float  # the grip that the water takes, for each unit of a surface's `wet_loss`
    wear_gain: float  # the share of wear that its compound, its set-up and the water add
    tow: float  # share of the drag that a car ahead takes away
    damage: float  # 0 sound, 1 wrecked
    impact_ms: float  # change of velocity from a collision in the last step
    since_impact_s: float
    impacts: int
    leaning_ms: float  # how much walls have pushed it lately
    snag: float  # the slowing that scraping a wall has yet to cause: speed will be divided by e to this power
    clearance_m: float  # from the nearest wheel to anything solid
    past_kerb_m: float  # the least `past_kerb_m` of its four wheels
    surfaces_changed: int  # 1 if a wheel has just rolled onto another surface
    time_s: float  # its own clock, from when it was started
    support_n: float  # load on all four wheels; zero in the air
    active: bool  # placed, and not parked
    reversing: bool
    off_road: bool  # all four wheels are off the road


class Handles(TypedRecord):
    """The addresses of a car's objects in pymunk. `physics.shapes` describes its two shapes."""

    body: int
    shell: int
    bumper: int
    has_shell: bool  # that shape is in the space now
    has_bumper: bool


class Rules(TypedRecord):
    """What holds for every car in a world."""

    space: int  # the address of its pymunk space
    length_m: float  # of a lap
    traffic: bool  # cars touch and tow each other
    damage: bool  # collisions do damage
