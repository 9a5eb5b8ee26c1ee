"""Hunters: a spiking network between an eye, and a car with a gun."""

import math

from ai.arena.motor import drive
from ai.arena.senses import in_view
from ai.arena.spiking import FIRE, GO, LEFT, NEURONS, RIGHT, SpikingBrain, run
from ai.arena.state import TICK_S, Fighter
from assets.records import Array
from physics.compiling.jit import kernel, least
from physics.records import Car
from tracks.ground import GroundMap

PULL_FADES_S = 0.2
"""The time constant with which a spike's effect on the controls dies away."""
TURN_PER_SPIKE = 0.6  # as a share of full lock
SPEED_PER_SPIKE_MS = 12.0
TOP_SPEED_MS = 12.0


@kernel
def drive_hunters(cars: Array[Car], fighters: Array[Fighter], brains: Array[SpikingBrain], ground: GroundMap) -> None:
    """Run each living hunter's brain for a tick, and set its controls and its trigger."""
    player = cars[len(brains)]
    player_alive = fighters[len(brains)].wrecked_s == 0
    for i in range(len(brains)):
        car = cars[i]
        fighter = fighters[i]
        brain = brains[i]
        if fighter.wrecked_s > 0:
            continue
        for neuron in range(NEURONS):
            brain.pulls[neuron] *= math.exp(-TICK_S / PULL_FADES_S)
        fire_spikes = brain.counts[FIRE]
        run(brain, TICK_S, player_alive and in_view(car, player.x, player.y, ground))
        fighter.trigger = brain.counts[FIRE] > fire_spikes
        turn = TURN_PER_SPIKE * (brain.pulls[LEFT] - brain.pulls[RIGHT])
        drive(car, fighter, turn, least(SPEED_PER_SPIKE_MS * brain.pulls[GO], TOP_SPEED_MS))
