"""Technique: optional genes on each waypoint that say how the car is driven there. All at 0 is the plain driver."""

from typing import NamedTuple


class Technique(NamedTuple):
    """How the driver handles the car at one waypoint. Each gene runs from -1 to 1.

    `ai.waypoints.steering` gives the genes their effect.
    """

    look_ahead: float  # how gently the driver turns onto the bearing of its target
    effort: float  # how much of the front tyres' grip it asks for
    braking: float  # how sharply it brakes, and how near to locking
    slide: float  # how far it lets the tail out before catching it
    wheelspin: float  # how much more throttle it gives than traction control would


PLAIN = Technique(0.0, 0.0, 0.0, 0.0, 0.0)
TECHNIQUE_GENES = len(PLAIN)
SLIDING_GENES = [Technique._fields.index(name) for name in ("slide", "wheelspin")]
