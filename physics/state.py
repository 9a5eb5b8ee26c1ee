"""What is known about each car, as structured arrays that the kernels read and write in place.

World axes: x east, y north, angles anticlockwise. Car axes: forward and left.
"""

from typing import Any, NamedTuple

import numpy as np

from physics.lanes import lane_record
from tracks.surfaces import SURFACES


def record(fields: list[tuple[Any, ...]]) -> np.dtype:
    """An ordinary structured type whose fields are attributes of its elements."""
    return np.dtype((np.record, np.dtype(fields, align=True)))


class Controls(NamedTuple):
    """All that any driver, human or not, can do. Holding the brake at a standstill reverses."""

    steer: float = 0.0  # -1 is full right lock, 1 is full left
    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0


WHEEL = lane_record(
    [
        ("x", "f8"),
        ("y", "f8"),
        ("tread_ms", "f8"),  # how fast it turns, as the speed of its tread
        ("slip_x", "f8"),  # the tyre's deformation, forward and left; grip peaks when their length is 1
        ("slip_y", "f8"),
        ("stiffness", "f8"),  # share of the grip limit per unit of deformation, last step
        ("skid_ms", "f8"),  # how fast the contact patch slides
        ("load_n", "f8"),
        ("limit_n", "f8"),  # the most force it can give now
        ("compression_m", "f8"),  # of the spring, from where it rests
        ("ground_m", "f8"),
        ("slope_x", "f8"),  # rise of the ground per metre east and north
        ("slope_y", "f8"),
        ("wear", "f8"),  # 0 new, 1 worn out
        ("damage", "f8"),
        ("surface", "i8"),
        ("ground", lane_record([(name, "f8") for name in SURFACES.dtype.names or ()])),  # that surface's qualities
    ]
)

LAP = lane_record(
    [
        ("sample", "i8"),  # nearest on the centre line
        ("station_m", "f8"),  # from the start line, within a lap
        ("offset_m", "f8"),  # left of the centre line
        ("distance_m", "f8"),  # progress over all laps; negative on the grid
        ("furthest_m", "f8"),
        ("left_road_m", "f8"),  # progress when a wheel was last on the road
        ("gained_m", "f8"),  # progress beyond the distance driven, since then
        ("charged_m", "f8"),  # how much of that has been paid for
        ("penalty_s", "f8"),  # for all cuts so far
        ("cuts", "i8"),
        ("completed", "i8"),
        ("started_s", "f8"),
        ("last_s", "f8"),
        ("valid", "?"),
        ("last_valid", "?"),
        ("wrong_way", "?"),
    ]
)

CAR = lane_record(
    [
        ("controls", lane_record([(name, "f8") for name in Controls._fields])),
        ("lap", LAP),
        ("wheels", (WHEEL, 4)),
        ("x", "f8"),
        ("y", "f8"),
        ("angle", "f8"),
        ("cos", "f8"),
        ("sin", "f8"),
        ("vx", "f8"),
        ("vy", "f8"),
        ("yaw_rate", "f8"),
        ("forward_ms", "f8"),
        ("left_ms", "f8"),
        ("speed_ms", "f8"),
        ("z", "f8"),  # height of the ground on which the body would be at rest
        ("vz", "f8"),
        ("tilt_x", "f8"),  # pitch and roll, as the body's rise per metre east and north
        ("tilt_y", "f8"),
        ("tilt_rate_x", "f8"),
        ("tilt_rate_y", "f8"),
        ("steer_rad", "f8"),
        ("rpm", "f8"),
        ("gear", "i8"),  # 0 is first
        ("shifting_s", "f8"),
        ("stopped_s", "f8"),  # how long the pedal for the other direction has been held at a standstill
        ("pull_n", "f8"),  # what full throttle would give at the wheels
        ("drive_n", "f8"),  # what the engine gives
        ("engine_kg", "f8"),  # its inertia, as a mass at the tread
        ("braking", "f8"),  # share of full brake
        ("push_x", "f8"),  # the sum of all forces, for pymunk's next step
        ("push_y", "f8"),
        ("torque", "f8"),
        ("grip", "f8"),  # the state of the track; trials vary it
        ("wear_rate", "f8"),  # 1, except in long races, where it is less for every car
        ("tow", "f8"),  # share of the drag that a car ahead takes away
        ("damage", "f8"),
        ("impact_ms", "f8"),  # change of velocity from a collision in the last step
        ("since_impact_s", "f8"),
        ("impacts", "i8"),
        ("clearance_m", "f8"),  # from the nearest wheel to anything solid
        ("time_s", "f8"),
        ("support_n", "f8"),  # load on all four wheels; zero in the air
        ("active", "?"),
        ("reversing", "?"),
        ("off_road", "?"),  # all four wheels
        ("near_solid", "?"),
    ]
)

# In the order that pymunk.batch packs them.
BODY = record([("angle", "f8"), ("x", "f8"), ("y", "f8"), ("vx", "f8"), ("vy", "f8"), ("yaw_rate", "f8")])
PUSH = record([("x", "f8"), ("y", "f8"), ("torque", "f8")])

RULES = record(
    [
        ("length_m", "f8"),
        ("origin_x", "f8"),  # of the ground map
        ("origin_y", "f8"),
        ("traffic", "?"),  # cars touch and tow each other
        ("damage", "?"),
    ]
)
