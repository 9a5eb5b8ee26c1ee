"""Hunters: a spiking network between an eye, and a car with a gun."""

import math

import numpy as np

from ai.arena.motor import drive
from ai.arena.senses import in_view
from ai.arena.spiking import FIRE, GO, LEFT, NEURONS, RIGHT, run
from ai.arena.state import TICK_S
from physics.jit import kernel, least

PULL_FADES_S = 0.2
TURN_PER_SPIKE, SPEED_PER_SPIKE_MS, TOP_SPEED_MS = 0.6, 12.0, 12.0


@kernel
def drive_hunters(
    cars: np.ndarray, fighters: np.ndarray, brains: np.ndarray, tiles: np.ndarray, index: np.ndarray, rules: np.ndarray
) -> None:
    player, there = cars[len(brains)], fighters[len(brains)].wrecked_s == 0
    for i in range(len(brains)):
        car, fighter, brain = cars[i], fighters[i], brains[i]
        if fighter.wrecked_s > 0:
            continue
        for j in range(NEURONS):
            brain.pulls[j] *= math.exp(-TICK_S / PULL_FADES_S)
        fired = brain.counts[FIRE]
        run(brain, TICK_S, there and in_view(car, player.x, player.y, tiles, index, rules[0]))
        fighter.trigger = brain.counts[FIRE] > fired
        turn = TURN_PER_SPIKE * (brain.pulls[LEFT] - brain.pulls[RIGHT])
        drive(car, fighter, turn, least(SPEED_PER_SPIKE_MS * brain.pulls[GO], TOP_SPEED_MS))
