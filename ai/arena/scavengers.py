"""Scavengers: a feed-forward network from eight mean distances to the move that it wants."""

import math

import numpy as np

from ai.arena.motor import drive
from ai.arena.senses import QUADRANTS, SENSE_M, notice
from physics.jit import Record, inline, kernel, least
from physics.state import record

INPUTS, HIDDEN, OUTPUTS = 2 * QUADRANTS, 4, 2
GENES = HIDDEN * (INPUTS + 1 + OUTPUTS) + OUTPUTS
"""For each hidden neuron its weights in, its bias and its weights out, so that a crossover keeps most of them whole.
Then the outputs' biases."""
MAX_WEIGHT = 6.0
TOP_SPEED_MS, TURN_PER_RAD = 11.0, 1.6

MIND = record(
    [
        ("genes", "f8", (GENES,)),
        ("noticed", "i8", (INPUTS,)),  # cans in each quadrant, then threats
        ("distances_m", "f8", (INPUTS,)),  # their means
        ("inputs", "f8", (INPUTS,)),  # 1 for a mean of zero, down to 0 at the edge of its senses or with none there
        ("hidden", "f8", (HIDDEN,)),
        ("ahead", "f8"),  # the move that it wants
        ("left", "f8"),
    ]
)


def wire(minds: np.ndarray, i: int, genes: np.ndarray) -> None:
    minds["genes"][i] = genes


@inline
def _think(mind: Record) -> None:
    ahead, left = mind.genes[GENES - 2], mind.genes[GENES - 1]
    for h in range(HIDDEN):
        first = h * (INPUTS + 1 + OUTPUTS)
        total = mind.genes[first + INPUTS]
        for k in range(INPUTS):
            total += mind.genes[first + k] * mind.inputs[k]
        mind.hidden[h] = active = total / (1 + abs(total))
        ahead += mind.genes[first + INPUTS + 1] * active
        left += mind.genes[first + INPUTS + 2] * active
    mind.ahead, mind.left = ahead, left


@kernel
def drive_scavengers(
    cars: np.ndarray, fighters: np.ndarray, minds: np.ndarray, cans: np.ndarray, shots: np.ndarray
) -> None:
    """The threats are the player and the player's shots."""
    player = cars[len(minds)]
    for i in range(len(minds)):
        car, mind = cars[i], minds[i]
        if fighters[i].wrecked_s > 0:
            continue
        for k in range(INPUTS):
            mind.noticed[k], mind.distances_m[k] = 0, 0.0
        for k in range(len(cans)):
            notice(mind, 0, car, cans[k].x, cans[k].y)
        notice(mind, QUADRANTS, car, player.x, player.y)
        for k in range(len(shots)):
            if shots[k].left_s > 0:
                notice(mind, QUADRANTS, car, shots[k].x, shots[k].y)
        for k in range(INPUTS):
            mind.inputs[k] = 1 - mind.distances_m[k] / SENSE_M if mind.noticed[k] else 0.0
        _think(mind)
        pace = least(math.sqrt(mind.ahead * mind.ahead + mind.left * mind.left), 1.0)
        drive(car, fighters[i], TURN_PER_RAD * math.atan2(mind.left, mind.ahead), TOP_SPEED_MS * pace)
