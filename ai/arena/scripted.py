"""Scripted players, for fast-forwarding a population and for measuring it."""

import math

from ai.arena.motor import drive
from ai.arena.state import Fighter
from assets.records import Array
from physics.axes import seen_from
from physics.compiling.jit import inline, kernel
from physics.records import Car
from physics.road.terrain import ray_length_m
from tracks.centreline import Sample
from tracks.ground import GroundMap

STRATEGIES = ("chaser", "lapper", "sentry")
"""The chaser runs down the nearest enemy, the lapper circles inside the wall, and the sentry turns to face enemies."""
SPEEDS_MS = (12.0, 14.0, 4.0)
"""The speed of each of `STRATEGIES`."""
_LAPPER = STRATEGIES.index("lapper")
LOOK_AHEAD_M = 12  # the lapper steers at its line this far on
_TURN_PER_RAD = 2.5  # share of full lock for each radian of its goal's bearing

FIRES_WITHIN_M = 32.0  # every script fires at an enemy up to this far ahead,
FIRES_BESIDE_M = 2.0  # and this near to its line of fire

WHISKER_M = 9.0  # every script feels for walls with a ray of this length,
WHISKER_RAD = 0.3  # this far to each side,
_SHY_RAD = 2.0  # and turns its goal up to this far away from what a ray meets


@kernel
def drive_script(
    cars: Array[Car], fighters: Array[Fighter], strategy: int, line: Array[Sample], ground: GroundMap
) -> None:
    """Set the player's controls and trigger. `strategy` is a place in `STRATEGIES`."""
    car = cars[len(fighters) - 1]
    player = fighters[len(fighters) - 1]
    if player.wrecked_s > 0:
        return
    bearing, player.trigger = _scan_enemies(car, cars, fighters)
    if strategy == _LAPPER:
        goal = line[(car.lap.sample + LOOK_AHEAD_M) % len(line)]
        ahead, left = seen_from(car, goal.x, goal.y)
        bearing = math.atan2(left, ahead)
    for side in (-1, 1):
        room_m = ray_length_m(ground, car.x, car.y, car.angle + side * WHISKER_RAD, WHISKER_M)
        bearing -= side * _SHY_RAD * (1 - room_m / WHISKER_M)
    drive(car, player, _TURN_PER_RAD * bearing, SPEEDS_MS[strategy])


@inline
def _scan_enemies(car: Car, cars: Array[Car], fighters: Array[Fighter]) -> tuple[float, bool]:
    """The bearing of the enemy that is easiest to reach, and whether any is in the line of fire."""
    least_effort = math.inf
    bearing = 0.0
    in_line = False
    for i in range(len(fighters) - 1):
        if fighters[i].wrecked_s > 0:
            continue
        ahead, left = seen_from(car, cars[i].x, cars[i].y)
        in_line |= 0 < ahead < FIRES_WITHIN_M and abs(left) < FIRES_BESIDE_M
        effort = 2 * math.sqrt(ahead * ahead + left * left) - ahead  # one behind counts as three times as far
        if effort < least_effort:
            least_effort = effort
            bearing = math.atan2(left, ahead)
    return bearing, in_line
