"""What a pilot remembers from one step to the next, and what it has around it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ai.racecraft.genes import GeneValues
from ai.racecraft.guide import Guide
from ai.waypoints.genome import PackedWaypoint
from assets.records import Array, TypedRecord
from physics.compiling.lanes import LaneRecord
from physics.compiling.linking import NOWHERE, Address
from physics.packed_spec import PackedSpec
from physics.records import Car
from tracks.centreline import Sample
from tracks.ground import GroundMap

THINK_EVERY = 6
"""Lanes are chosen, and recoveries planned, once in this many steps. Brakes and steering act on every one."""
BESIDE_SHARE = 0.75
"""Two cars are in different lanes once their offsets differ by this share of a sighting's `touching_m`."""
DOOR_MARGIN_M = 0.4
"""The margin in judging whether a car will fit between another and the edge of the road."""
RIGHT_OF_WAY_M = 1.5
"""A car that is this far ahead of another keeps its line, and it is for the other to keep clear."""


class Doing(IntEnum):
    LINE = 0
    FOLLOW = 1
    PASS = 2
    AVOID = 3
    RECOVER = 4
    DEFEND = 5
    PIT = 6
    CARE = 7


class Pilot(TypedRecord):
    genes: GeneValues
    pace: float  # share of its own line's speed that it allows itself
    style: int  # which of its lines it is on: a racing style's, or `WET`
    target: int  # the waypoint that it is heading for
    doing: int  # a `Doing`
    steps: int  # how many steps the pilot has driven
    lane_m: float  # the lane that it has chosen, as a distance to the left of its line
    shift_m: float  # the lane that it steers along, which moves towards `lane_m` at a limited rate
    verge_m: float  # how far off the road it is prepared to go
    blocked_m: float  # from its nose to a stopped or crawling car straight ahead; 0 if there is none
    round_m: float  # the offset at which it would go round that car
    escape_m: float  # how far off the road it will go to keep clear of an expected squeeze
    stuck_s: float  # how long it has stood still without meaning to
    waited_s: float  # how long this recovery has waited for traffic
    gear: int  # in a manoeuvre 1 is forward and -1 back; 0 otherwise
    lock: float  # the steering of that manoeuvre, from -1 (right) to 1
    free_m: float  # how far that manoeuvre can go
    barred_s: float  # time for which the other gear is ruled out
    as_bred_s: float  # how long it has been on its waypoints, in the state that they were bred for
    cover_m: float  # the lane that it last defended in,
    covered_s: float  # and when it moved there
    erred_m: float  # how far into the race it last made a mistake; 0 if it has made none
    aim_x: float  # the point that it steered at in the last step
    aim_y: float
    waypoint_steps: int  # the steps in which it steered at its target waypoint
    grip_ratio: float  # see `ai.racecraft.grip`
    pit_side: float  # while it is heading for the pit lane, 1 if that is on the left and -1 if on the right; or else 0
    pit_offset_m: float  # where it then steers,
    pit_speed_ms: float  # and how fast it may go
    minds_grip: bool  # it adjusts its speeds for its tyres and the water
    defending: bool
    on_waypoints: bool  # it aims at its waypoints, and not along the recorded line
    has_brain: bool  # a brain drives in place of its waypoints; see `ai.racecraft.brain_pilot`
    avoids: bool  # off only to measure what avoidance is worth
    driving: bool  # it has the controls


class Sighting(TypedRecord):
    """What one pilot has seen of another car. Players and rivals look the same to it."""

    sample: int  # where the other car is on the lap,
    offset_m: float  # and across the road
    aside_m: float  # how far the pilot is to its left
    gap_m: float  # along the road; positive if the other car is ahead
    speed_ms: float  # along the road
    pace: float  # that speed over this pilot's own at the same place, smoothed
    form: float  # `pace`, smoothed over several corners
    touching_m: float  # the difference in offset at which the two would touch
    level_m: float  # with a shorter gap the two are level: one's nose is past the other's tail
    near: bool  # the other car is near enough to be taken into account
    queuing: bool  # the other car is close behind a third
    stranded: bool  # the other car has stopped or is going backwards


class Surroundings(NamedTuple):
    """A race from the seat of the car `me`."""

    cars: Array[Car]
    me: int
    spec: PackedSpec  # of the car `me`
    seen: Array[Sighting]  # one for each of `cars`
    guide: Guide  # for the line that the pilot is driving
    line: Array[Sample]  # the centre line
    ground: GroundMap
    water: np.ndarray
    lap_m: float


class LaneScore(LaneRecord):
    """A lane that a pilot is weighing. `ai.racecraft.lanes` explains the points."""

    lane_m: float
    free_points: float  # for speed, with no other car in it
    speed_points: float  # the same, behind the cars that block it
    preference: float
    side_preference: float  # for the side on which it passes the nearest slower car


class PilotArrays(NamedTuple):
    """A race's pilots as kernels see them."""

    pilots: Array[Pilot]
    sightings: Array[Array[Sighting]]  # [pilot, car]
    waypoints: Array[Array[Array[PackedWaypoint]]]  # these three are [pilot, style]
    counts: Array[Array[int]]  # of waypoints
    guides: Array[Array[int]]  # their addresses: pilots and races share a line's guide, which keeps it in the cache
    lanes: Array[LaneScore]  # which the pilots use in turn
    drive: Address = NOWHERE  # of `ai.racecraft.driving.drive`
