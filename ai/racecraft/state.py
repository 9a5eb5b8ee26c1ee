"""What a pilot remembers from one step to the next."""

from enum import IntEnum

from ai.racecraft.genes import GENES
from physics.state import record

THINK_EVERY = 6
"""Lanes are chosen, and recoveries planned, once in this many steps. Brakes and steering act on every one."""


class Doing(IntEnum):
    LINE = 0
    FOLLOW = 1
    PASS = 2
    AVOID = 3
    RECOVER = 4


PILOT = record(
    [
        ("genes", GENES),
        ("pace", "f8"),  # share of its own line's speed that it allows itself
        ("style", "i8"),  # which of its three lines it is on
        ("target", "i8"),
        ("doing", "i8"),
        ("steps", "i8"),
        ("lane_m", "f8"),  # chosen, to the left of its line
        ("shift_m", "f8"),  # how far it has moved over towards that
        ("verge_m", "f8"),  # how far off the road it is prepared to go
        ("escape_m", "f8"),  # the same, but only to keep clear of a car that it expects to squeeze it
        ("stuck_s", "f8"),
        ("waited_s", "f8"),
        ("gear", "i8"),  # in a manoeuvre 1 is forward and -1 back; 0 otherwise
        ("lock", "f8"),
        ("free_m", "f8"),  # how far that manoeuvre can go
        ("barred_s", "f8"),  # time for which the other gear is ruled out
        ("on_waypoints", "?"),
        ("avoids", "?"),  # off only to measure what avoidance is worth
        ("driving", "?"),
    ]
)

SIGHTING = record(
    [
        ("gap_m", "f8"),  # along the road; positive if the other car is ahead
        ("speed_ms", "f8"),  # along the road
        ("pace", "f8"),  # that speed over this pilot's own at the same place, smoothed
        ("touching_m", "f8"),  # the offset between the two at which they would touch
        ("near", "?"),
        ("stranded", "?"),
    ]
)
"""What one pilot has seen of another car. Players and rivals look the same to it."""
