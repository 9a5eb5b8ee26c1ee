"""Scripted players, for fast-forwarding a population and for measuring it."""

import math

import numpy as np

from ai.arena.motor import drive
from ai.arena.senses import open_for, relative
from physics.jit import kernel

STRATEGIES = ("chaser", "lapper", "sentry")
"""Runs down the handiest enemy; laps the outer road; or creeps round to face it. All shoot at what is ahead."""
_LAPPER = STRATEGIES.index("lapper")
SPEEDS_MS = (12.0, 14.0, 4.0)
FIRES_WITHIN_M, FIRES_BESIDE_M = 32.0, 2.0
LOOK_AHEAD_M, WHISKER_M, WHISKER_RAD = 12, 9.0, 0.3


@kernel
def drive_script(
    cars: np.ndarray,
    fighters: np.ndarray,
    strategy: int,
    line: np.ndarray,
    tiles: np.ndarray,
    index: np.ndarray,
    rules: np.ndarray,
) -> None:
    player = len(fighters) - 1
    car, own = cars[player], fighters[player]
    if own.wrecked_s > 0:
        return
    least_effort, bearing, own.trigger = math.inf, 0.0, False
    for i in range(player):
        if fighters[i].wrecked_s == 0:
            ahead, left = relative(car, cars[i].x, cars[i].y)
            own.trigger |= 0 < ahead < FIRES_WITHIN_M and abs(left) < FIRES_BESIDE_M
            effort = 2 * math.sqrt(ahead * ahead + left * left) - ahead
            if effort < least_effort:
                least_effort, bearing = effort, math.atan2(left, ahead)
    if strategy == _LAPPER:
        aim = line[(car.lap.sample + LOOK_AHEAD_M) % len(line)]
        ahead, left = relative(car, aim.x, aim.y)
        bearing = math.atan2(left, ahead)
    for side in (-1, 1):
        room_m = open_for(tiles, index, rules[0], car.x, car.y, car.angle + side * WHISKER_RAD, WHISKER_M)
        bearing -= side * 2 * (1 - room_m / WHISKER_M)
    drive(car, own, 2.5 * bearing, SPEEDS_MS[strategy])
